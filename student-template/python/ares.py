"""The ARES SDK: all that an agent needs to play. It speaks the protocol's `json` dialect.

    game = ares.connect()
    for turn in game.turns():
        game.move(ares.Direction.NORTH)

In a game, `print` goes to the agent's log. Read the records below by field name, since later
versions may add fields. Names that start with an underscore may change.
"""

from __future__ import annotations

import builtins
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache
from heapq import heappop, heappush  # For the path finder.
from itertools import product
from operator import itemgetter
from random import Random
from types import FrameType, TracebackType
from typing import Any, BinaryIO, NamedTuple

__all__ = [
    "Direction",
    "Easel",
    "Fact",
    "Game",
    "Grid",
    "Group",
    "Kind",
    "Location",
    "Mail",
    "Map",
    "Observation",
    "Rubble",
    "Rules",
    "Slept",
    "Surroundings",
    "Survivor",
    "Turn",
    "connect",
]
__tracebackhide__ = True  # pytest then shows a wrong argument at the line that gave it.


class Direction(Enum):
    """Each value is (rows down, columns to the right)."""

    NORTH_WEST = (-1, -1)
    NORTH = (-1, 0)
    NORTH_EAST = (-1, 1)
    EAST = (0, 1)
    SOUTH_EAST = (1, 1)
    SOUTH = (1, 0)
    SOUTH_WEST = (1, -1)
    WEST = (0, -1)
    STAY_PUT = (0, 0)


class Location(NamedTuple):
    """A place. (0, 0) is the north-west corner."""

    row: int
    col: int

    def step(self, direction: Direction) -> Location:
        """The place one move away, which may be off the map."""
        down, right = _direction(direction).value
        return Location(self.row + down, self.col + right)

    def towards(self, other: tuple[int, int]) -> Direction:
        """The move that heads for `other`, whatever lies between."""
        (row, col), (to_row, to_col) = _pair(self), _pair(other)
        return _DIRECTIONS[(to_row > row) - (to_row < row), (to_col > col) - (to_col < col)]

    def distance(self, other: tuple[int, int]) -> int:
        """The moves to `other` if nothing is in the way. Ranges and sight are measured so."""
        try:
            return max(abs(other[0] - self.row), abs(other[1] - self.col))
        except (TypeError, LookupError):
            pass  # Agents call this often, so the checks come only now.
        return _place(self).distance(_place(other))


class Kind(Enum):
    """An agent dies on a fire or killer cell."""

    NORMAL = "normal"
    CHARGING = "charging"
    FIRE = "fire"
    KILLER = "killer"


class Rubble(NamedTuple):
    """Goes when `agents` dig in the same round. Each digger pays `energy`."""

    id: int
    agents: int
    energy: int


class Survivor(NamedTuple):
    """One person, who is dead at energy 0."""

    id: int
    energy: int
    damage: int
    mass: int
    mental: int


class Group(NamedTuple):
    """`count` people, saved by one action. `energy` is their total."""

    id: int
    count: int  # type: ignore[assignment]  # The protocol's word hides tuple.count.
    energy: int


class Grid(NamedTuple):
    """What is known of one cell. The fields after `seen` tell how it was in that round."""

    at: Location
    kind: Kind
    move_cost: int | None
    """The energy that it takes to enter, or None while the rules hide it."""
    survivors: int
    """The briefing's figure, never updated: see the rule `briefing.survivors`."""
    seen: int | None = None
    """The round of the last turn that showed this cell, or None if none has."""
    top: Rubble | Survivor | Group | None = None
    """None for an empty stack, and for a cell not yet seen."""
    agents: tuple[int, ...] = ()
    """The ids of the agents on it, of every team."""
    signals: tuple[int, ...] | None = None
    """Each layer's life signal, from the top. Only standing on it or observing it gives them."""


def _is_number(value: object) -> bool:
    return hasattr(value, "__float__") and not isinstance(value, str)  # numpy's numbers too.


def _is_whole(value: Any) -> bool:
    return _is_number(value) and abs(value) < 2**31 and value == int(value)


def _pair(at: Any) -> tuple[Any, Any]:
    """The row and column of a place, or of anything with a place `at`, such as a Grid."""
    try:
        row, col = at if type(at) is Location else getattr(at, "at", at)
        if type(row) is int is type(col):
            return row, col
        if _is_number(row) and _is_number(col):
            return float(row), float(col)
    except (TypeError, ValueError):
        pass
    raise TypeError(f"{at!r:.80} is no place; give a Location or (row, col)")


def _place(at: Any) -> Location:
    row, col = _pair(at)
    if not (_is_whole(row) and _is_whole(col)):
        raise ValueError(f"({row}, {col}) is no place; give a whole row and column")
    return Location(int(row), int(col))


def _places(places: Any) -> Iterable[Any]:
    """None, as for a path that was not found, has no places."""
    if type(places) is list and places and type(places[0]) is Location:
        return places
    if places is not None and not isinstance(places, Iterable):
        raise TypeError(f"{places!r:.80} is no list of places")
    if isinstance(places, Grid) or (
        isinstance(places, (tuple, list)) and places and _is_number(places[0])
    ):
        return [places]
    return () if places is None else places


def _direction(direction: Any) -> Direction:
    if type(direction) is Direction:
        return direction
    name = direction.name if isinstance(direction, Enum) else direction
    if isinstance(name, str) and name.upper() in Direction.__members__:
        return Direction[name.upper()]
    advice = f"choose from ares.Direction.{', '.join(Direction.__members__)}"
    if isinstance(direction, (tuple, list)):
        advice = "to head for a place, write game.move(turn.at.towards(place))"
    raise TypeError(f"{direction!r:.80} is no direction; {advice}")


