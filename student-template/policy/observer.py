"""Makes an agent's observations from its turns, exactly as `ares_gym` does during training."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

import ares
import numpy as np
from memory import MATES, RIVALS, RUBBLE, Memory, share
from numpy.typing import NDArray

LEADS = 3
ROLES = ("ambulance", "brigade", "police", "centre")
LANDMARKS = (
    "charging",
    "hydrant",
    "blaze",
    "refuge",
    "blockade",
    "key",
    "weapon",
    "goal",
    "hunter",
)


class Observer:
    """What the agent knows. Make it before the first turn, and update it with each."""

    def __init__(self, game: ares.Game, radius: int, words: int) -> None:
        self.game = game
        self.memory = Memory(game, radius)
        self.words = words
        self.has_fire = "blaze" in self.memory.channels
        self.has_roles = game.rules.switch("roles.on")
        self.has_dungeon = game.rules.switch("dungeon.on")
        has_survey = game.rules.switch("survey.on")
        self.has_family = self.has_fire or self.has_roles or self.has_dungeon or has_survey
        self.turn = ares.Turn(1, game.start_energy, game.start, None, None, ())
        self.leads: list[ares.Location] = []
        """The nearest cells where somebody may be alive, the nearest first."""
        self._full_energy = max(game.rules.number("energy.max"), game.start_energy)
        self._in_view: list[ares.Grid] = []
        # By agent: its last known place or word, and the round in which that was learnt.
        self._places: dict[int, tuple[ares.Location, int]] = {}
        self._words: dict[int, tuple[int, int]] = {}

    def update(self, turn: ares.Turn) -> None:
        self.turn = turn
        # Mail comes first, so that a teammate in view is placed where it is now.
        self._read_mail()
        self._read_result()
        if self.has_family:
            self.memory.see_features(turn, self.game.rules.number("observe.sight"))
        if self.has_roles:
            self.memory.hear_calls(turn, self.game.rules.number("roles.earshot"))
        self.leads = self._nearest(self.memory.is_lead, LEADS)

    def observation(self) -> NDArray[np.float32]:
        vector = np.array([value for _, value in self._vector()], np.float32)
        return np.concatenate([vector, self._window().ravel()])

    def names(self) -> list[str]:
        """One for each number of an observation."""
        reach = range(-self.memory.radius, self.memory.radius + 1)
        window = product(reach, reach, self.memory.channels)
        return [name for name, _ in self._vector()] + [f"{r},{c}.{name}" for r, c, name in window]

    def badge(self, name: str, key: str) -> int:
        badge = self.turn.badge(name)
        return (badge.number(key) or 0) if badge else 0

    def _read_mail(self) -> None:
        for mail in self.turn.mail:
            if speech := re.fullmatch(rb"gym (\d{1,99}) (\d{1,99}) (\d{1,99})", mail.payload):
                word, row, col = map(int, speech.groups())
                if 1 <= word <= self.words and (row, col) in self.game.map:
                    self._places[mail.sender] = (ares.Location(row, col), self.turn.round)
                    self._words[mail.sender] = (word, self.turn.round)

    def _read_result(self) -> None:
        result = self.turn.result
        self._in_view = []
        if isinstance(result, ares.Surroundings):
            self._in_view = [result.here, *result.around]
            for grid in self._in_view:
                self.memory.see(grid, grid.signals if grid is result.here else None)
                self.memory.set_cost(grid)
        elif isinstance(result, ares.Observation) and result.grid:
            self._in_view = [result.grid]
            self.memory.see(result.grid, result.grid.signals)
        for grid in self._in_view:
            self._places.update({agent: (grid.at, self.turn.round) for agent in grid.agents})

    def _vector(self) -> Iterator[tuple[str, float]]:
        yield from self._own_state()
        yield from self._far_cells()
        yield from self._teammates()

    def _own_state(self) -> Iterator[tuple[str, float]]:
        game, turn = self.game, self.turn
        here = turn.result.here if isinstance(turn.result, ares.Surroundings) else None
        needed = here.top.agents if here and isinstance(here.top, ares.Rubble) else 0
        yield "energy", share(turn.energy, self._full_energy)
        yield "time", share(turn.round - 1, game.rules.number("game.rounds"))
        yield "row", share(turn.at.row, game.map.rows - 1)
        yield "col", share(turn.at.col, game.map.cols - 1)
        yield "rank", share(game.team.index(game.id), len(game.team) - 1)
        yield "looked", here is not None
        yield "enough", here is not None and 1 <= needed <= len(here.agents)
        if self.has_family:
            yield "refused", turn.badge("refused") is not None
        if self.has_fire:
            yield "water", share(turn.water, self.badge("tank", "capacity"))
        if self.has_roles:
            yield "loaded", turn.carrying
            yield from ((role, game.role == role) for role in ROLES)
        if self.has_dungeon:
            strongest = game.rules.number("dungeon.hunter_health_max")
            yield "arms", share(self.badge("arms", "damage"), strongest)

    def _far_cells(self) -> Iterator[tuple[str, float]]:
        memory = self.memory
        leads: dict[str, ares.Location | None] = {
            f"lead_{rank + 1}": self.leads[rank] if rank < len(self.leads) else None
            for rank in range(LEADS)
        }
        richest = int(np.argmax(memory.life * memory.is_lead))
        leads["richest"] = (
            ares.Location(*divmod(richest, self.game.map.cols)) if self.leads else None
        )
        for name, at in leads.items():
            yield from self._place(name, at)
            yield f"{name}.life", share(int(memory.life[at]), memory.most_life) if at else 0
            yield f"{name}.rubble", memory.cell(at)[RUBBLE] if at else 0
        for channel in LANDMARKS:
            if channel in memory.channels:
                nearest = next(iter(self._nearest(memory.where(channel), 1)), None)
                yield from self._place("charger" if channel == "charging" else channel, nearest)

    def _teammates(self) -> Iterator[tuple[str, float]]:
        team, now = self.game.team, self.turn.round
        own = team.index(self.game.id)
        for rank, mate in enumerate(team[own + 1 :] + team[:own], 1):
            at, seen = self._places.get(mate, (None, 0))
            last_word, heard = self._words.get(mate, (0, 0))
            yield from self._place(f"mate_{rank}", at)
            yield f"mate_{rank}.fresh", 1 / (1 + now - seen) if at else 0
            for word in range(1, self.words + 1):
                yield f"mate_{rank}.word_{word}", (word == last_word) / (1 + now - heard)

    def _place(self, name: str, cell: ares.Location | None) -> Iterator[tuple[str, float]]:
        at = self.turn.at
        moves = at.distance(cell) if cell else 0
        yield f"{name}.near", 1 / (1 + moves) if cell else 0
        yield f"{name}.down", (cell.row - at.row) / moves if cell and moves else 0
        yield f"{name}.right", (cell.col - at.col) / moves if cell and moves else 0

    def _nearest(self, is_wanted: NDArray[np.bool_], count: int) -> list[ares.Location]:
        """Of equally near cells, the first on the map comes first."""
        cells = np.argwhere(is_wanted)
        moves = np.abs(cells - self.turn.at).max(axis=1)
        return [ares.Location(*at) for at in cells[moves.argsort(kind="stable")[:count]].tolist()]

    def _window(self) -> NDArray[np.float32]:
        at, radius = self.turn.at, self.memory.radius
        window = self.memory.window(at)
        for grid in self._in_view:
            if at.distance(grid.at) <= radius:
                others = [agent for agent in grid.agents if agent != self.game.id]
                mates = sum(agent in self.game.team for agent in others)
                cell = window[grid.at.row - at.row + radius, grid.at.col - at.col + radius]
                cell[MATES], cell[RIVALS] = share(mates, 4), share(len(others) - mates, 4)
        return window
