"""What an agent remembers of each cell, as `ares_gym` keeps it during training.

The policy was trained on exactly these numbers, so a change here needs new training.
"""

from __future__ import annotations

from collections.abc import Sequence

import ares
import numpy as np
from numpy.typing import NDArray

CHANNELS = (
    "blocked",
    "deadly",
    "charging",
    "cost",
    "life",
    "seen",
    "rubble",
    "people",
    "mates",
    "rivals",
)
BLOCKED, DEADLY, CHARGING, COST, LIFE, SEEN, RUBBLE, PEOPLE, MATES, RIVALS = range(len(CHANNELS))

# The features whose channel shows an amount: its key, and the amount that counts as 1.
AMOUNTS = {
    "blaze": ("heat", 4),
    "blockade": ("work", 64),
    "trap": ("damage", 64),
    "hunter": ("health", 64),
}


def share(part: int, whole: int) -> float:
    """`part / whole`, which stops at 1, and is 0 if `whole` is 0."""
    return min(part, whole) / max(whole, 1)


class Memory:
    """Make it before the first turn, while `game.map` is still the briefing."""

    def __init__(self, game: ares.Game, radius: int) -> None:
        kinds = [fact for fact in game.facts if fact.name == "feature"]
        self.channels = [*CHANNELS, *(str(kind.word("kind")) for kind in kinds)]
        numbered = list(enumerate(kinds, len(CHANNELS)))
        self._features = {self.channels[channel]: channel for channel, _ in numbered}
        self._changing = [channel for channel, kind in numbered if not kind.number("fixed")]
        self._blocking = [channel for channel, kind in numbered if kind.number("blocks")]

        # A border of blocked cells lets any window be cut out whole.
        self.radius = radius
        size = (game.map.rows, game.map.cols)
        shape = (size[0] + 2 * radius, size[1] + 2 * radius, len(self.channels))
        self._bordered = np.zeros(shape, np.float32)
        self._bordered[..., BLOCKED] = 1
        self._cells = self._bordered[radius:-radius, radius:-radius]
        self._cells[..., BLOCKED] = 0

        grids = list(game.map)
        self.life = np.reshape([grid.survivors for grid in grids], size)
        self.most_life = max(int(self.life.max()), 1)
        noise = 0
        if game.rules.word("briefing.survivors") == "life_energy":
            noise = self.most_life * game.rules.number("briefing.distortion_percent") // 100
        self.is_lead = self.life > noise
        self._cells[..., LIFE] = np.ceil(self.life * 64 / self.most_life) / 64
        for grid in grids:
            self.set_cost(grid)
            self._set_kind(grid.at, grid.kind)
        self._add_features(game.facts)
        self._hear_tops(game.facts)

    def cell(self, at: ares.Location) -> NDArray[np.float32]:
        """The channels of a cell on the map, or of one beside it."""
        channels: NDArray[np.float32] = self._bordered[at.row + self.radius, at.col + self.radius]
        return channels

    def window(self, centre: ares.Location) -> NDArray[np.float32]:
        side = 2 * self.radius + 1
        return self._bordered[centre.row : centre.row + side, centre.col : centre.col + side].copy()

    def has(self, at: ares.Location, feature: str) -> bool:
        rows, cols = self.life.shape
        is_on_map = 0 <= at.row < rows and 0 <= at.col < cols
        return (
            is_on_map and feature in self._features and self.cell(at)[self._features[feature]] > 0
        )

    def where(self, channel: str) -> NDArray[np.bool_]:
        return self._cells[..., self.channels.index(channel)] > 0

    def see(self, grid: ares.Grid, signals: Sequence[int] | None) -> None:
        """`signals` come with the agent's own cell and with an observed one."""
        cell, top = self.cell(grid.at), grid.top
        people = top if isinstance(top, (ares.Survivor, ares.Group)) else None
        cell[SEEN] = 1
        cell[RUBBLE] = share(top.agents, 8) if isinstance(top, ares.Rubble) else 0
        cell[PEOPLE] = people is not None
        self._set_kind(grid.at, grid.kind)
        life_on_top = people.energy if people else 0
        if top is None:
            self._set_life(grid.at, 0)
        elif signals is not None:
            self._set_life(grid.at, max(min(sum(signals), 2**32 - 1), life_on_top))
        elif life_on_top > 0:
            self._set_life(grid.at, max(int(self.life[grid.at]), life_on_top))

    def set_cost(self, grid: ares.Grid) -> None:
        self.cell(grid.at)[COST] = share(1 if grid.move_cost is None else grid.move_cost, 16)

    def see_features(self, turn: ares.Turn, sight: int) -> None:
        """A turn lists all that can change within `sight`, so what it leaves out is gone."""
        in_sight = self._cells[square(turn.at, sight)]
        in_sight[..., self._changing] = 0
        in_sight[..., BLOCKED] = in_sight[..., self._blocking].any(axis=-1)
        self._add_features(turn.facts)
        self._hear_tops(turn.facts)
        for name, at, _ in turn.facts:
            if at and name == "blaze":
                self._set_kind(at, ares.Kind.FIRE)
            elif at and name in ("doused", "ashes") and self.cell(at)[DEADLY]:
                self._set_kind(at, ares.Kind.NORMAL)

    def hear_calls(self, turn: ares.Turn, earshot: int) -> None:
        near = square(turn.at, earshot)
        self.life[near], self.is_lead[near], self._cells[near][..., LIFE] = 0, False, 0
        for at in turn.calls:
            self._set_life(at, self.most_life)

    def _add_features(self, facts: Sequence[ares.Fact]) -> None:
        for fact in facts:
            if fact.at and fact.name in self._features:
                cell, value = self.cell(fact.at), 1.0
                if fact.name in AMOUNTS:
                    key, most = AMOUNTS[fact.name]
                    value = max(share(fact.number(key) or 0, most), 1 / 64)
                cell[self._features[fact.name]] = value
                cell[BLOCKED] = cell[self._blocking].any()

    def _hear_tops(self, facts: Sequence[ares.Fact]) -> None:
        """Under the survey family, every top layer is told."""
        for fact in facts:
            if fact.at and fact.name == "top":
                cell = self.cell(fact.at)
                cell[RUBBLE] = share(fact.number("agents") or 0, 8)
                cell[PEOPLE] = fact.word("layer") in ("survivor", "group")
                if fact.number("people") == 0:
                    self._set_life(fact.at, 0)

    def _set_kind(self, at: ares.Location, kind: ares.Kind) -> None:
        cell = self.cell(at)
        cell[DEADLY] = kind in (ares.Kind.FIRE, ares.Kind.KILLER)
        cell[CHARGING] = kind is ares.Kind.CHARGING

    def _set_life(self, at: ares.Location, life: int) -> None:
        self.life[at], self.is_lead[at] = life, life > 0
        self.cell(at)[LIFE] = np.ceil(min(life, self.most_life) * 64 / self.most_life) / 64


def square(centre: ares.Location, reach: int) -> tuple[slice, slice]:
    """The cells within `reach` moves, as an index into a map."""
    rows = slice(max(centre.row - reach, 0), centre.row + reach + 1)
    return rows, slice(max(centre.col - reach, 0), centre.col + reach + 1)