class _Glimpse:
    """A result's neighbours, still as JSON. Most are seen again before anyone asks for them."""

    __slots__ = ("_text", "_views", "round")

    def __init__(self, text: bytes, round: int) -> None:
        self.round = round
        self._text = text
        self._views: dict[tuple[int, int], dict[str, Any]] | None = None

    def views(self) -> dict[tuple[int, int], dict[str, Any]]:
        if self._views is None:
            self._views = {tuple(view["at"]): view for view in _decode(self._text.decode())[0]}
        return self._views


class Surroundings:
    """The result of moving, digging or saving."""

    __slots__ = ("_glimpse", "_map", "here")

    def __init__(self, here: Grid, known: Map, glimpse: _Glimpse) -> None:
        self.here = here
        self._map = known
        self._glimpse = glimpse

    @property
    def around(self) -> tuple[Grid, ...]:
        """The neighbours that are on the map, clockwise from the north-west."""
        views, round = self._glimpse.views(), self._glimpse.round
        return tuple(_updated(self._map[at], view, round) for at, view in views.items())

    def __repr__(self) -> str:
        return f"Surroundings(here={self.here}, around={self.around})"


class Observation(NamedTuple):
    """The result of observing: distorted by distance, and None for a place off the map."""

    grid: Grid | None


class Slept(NamedTuple):
    """The result of sleeping."""

    charged: bool


class Mail(NamedTuple):
    """A message of the last round. A broadcast has an empty `to`, and reaches its sender too."""

    sender: int
    to: tuple[int, ...]
    payload: bytes

    @property
    def text(self) -> str:
        """The payload, read as UTF-8."""
        return self.payload.decode(errors="replace")


class Fact(NamedTuple):
    """Anything that a rule family tells: a feature of a cell, a badge of the agent, or news."""

    name: str
    at: Location | None
    values: dict[str, int | str]

    def number(self, key: str) -> int | None:
        """The number under `key`, if there is one."""
        value = self.values.get(key)
        return value if isinstance(value, int) else None

    def word(self, key: str) -> str | None:
        """The word under `key`, if there is one."""
        value = self.values.get(key)
        return value if isinstance(value, str) else None


class Turn(NamedTuple):
    """All that the agent is told as its turn starts."""

    round: int
    energy: int
    at: Location
    cpu_left_ms: int | None
    """The turn's CPU time and the bank together, or None for an agent that is not metered."""
    result: Surroundings | Observation | Slept | None
    """What came of the last turn's action, if there was one. A family's command has none."""
    mail: tuple[Mail, ...]
    facts: tuple[Fact, ...] = ()
    """What the rule families tell: how the last action went, badges, and what is in sight."""

    def badge(self, name: str) -> Fact | None:
        """The fact of this name that has no place, such as "tank"."""
        return next((fact for fact in self.facts if fact.name == name and not fact.at), None)

    @property
    def refused(self) -> str | None:
        """Why the last action had no effect, such as "blocked_by_wall", if it was refused."""
        verdict = self.badge("refused") if self.facts else None
        return verdict.word("why") if verdict else None

    @property
    def water(self) -> int:
        """Fire: what is in the agent's tank, and 0 without one."""
        tank = self.badge("tank")
        return (tank.number("water") or 0) if tank else 0

    @property
    def carrying(self) -> bool:
        """Roles: whether the agent has somebody loaded."""
        return self.badge("load") is not None

    @property
    def calls(self) -> tuple[Location, ...]:
        """Roles: the places within earshot from which survivors call for help."""
        return tuple(fact.at for fact in self.facts if fact.name == "call" and fact.at)


class Rules:
    """The rules in force, by the keys that `ares rules show` lists, such as "energy.upkeep"."""

    def __init__(self, values: dict[str, bool | int | str]) -> None:
        self._values = values

    def __getitem__(self, key: str) -> bool | int | str:
        """Any rule, such as `rubble.max_lift`, which is a number or "none"."""
        if not isinstance(key, str) or key not in self._values:
            from difflib import get_close_matches  # Only a mistake pays for the import.

            nearest = get_close_matches(str(key), self._values, n=1, cutoff=0)[0]
            raise KeyError(f"{key} is no rule; did you mean {nearest}?")
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def number(self, key: str) -> int:
        """A rule that is a number, such as `energy.max`."""
        value = self._values.get(key) if type(key) is str else self[key]
        if type(value) is not int:
            raise TypeError(f"the rule {key} is {self[key]!r}, which is no number")
        return value

    def word(self, key: str) -> str:
        """A rule that is a choice, such as `energy.recharge`."""
        value = self[key]
        if not isinstance(value, str):
            raise TypeError(f"the rule {key} is {value!r}, which is no word")
        return value

    def switch(self, key: str) -> bool:
        """A rule that is on or off, such as `briefing.move_costs`."""
        value = self[key]
        if not isinstance(value, bool):
            raise TypeError(f"the rule {key} is {value!r}, which is no switch")
        return value


_KINDS = {kind.value: kind for kind in Kind}
_DIRECTIONS = {to.value: to for to in Direction}
_MOVES = {to.name: f',"direction":"{to.name.lower()}"' for to in Direction}
_decode = json.JSONDecoder().raw_decode  # json.loads adds two regular expressions to this.
_DEADLY = (Kind.FIRE, Kind.KILLER)
_LAYERS = {
    "rubble": (Rubble, itemgetter(*Rubble._fields)),
    "survivor": (Survivor, itemgetter(*Survivor._fields)),
    "group": (Group, itemgetter(*Group._fields)),
}
# A report names a kind of cell or of layer by its first letter. The manual's sdk.md has the format.
_REPORT = "map1:"
_LETTERS: dict[str, Any] = {name[0]: kind for name, kind in _KINDS.items()}
_LETTERS.update({name[0]: record for name, (record, _) in _LAYERS.items()})
_REPORTED = r"(N,N,N)([ncfk])(~?)(N)(rN,N,N|gN,N,N|sN,N,N,N,N)?(aN(?:,N)*)?(l(?:N(?:,N)*)?)?"
_REPORTED = _REPORTED.replace("N", "[0-9]{1,10}")
# Faster than a record's own constructor.
_make = tuple.__new__


