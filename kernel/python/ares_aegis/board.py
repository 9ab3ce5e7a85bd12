"""The cells as the agent has been told them. A cell's index is x + y * width."""

from __future__ import annotations

from .nouns import COMPASS, CellInfo, CellType, Location, Rubble, Survivor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Told = dict[str, Any]

_TYPES = {
    "normal": CellType.NORMAL_CELL,
    "charging": CellType.CHARGING_CELL,
    "killer": CellType.KILLER_CELL,
    "fire": CellType.KILLER_CELL,
}


class Board:
    def __init__(self, briefing: Told, aliases: dict[int, int]) -> None:
        self.width: int = briefing["cols"]
        self.height: int = briefing["rows"]
        self._aliases = aliases
        starts = range((self.height - 1) * self.width, -1, -self.width)
        grids = [grid for start in starts for grid in briefing["grids"][start : start + self.width]]
        self.places = [Location(x, y) for y in range(self.height) for x in range(self.width)]
        self.types = [_TYPES[grid["kind"]] for grid in grids]
        self.costs: list[int | None] = [grid["move_cost"] for grid in grids]
        """The true costs, as far as the kernel has told them."""
        self._shows_cost = [cost is not None for cost in self.costs]
        self._tops: dict[int, Told] = {}
        self._under: dict[int, list[Told]] = {}
        self._agents: dict[int, list[int]] = {}
        self._scanned: set[int] = set()
        self._stacks: dict[int, list[Rubble | Survivor]] = {}
        for fact in briefing["facts"]:
            if fact["type"] == "top":
                self._tops[self.index(fact["at"])] = fact
            elif fact["type"] == "spawn":
                index = self.index(fact["at"])
                if self.types[index] is CellType.NORMAL_CELL:
                    self.types[index] = CellType.SPAWN_CELL

    def index(self, at: list[int]) -> int:
        """Of a row and a column."""
        return at[1] + (self.height - 1 - at[0]) * self.width

    def contains(self, place: Location) -> bool:
        return 0 <= place.x < self.width and 0 <= place.y < self.height

    def begin_round(self, turn: Told) -> None:
        # New layers in each round, as in AEGIS, where those of two rounds never compare equal.
        self._under, self._agents, self._scanned, self._stacks = {}, {}, set(), {}
        for fact in turn.get("facts", ()):
            name = fact["type"]
            if name == "agent":
                self._agents.setdefault(self.index(fact["at"]), []).append(
                    self._aliases[fact["id"]]
                )
            elif name == "under":
                self._under.setdefault(self.index(fact["at"]), []).append(fact)
            elif name == "scanned":
                self._scanned.add(self.index(fact["at"]))
            elif name == "top" and fact["layer"] == "none":
                self._tops.pop(self.index(fact["at"]), None)
            elif name == "top":
                self._tops[self.index(fact["at"])] = fact
        self.learn_costs(turn)

    def learn_costs(self, turn: Told) -> None:
        result = turn["result"]
        if result and "around" in result:
            for view in (result["here"], *result["around"]):
                self.costs[self.index(view["at"])] = view["move_cost"]

    def reveal_around(self, middle: Location) -> None:
        """A hidden cost reads 1 until one of the agent's moves has ended next to its cell."""
        for place in map(middle.add, COMPASS):
            if self.contains(place):
                self._shows_cost[place.x + place.y * self.width] = True

    def awaits_cost(self, index: int) -> bool:
        """Whether this turn's move has revealed a cost that only the next turn will tell."""
        return self.costs[index] is None and self._shows_cost[index]

    def stack(self, index: int) -> list[Rubble | Survivor]:
        """From the top, as far as it is known."""
        if index not in self._tops:
            return []
        if index not in self._stacks:
            facts = [self._tops[index], *self._under.get(index, ())]
            self._stacks[index] = [_layer(fact) for fact in facts]
        return self._stacks[index]

    def cell(self, index: int, standing_at: Location) -> CellInfo:
        place, cost = self.places[index], self.costs[index]
        if cost is None or not self._shows_cost[index]:
            cost = 1
        if index not in self._tops and index not in self._agents:
            return CellInfo([], self.types[index], place, cost, [])
        if index in self._scanned or standing_at.is_adjacent_to(place):
            layers, agents = self.stack(index)[:], self._agents.get(index, [])[:]
        else:
            layers, agents = self.stack(index)[:1], []
        return CellInfo(layers, self.types[index], place, cost, agents)

    def with_survivors(self) -> list[Location]:
        return [self.places[index] for index in sorted(self._tops) if self._tops[index]["people"]]

    def of_type(self, wanted: CellType) -> list[Location]:
        return [self.places[index] for index, kind in enumerate(self.types) if kind is wanted]


def _layer(fact: Told) -> Rubble | Survivor:
    if fact["layer"] == "rubble":
        return Rubble(fact["id"], fact["energy"], fact["agents"])
    return Survivor(fact["id"], fact["energy"])