def _fact(told: dict[str, Any]) -> Fact:
    name, at = told.pop("type"), told.pop("at", None)
    return _make(Fact, (name, at and _make(Location, at), told))


class _Features:
    """Those of the briefing, and the others as they were when last in sight."""

    def __init__(self, briefed: tuple[Fact, ...]) -> None:
        legend = {fact.word("kind"): fact for fact in briefed if fact.name == "feature"}
        self.kinds = set(legend)
        self._fixed = {kind for kind, entry in legend.items() if entry.number("fixed")}
        self._barring = {kind for kind, entry in legend.items() if entry.number("blocks")}
        self._barring.add("smoke")  # It burns by the time that a move arrives.
        self.on: dict[tuple[int, int], dict[str, Fact]] = {}
        self.barred: set[tuple[int, int]] = set()
        self._changing: set[tuple[int, int]] = set()
        self.add(briefed)

    def add(self, facts: tuple[Fact, ...]) -> None:
        for fact in facts:
            name, at, _ = fact
            if at and name in self.kinds:
                self.on.setdefault(at, {})[name] = fact
                if name in self._barring:
                    self.barred.add(at)
                if name not in self._fixed:
                    self._changing.add(at)

    def forget(self, places: Iterable[tuple[int, int]]) -> None:
        for at in self._changing.intersection(places):
            self._changing.remove(at)
            self.on[at] = {name: fact for name, fact in self.on[at].items() if name in self._fixed}
            if self._barring.isdisjoint(self.on[at]):
                self.barred.discard(at)


class Map:
    """The briefing's map, corrected by all that the agent has seen since.

    `map[at]` is a Grid, `at in map` tells whether a place is on the map, and a loop over it gives
    every Grid, row by row.
    """

    def __init__(self, briefing: dict[str, Any], upkeep: int, facts: tuple[Fact, ...]) -> None:
        self.rows: int = briefing["rows"]
        self.cols: int = briefing["cols"]
        self._upkeep = upkeep
        self._features = _Features(facts)
        # A border of None round the map spares every check of the edges.
        self._width: int = self.cols + 2
        self._grids: list[Grid | None] = [None] * (self._width * (self.rows + 2))
        self._exact_costs: set[int] = set()
        # The last round in which a fact told of a cell's fire.
        self._fire_seen: dict[int, int] = {}
        self._unread: dict[int, _Glimpse] = {}
        self._steps = [
            down * self._width + right
            for down, right in product((-1, 0, 1), repeat=2)
            if down or right
        ]
        for index, shown in enumerate(briefing["grids"]):
            at = _make(Location, divmod(index, self.cols))
            kind = _KINDS.get(shown["kind"]) or Kind.NORMAL
            fields = (at, kind, shown["move_cost"], shown["survivors"], None, None, (), None)
            self._grids[self._offset(at)] = _make(Grid, fields)

    def __contains__(self, at: tuple[int, int]) -> bool:
        row, col = _pair(at)
        return bool(0 <= row < self.rows and 0 <= col < self.cols)

    def __getitem__(self, at: tuple[int, int]) -> Grid:
        row, col = at if type(at) is Location else _pair(at)
        if not (type(row) is int is type(col)):
            row, col = _place(at)
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise KeyError(f"({row}, {col}) is off the {self.rows} x {self.cols} map")
        return self._known((row + 1) * self._width + col + 1)

    def __iter__(self) -> Iterator[Grid]:
        return filter(None, self._catch_up())

    def feature(self, at: tuple[int, int], kind: str) -> Fact | None:
        """The feature of this kind, such as "door", if one is known to be there."""
        here = self._features.on.get(at if type(at) is Location or at is None else _pair(at))
        return here.get(kind) if here else None

    def features_at(self, at: tuple[int, int]) -> list[Fact]:
        """The known features of a cell, by name."""
        return [] if at is None else sorted(self._features.on.get(_pair(at), {}).values())

    def features(self, kind: str) -> list[Fact]:
        """All known features of a kind, row by row. Those out of sight are as last seen."""
        return sorted(here[kind] for here in self._features.on.values() if kind in here)

    def report(self, since: int = 0) -> str:
        """A short text for `game.send`, of each cell that was seen in round `since` or later."""
        if not _is_whole(since):
            raise TypeError(f"{since!r:.80} is no round; to choose places, use report_on(places)")
        return self.report_on(grid.at for grid in self if grid.seen and grid.seen >= since)

    def report_on(self, places: Iterable[tuple[int, int]]) -> str:
        """As `report`, of these places. It leaves out those that were never seen."""
        cells = []
        for at in _places(places):
            if at in self and (grid := self[at]).seen:
                rough = "" if self._offset(grid.at) in self._exact_costs else "~"
                cells.append(
                    _listed("", (*grid.at, grid.seen))
                    + f"{grid.kind.value[0]}{rough}{grid.move_cost}"
                    + (_listed(type(grid.top).__name__[0].lower(), grid.top) if grid.top else "")
                    + (_listed("a", grid.agents) if grid.agents else "")
                    + ("" if grid.signals is None else _listed("l", grid.signals))
                )
        return _REPORT + " ".join(cells)

    def merge(self, report: Mail | str | bytes) -> bool:
        """Take in a teammate's report, where it is newer. Any other message gives False."""
        text = report.payload if isinstance(report, Mail) else report
        text = text.decode(errors="replace") if isinstance(text, (bytes, bytearray)) else text
        if not isinstance(text, str):
            raise TypeError(f"{report!r:.80} is no message; merge each mail of turn.mail")
        if not text.startswith(_REPORT):
            return False
        for cell in re.split("[ \0]", text[len(_REPORT) :]):  # An agent in C may send its NUL.
            parts = re.fullmatch(_REPORTED, cell)
            if parts and max(map(int, re.findall("[0-9]+", cell))) < 2**31:
                self._merge_cell(*parts.groups(""))
        return True

    def _merge_cell(
        self, head: str, kind: str, rough: str, cost: str, layer: str, agents: str, signals: str
    ) -> None:
        row, col, round = _numbers(head)
        if (row, col) not in self or round == 0:
            return
        offset = self._offset((row, col))
        grid = self._known(offset)
        top = _LETTERS[layer[0]](*_numbers(layer[1:])) if layer else None
        is_newer, is_same_top = round > (grid.seen or 0), _same_layer(top, grid.top)
        new: dict[str, Any] = {}
        if is_newer:
            new.update(seen=round, top=top, agents=_numbers(agents[1:]))
            new.update(signals=grid.signals if is_same_top else None)
            if round > self._fire_seen.get(offset, 0):
                new.update(kind=_LETTERS[kind])
        # Signals and an exact cost fill a gap even if they are older.
        if signals and (is_newer or (is_same_top and grid.signals is None)):
            new.update(signals=_numbers(signals[1:]))
        if offset not in self._exact_costs and (is_newer or not rough):
            new.update(move_cost=int(cost))
        if not rough:
            self._exact_costs.add(offset)
        if new:
            self._grids[offset] = grid._replace(**new)

    # Start of the path finder.

    def cheapest_path(
        self,
        start: tuple[int, int],
        is_goal: Callable[[Grid], object] | tuple[int, int] | Iterable[tuple[int, int]],
        cost: Callable[[Grid], float | None] | None = None,
    ) -> list[Location] | None:
        """The places to enter on the way to the goal that is cheapest to reach.

        The list is empty if `start` is a goal, and None if no goal can be reached. A path never
        enters a fire or killer cell, smoke, or a feature that blocks. Entering any other cell costs
        its move cost (1 while hidden) plus the upkeep, unless you pass `cost`, which returns 0 or
        more, or None to keep out. Ties go to fewer moves, then to the lower row, then to the lower
        column. `is_goal` tests a Grid. It may also be a place, or several.
        """
        return self._search(start, self._goal(is_goal), self._price(cost), False)

    def cheapest_approach(
        self,
        start: tuple[int, int],
        is_goal: Callable[[Grid], object] | tuple[int, int] | Iterable[tuple[int, int]],
    ) -> list[Location] | None:
        """As `cheapest_path`, but the goal may be a cell to keep out of, such as a blockade's.

        The goal is the list's last place. When that is the only one, the agent is beside it.
        """
        return self._search(start, self._goal(is_goal), self._energy_to_enter, True)

    def cost_between(self, start: tuple[int, int], goal: tuple[int, int]) -> int | None:
        """The energy of the cheapest path to one place, or None if there is no path."""
        path = self.cheapest_path(start, _place(goal))
        return None if path is None else self.path_cost(path)

    def costs_from(
        self, start: tuple[int, int], cost: Callable[[Grid], float | None] | None = None
    ) -> dict[Location, float]:
        """The cost of the cheapest path to each place that can be reached, from one search."""
        costs: dict[Location, float] = {}
        self._search(start, lambda _: False, self._price(cost), False, costs)
        return costs

    def distances_from(self, start: tuple[int, int]) -> dict[Location, int]:
        """The fewest moves to each place that can be reached, round all that paths keep out of."""
        return {at: int(moves) for at, moves in self.costs_from(start, lambda _: 1).items()}

    def _goal(self, goal: Any) -> Callable[[Grid], object]:
        if callable(goal):
            return goal  # type: ignore[no-any-return]
        if isinstance(goal, str) or not isinstance(goal, Iterable):
            raise TypeError(f"{goal!r:.80} is no goal; give a place, or a function of a Grid")
        places = set(map(_place, _places(goal)))
        return lambda grid: grid.at in places

    def _price(self, cost: Any) -> Callable[[Grid], float | None]:
        if cost is None:
            return self._energy_to_enter
        if not callable(cost):
            raise TypeError(f"{cost!r:.80} is no cost; give a function of a Grid")

        def checked(grid: Grid) -> Any:
            price = cost(grid)
            if price is None or type(price) is int or _is_number(price):
                return price
            raise TypeError(f"the cost function gave {price!r:.80}; return a number or None")

        return checked

    def _search(
        self,
        start: tuple[int, int],
        is_goal: Callable[[Grid], object],
        cost: Callable[[Grid], float | None],
        approach: bool,
        costs: dict[Location, float] | None = None,
    ) -> list[Location] | None:
        grids, width, barred = self._catch_up(), self._width, self._features.barred
        price_of = (lambda grid: None if grid.at in barred else cost(grid)) if barred else cost
        is_plain, upkeep = not barred and cost == self._energy_to_enter, self._upkeep
        fire, killer = _DEADLY
        around = (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)
        origin = self[start]
        first = self._offset(origin.at)
        came_from = {first: first}
        frontier: list[tuple[float, int, int, Grid]] = [(0, 0, first, origin)]
        while frontier:
            spent, moves, offset, grid = heappop(frontier)
            if costs is not None:
                costs[grid.at] = spent
            if is_goal(grid):
                path = []
                while offset != first:
                    path.append(_make(Location, (offset // width - 1, offset % width - 1)))
                    offset = came_from[offset]
                return path[::-1]
            moves += 1
            for step in around:
                # A cell costs the same from every side, so the first way to reach it is the best.
                beside = offset + step
                if beside in came_from:
                    continue
                came_from[beside] = offset
                neighbour = grids[beside]
                if neighbour is None:
                    continue
                kind, price = neighbour[1], neighbour[2]  # Indexes are faster than names.
                if kind is fire or kind is killer:
                    price = None
                elif is_plain:
                    price = upkeep + (1 if price is None else price)
                else:
                    price = price_of(neighbour)  # type: ignore[assignment]
                if price is not None:
                    heappush(frontier, (spent + price, moves, beside, neighbour))
                elif approach and is_goal(neighbour):
                    heappush(frontier, (spent, moves, beside, neighbour))
        return None

    # End of the path finder.

    def path_cost(self, path: Iterable[tuple[int, int]]) -> int:
        """The energy to enter these places: each move cost (1 while hidden) plus the upkeep."""
        if path is None:
            raise TypeError("None is no path; test whether a path was found first")
        return sum(self._energy_to_enter(self[at]) for at in _places(path))

    def _energy_to_enter(self, grid: Grid) -> int:
        return self._upkeep + (1 if grid.move_cost is None else grid.move_cost)

    def _offset(self, at: tuple[int, int]) -> int:
        return (at[0] + 1) * self._width + at[1] + 1

    def _arrive(self, told: dict[str, Any], round: int) -> Surroundings:
        """Most turns come through here, so it makes few calls."""
        view, glimpse, unread = told["here"], _Glimpse(told["around"], round), self._unread
        row, col = view["at"]
        centre = (row + 1) * self._width + col + 1
        for step in self._steps:
            unread[centre + step] = glimpse
        # This view is the newer, and complete, so an unread one need never be parsed.
        unread.pop(centre, None)
        old = self._grids[centre]
        assert old is not None, "an agent is on the map"
        self._exact_costs.add(centre)
        here = self._grids[centre] = _updated(old, view, round, tuple(told["signals"]))
        return Surroundings(here, self, glimpse)

    def _look(self, at: Location, sight: int, facts: tuple[Fact, ...], round: int) -> None:
        """A turn lists all that can change within sight, so what it leaves out is gone."""
        rows = range(max(at.row - sight, 0), min(at.row + sight + 1, self.rows))
        cols = range(max(at.col - sight, 0), min(at.col + sight + 1, self.cols))
        self._features.forget(product(rows, cols))
        self._features.add(facts)
        for name, place, _ in facts:
            if place and name in ("blaze", "doused", "ashes"):
                grid, burns = self[place], name == "blaze"
                self._fire_seen[self._offset(place)] = round
                if burns != (grid.kind is Kind.FIRE):
                    kind = Kind.FIRE if burns else Kind.NORMAL
                    self._grids[self._offset(place)] = grid._replace(kind=kind)

    def _catch_up(self) -> list[Grid | None]:
        for offset in list(self._unread):
            if self._grids[offset]:
                self._known(offset)
        self._unread.clear()
        return self._grids

    def _known(self, offset: int) -> Grid:
        grid = self._grids[offset]
        assert grid is not None, "only grids on the map are looked up"
        if offset in self._unread:
            glimpse = self._unread.pop(offset)
            grid = self._grids[offset] = _updated(grid, glimpse.views()[grid.at], glimpse.round)
            self._exact_costs.add(offset)
        return grid

    def _learn(self, view: dict[str, Any], round: int, signals: list[int]) -> Grid:
        """From afar, so a move cost that is known exactly stays."""
        offset = self._offset(view["at"])
        old = self._known(offset)
        if offset in self._exact_costs:
            view["move_cost"] = old.move_cost
        grid = self._grids[offset] = _updated(old, view, round, tuple(signals))
        return grid


def _updated(
    old: Grid, view: dict[str, Any], round: int, signals: tuple[int, ...] | None = None
) -> Grid:
    top = view["top"]
    if top and top["kind"] not in _LAYERS:
        top = None  # A later release may add kinds.
    elif top:
        record, fields = _LAYERS[top["kind"]]
        top = _make(record, fields(top))
    # Earlier signals describe the stack for as long as the same layer is on top.
    if signals is None and old.signals is not None and _same_layer(top, old.top):
        signals = old.signals
    kind, cost, agents = (
        _KINDS.get(view["kind"], old.kind),
        view["move_cost"],
        tuple(view["agents"]),
    )
    return _make(Grid, (old.at, kind, cost, old.survivors, round, top, agents, signals))


def _same_layer(one: Any, other: Any) -> bool:
    return bool((one and one.id) == (other and other.id))


def _listed(letter: str, numbers: Iterable[int]) -> str:
    return letter + ",".join(map(str, numbers))


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(","))) if text else ()


def _mail(told: dict[str, Any]) -> Mail:
    payload = told["payload"]
    data = payload.encode() if isinstance(payload, str) else bytes.fromhex(payload["hex"])
    return Mail(told["from"], tuple(told["to"]), data)


_LINE_BYTES = 65_000  # The kernel takes a line of this length under any rules.
_SET_NAME = re.compile(r"[\w-]+(\.[\w-]+)*", re.ASCII)
_COLORS = ("red", "orange", "yellow", "green", "cyan", "blue", "magenta", "white", "gray", "black")


class Easel:
    """Draws on the viewer's map, for your eyes only. It is `game.draw`.

    Each shape goes into a set with a dotted name, such as "plan.path". What a turn draws in a set
    replaces all that the set held, and stays until a later turn draws in it or clears it. Places
    are (row, col), and may have fractions. A color is "#rrggbb", or one of red, orange, yellow,
    green, cyan, blue, magenta, white, gray and black.
    """

    def __init__(self) -> None:
        self._sets: dict[str, list[str]] = {}
        self._good_names: set[str] = set()

    def point(self, name: str, at: tuple[float, float], color: str = "white") -> None:
        """A dot."""
        self._add(name, "point", color, f'"at":{_point(at)}')

    def line(self, name: str, points: Iterable[tuple[float, float]], color: str = "white") -> None:
        """A line through all of `points`."""
        self._add(name, "line", color, _points(points))

    def circle(
        self, name: str, at: tuple[float, float], radius: float, color: str = "white"
    ) -> None:
        """A ring, with its radius in cells."""
        self._add(name, "circle", color, f'"at":{_point(at)},"radius":{_measure(radius)}')

    def polygon(
        self, name: str, points: Iterable[tuple[float, float]], color: str = "white"
    ) -> None:
        """A closed shape with these corners."""
        self._add(name, "polygon", color, _points(points))

    def fill(self, name: str, at: tuple[float, float], color: str = "white") -> None:
        """A tint over one cell."""
        self._add(name, "fill", color, f'"at":{_point(at)}')

    def text(self, name: str, at: tuple[float, float], text: str, color: str = "white") -> None:
        """A label."""
        self._add(name, "text", color, f'"at":{_point(at)},"text":{_quoted(str(text))}')

    def clear(self, name: str) -> None:
        """Empty a set, of this turn's shapes too."""
        self._shapes(name).clear()

    def _add(self, name: str, shape: str, color: str, rest: str) -> None:
        if color not in _COLORS and not re.fullmatch("#[0-9a-fA-F]{6}", str(color)):
            raise ValueError(f"{color!r} is no color; write #rrggbb or {', '.join(_COLORS)}")
        self._shapes(name).append(f'{{"shape":"{shape}","color":"{color}",{rest}}}')

    def _shapes(self, name: str) -> list[str]:
        if not isinstance(name, str):
            raise TypeError(f'{name!r:.80} is no name for a set; start with one, as in "plan"')
        if name not in self._good_names:
            if not _SET_NAME.fullmatch(name) or len(name) > 64:
                raise ValueError(
                    f"{name!r} is no name for a set; write up to 64 letters, digits, _ and -, "
                    "with dots between the parts"
                )
            self._good_names.add(name)
        return self._sets.setdefault(name, [])

    def _take(self, room: int) -> str:
        """The turn's sets, in about `room` bytes. A longer line would lose its action too."""
        kept = []
        for name, shapes in self._sets.items():
            drawn = f'"{name}":[{",".join(shapes)}]'
            if len(drawn) < room:
                kept.append(drawn)
                room -= len(drawn) + 1
            else:
                print(f"[ares] {name} was dropped: too much was sent or drawn", file=sys.stderr)
        self._sets.clear()
        return f',"drawings":{{{",".join(kept)}}}' if kept else ""


def _point(at: tuple[float, float]) -> str:
    row, col = _pair(at)
    if type(row) is int and abs(row) + abs(col) < 1_000_000:
        return f"[{row},{col}]"
    return f"[{_measure(row)},{_measure(col)}]"


def _points(points: Iterable[tuple[float, float]]) -> str:
    return f'"points":[{",".join(map(_point, _places(points)))}]'


def _quoted(text: str) -> str:
    """Going through UTF-8 mends half an emoji, which the kernel would refuse."""
    return json.dumps(text.encode(errors="replace").decode())


def _measure(grids: float) -> str:
    if not (_is_number(grids) and abs(grids) < float("inf")):
        raise ValueError(f"cannot draw with {grids!r:.80}, which is no finite number")
    return f"{float(grids):g}"


_HEADCOUNTS = {
    "ambulance": "roles.ambulances",
    "brigade": "roles.brigades",
    "police": "roles.police",
    "centre": "roles.centres",
}


class Game:
    """One agent's side of a game, made by `connect`. Of a turn's actions, the last one counts."""

    def __init__(self, link: _Link, welcome: dict[str, Any]) -> None:
        briefing = welcome["briefing"]
        self.id: int = welcome["id"]
        self.start = Location(*welcome["at"])
        """Where the agent stands in round 1."""
        self.start_energy: int = welcome["energy"]
        self.team: tuple[int, ...] = tuple(briefing["team"])
        """The ids of the agent's team, its own included. It is final once the turns begin."""
        self.rules = Rules(briefing["rules"])
        self.facts: tuple[Fact, ...] = tuple(map(_fact, briefing.get("facts", ())))
        """What the rule families add to the briefing."""
        self.map = Map(briefing, self.rules.number("energy.upkeep"), self.facts)
        self.random = Random(int(os.environ.get("ARES_SEED") or self.id))
        """Draw from this, and a game on the same seed plays the same again."""
        self.draw = Easel()
        """Shows on the viewer's map what the agent has in mind."""
        self._link = link
        self._has_features = bool(self.map._features.kinds)
        members = {fact.number("id"): fact for fact in self.facts if fact.name == "member"}
        self.role: str | None = members[self.id].word("role") if self.id in members else None
        """Roles: "ambulance", "brigade", "police" or "centre", and None under other rules."""
        self._action = "null"
        self._replaced: list[str] = []
        self._commanded_at: TracebackType | None = None
        self._messages: list[str] = []

    def turns(self) -> Iterator[Turn]:
        """Each turn, until the agent dies or the game ends. A turn ends with the loop's body."""
        for told in self._link.lines():
            if told["type"] == "team":
                self.team = tuple(told["team"])
            elif told["type"] == "unknown":
                # A refused line does not end the turn, so waiting for the next would hang.
                error = ValueError(f"ARES refused what this agent sent: {told['reason']}")
                raise error.with_traceback(self._commanded_at)
            elif told["type"] == "turn":
                self._commanded_at = None
                yield self._read_turn(told)
                answer = f'"action":{self._action},"messages":[{",".join(self._messages)}]'
                if self._replaced:
                    answer += f',"replaced":[{",".join(self._replaced)}]'
                if self.draw._sets:
                    answer += self.draw._take(_LINE_BYTES - len(answer))
                self._link.say(f"{{{answer}}}")
                self._action, self._replaced, self._messages = "null", [], []

    def move(self, direction: Direction) -> None:
        """Enter a neighbouring cell, at its move cost. STAY_PUT just shows the surroundings."""
        self._act("move", _MOVES[_direction(direction)._name_])

    def dig(self) -> None:
        """Dig at the rubble on top of this cell's stack."""
        self._act("dig")

    def save(self) -> None:
        """Take out the survivor or group on top of this cell's stack."""
        self._act("save")

    def sleep(self) -> None:
        """Recharge, where the rule `energy.recharge` allows it."""
        self._act("sleep")

    def observe(self, at: tuple[int, int]) -> None:
        """Look at any cell from afar."""
        self.command("observe", _place(at))

    def command(self, name: str, /, at: tuple[int, int] | None = None, **values: int | str) -> None:
        """Give any rule family's command as the action. See `Turn.refused` for how it went."""
        if not (isinstance(name, str) and name.isidentifier()):
            raise TypeError(f'{name!r:.80} is no command; give its name, such as "refill"')
        rest = "" if at is None else f',"at":{list(_place(at))}'
        for key, value in values.items():
            word = value.name.lower() if isinstance(value, Direction) else value
            if not (isinstance(word, str) or _is_whole(word)):
                raise TypeError(f"{key} is {value!r:.80}; give a whole number or a word")
            rest += f",{_quoted(key)}:{_quoted(word) if isinstance(word, str) else int(word)}"
        self._act(name, rest)
        # Only ARES knows which commands exist. If it refuses this one, the error names its line.
        caller = _caller()
        self._commanded_at = TracebackType(None, caller, caller.f_lasti, caller.f_lineno)

    def extinguish(self, at: tuple[int, int]) -> None:
        """Fire: put water on a cell within the rule `fire.range`."""
        self.command("extinguish", _place(at))

    def refill(self) -> None:
        """Fire: take water into the tank."""
        self.command("refill")

    def load(self) -> None:
        """Roles: an ambulance takes up a survivor from the top of this cell's stack."""
        self.command("load")

    def unload(self) -> None:
        """Roles: an ambulance sets its survivor down, which at a refuge is the rescue."""
        self.command("unload")

    def clear(self, at: tuple[int, int]) -> None:
        """Roles: the police work at a blockade beside them."""
        self.command("clear", _place(at))

    def attack(self, at: tuple[int, int]) -> None:
        """Dungeon: strike at a hunter."""
        self.command("attack", _place(at))

    def scan(self, at: tuple[int, int]) -> None:
        """Survey: show any cell in full to the team, for the next few rounds."""
        self.command("scan", _place(at))

    def teammates(self, role: str) -> tuple[int, ...]:
        """Roles: those of `team` who have this role."""
        if str(role) not in _HEADCOUNTS:
            raise ValueError(f"{role!r} is no role; choose from {', '.join(_HEADCOUNTS)}")
        # The briefing's members lack those who connect later, but roles go by place in the team.
        roles = [name for name, key in _HEADCOUNTS.items() for _ in range(self.rules.number(key))]
        return tuple(agent for agent, its in zip(self.team, roles) if self.role and its == role)

    def send(self, payload: str | bytes, to: Iterable[int] | int | None = None) -> None:
        """Send mail to the agents `to`, or without it to all in reach. It arrives next round.

        Where the rule `communication.cost` is "action", this is an action like any other.
        """
        if not isinstance(payload, (str, bytes, bytearray, memoryview)):
            raise TypeError(
                f"{payload!r:.80} is no text or bytes; send json.dumps(value), "
                "and read it with json.loads(mail.text)"
            )
        ids = [] if to is None else list(to) if isinstance(to, Iterable) else [to]
        if not all(_is_whole(agent) and agent >= 0 for agent in ids):
            raise TypeError(f"{to!r:.80} is no id or list of ids; choose from game.team")
        if to is not None and not ids:
            return  # The protocol would take an empty list for a broadcast.
        body = _quoted(payload) if isinstance(payload, str) else f'{{"hex":"{payload.hex()}"}}'
        self._messages.append(f'{{"to":{list(map(int, ids))},"payload":{body}}}')
        if self.rules["communication.cost"] == "action":
            self._set_action("null")

    def _act(self, name: str, rest: str = "") -> None:
        self._set_action(f'{{"type":"{name}"{rest}}}')

    def _set_action(self, action: str) -> None:
        """ARES hears of the first few actions that are replaced, so that it can log them."""
        if self._action not in ("null", action) and len(self._replaced) < 4:
            self._replaced.append(self._action)
        self._action = action

    def _read_turn(self, told: dict[str, Any]) -> Turn:
        round = told["round"]
        result = self._read_result(told["result"], round) if told["result"] else None
        mail = tuple(map(_mail, told["mail"])) if told["mail"] else ()
        at = _make(Location, told["at"])
        facts = tuple(map(_fact, told["facts"])) if "facts" in told else ()
        if self._has_features:
            self.map._look(at, self.rules.number("observe.sight"), facts, round)
        return _make(Turn, (round, told["energy"], at, told["cpu_left_ms"], result, mail, facts))

    def _read_result(
        self, told: dict[str, Any], round: int
    ) -> Surroundings | Observation | Slept | None:
        if told["type"] in ("move", "dig", "save"):
            return self.map._arrive(told, round)
        if told["type"] == "observe":
            view = told["grid"]
            return Observation(view and self.map._learn(view, round, told["signals"]))
        return Slept(told["charged"]) if told["type"] == "sleep" else None


class _Link:
    """JSON lines to and from the kernel. A kernel that hangs up has ended the game."""

    def __init__(self, incoming: BinaryIO, write: Callable[[bytes], int]) -> None:
        self._incoming = incoming
        self._write = write

    def say(self, line: str) -> None:
        rest = f"{line}\n".encode()
        try:
            while rest:
                rest = rest[self._write(rest) :]
        except ConnectionError:
            pass

    def lines(self) -> Iterator[dict[str, Any]]:
        try:
            for line in self._incoming:
                if not line.endswith(b"\n"):
                    return
                # The neighbours are most of the line, so they are cut out and parsed on demand.
                head, _, rest = line.partition(b',"around":')
                around, mail, tail = rest.partition(b'},"mail":')
                told = _decode((head + mail + tail).decode())[0]
                if around:
                    told["result"]["around"] = around
                if told["type"] in ("death", "disconnect"):
                    return
                yield told
        except ConnectionError:
            return


def _caller() -> FrameType:
    """The agent's own line that called the SDK."""
    frame = sys._getframe(1)
    while frame.f_globals is globals() and frame.f_back:
        frame = frame.f_back
    return frame


@cache  # Once for each line of the agent.
def _note_no_keyboard(what: str, file: str, line: int) -> None:
    print(
        f"[ares] {what} at {os.path.basename(file)}, line {line} was skipped: an agent has no "
        "keyboard in a game. To stop there, start the agent yourself under "
        "`ares run --team FOLDER --attach ID` or `ares rerun REPLAY --agent ID --listen 6001`.",
        file=sys.stderr,
    )


def _skip_breakpoint(*_: object, **__: object) -> None:
    caller = _caller()
    _note_no_keyboard("breakpoint()", caller.f_code.co_filename, caller.f_lineno)


def _skip_input(prompt: object = "", /) -> str:
    caller = _caller()
    # After pdb.set_trace(), pdb asks through the module `cmd`, and would ask for ever.
    is_pdb = caller.f_globals.get("__name__") == "cmd"
    if is_pdb:
        caller = getattr(caller.f_locals.get("self"), "curframe", None) or caller
    _note_no_keyboard("pdb" if is_pdb else "input()", caller.f_code.co_filename, caller.f_lineno)
    return "continue" if is_pdb else ""


@cache
def _claim_pipes() -> _Link:
    """Keep the real stdin and stdout for the protocol. The agent gets no input, and its log."""
    incoming, outgoing = os.dup(0), os.dup(1)
    empty, other_end = os.pipe()
    os.dup2(empty, 0)
    os.close(empty)
    os.close(other_end)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.breakpointhook, builtins.input = _skip_breakpoint, _skip_input
    return _Link(open(incoming, "rb", closefd=False), lambda data: os.write(outgoing, data))


def _print_stack(*_: object) -> None:
    """Windows has no SIGABRT by which ARES could ask a stuck agent where it is."""
    import faulthandler

    print("Fatal Python error: Aborted\n", file=sys.stderr, flush=True)
    faulthandler.dump_traceback()
    os._exit(3)


_ADDRESS = os.environ.get("ARES_CONNECT")
if "ARES_SCRATCH" in os.environ and not _ADDRESS:
    # ARES started this process, so even a print before `connect` must stay out of the protocol.
    _claim_pipes()
    if sys.platform == "win32":
        import signal

        signal.signal(signal.SIGBREAK, _print_stack)


def _dial(address: str) -> _Link:
    import socket  # Slow to import, and most games are played over pipes.

    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 65536):
        sys.exit(f"ARES_CONNECT is {address!r}; write HOST:PORT, such as localhost:6001")
    try:
        connection = socket.create_connection((host.strip("[]"), int(port)))
    except OSError as error:
        sys.exit(
            f"cannot reach ARES at {address} ({error}); start `ares run --listen {port}` first"
        )
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return _Link(connection.makefile("rb"), connection.send)


def connect() -> Game:
    """Join the game: over the pipes of `ares run`, or at ARES_CONNECT=HOST:PORT if that is set."""
    if address := _ADDRESS or os.environ.get("ARES_CONNECT"):
        link, team = _dial(address), os.environ.get("ARES_TEAM")
    elif os.isatty(0):
        sys.exit("An agent needs a game. Start one with: ares run --team FOLDER")
    else:
        link, team = _claim_pipes(), None
        link.say("")  # Ends any half line that was printed and flushed before the import.
    link.say(json.dumps({"connect": {"team": team} if team else {}}))
    for told in link.lines():
        if told["type"] == "welcome":
            return Game(link, told)
        if told["type"] == "unknown":
            raise RuntimeError("this agent is in a game already; call ares.connect() once")
    print("The game ended before this agent had joined it.", file=sys.stderr)
    sys.exit(0)
