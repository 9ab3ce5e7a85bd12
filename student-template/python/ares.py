"""The ARES SDK: all that an agent needs to play. It speaks the protocol's `json` dialect.

    game = ares.connect()
    for turn in game.turns():
        game.move(ares.Direction.NORTH)

Importing it sends `print` to the agent's log. Read the records below by field name, since later
versions may add fields. Names that start with an underscore may change.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from heapq import heappop, heappush  # For the path finder.
from itertools import product
from operator import itemgetter
from random import Random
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
        down, right = direction.value
        return Location(self.row + down, self.col + right)

    def towards(self, other: Location) -> Direction:
        """The move that heads for `other`, whatever lies between."""
        down = (other.row > self.row) - (other.row < self.row)
        right = (other.col > self.col) - (other.col < self.col)
        return Direction((down, right))

    def distance(self, other: tuple[int, int]) -> int:
        """The moves to `other` if nothing is in the way. Ranges and sight are measured so."""
        return max(abs(other[0] - self.row), abs(other[1] - self.col))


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
        if key not in self._values:
            from difflib import get_close_matches  # Only a mistake pays for the import.

            nearest = get_close_matches(str(key), self._values, n=1, cutoff=0)[0]
            raise KeyError(f"{key} is no rule; did you mean {nearest}?")
        return self._values[key]

    def number(self, key: str) -> int:
        """A rule that is a number, such as `energy.max`."""
        value = self[key]
        if type(value) is not int:
            raise TypeError(f"the rule {key} is {value!r}, which is no number")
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
_MOVES = {to.name: f'{{"type":"move","direction":"{to.name.lower()}"}}' for to in Direction}
_decode = json.JSONDecoder().raw_decode  # json.loads adds two regular expressions to this.
_DEADLY = (Kind.FIRE, Kind.KILLER)
_LAYERS = {
    "rubble": (Rubble, itemgetter(*Rubble._fields)),
    "survivor": (Survivor, itemgetter(*Survivor._fields)),
    "group": (Group, itemgetter(*Group._fields)),
}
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
        self._unread: dict[int, _Glimpse] = {}
        self._steps = [
            down * self._width + right
            for down, right in product((-1, 0, 1), repeat=2)
            if down or right
        ]
        for index, shown in enumerate(briefing["grids"]):
            at = Location(*divmod(index, self.cols))
            grid = Grid(
                at, _KINDS.get(shown["kind"], Kind.NORMAL), shown["move_cost"], shown["survivors"]
            )
            self._grids[self._offset(at)] = grid

    def __contains__(self, at: tuple[int, int]) -> bool:
        return 0 <= at[0] < self.rows and 0 <= at[1] < self.cols

    def __getitem__(self, at: tuple[int, int]) -> Grid:
        if at not in self:
            raise KeyError(f"{at} is off the {self.rows} x {self.cols} map")
        return self._known(self._offset(at))

    def __iter__(self) -> Iterator[Grid]:
        return filter(None, self._catch_up())

    def feature(self, at: tuple[int, int], kind: str) -> Fact | None:
        """The feature of this kind, such as "door", if one is known to be there."""
        here = self._features.on.get(at)
        return here.get(kind) if here else None

    def features_at(self, at: tuple[int, int]) -> list[Fact]:
        """The known features of a cell, by name."""
        return sorted(self._features.on.get(at, {}).values())

    def features(self, kind: str) -> list[Fact]:
        """All known features of a kind, row by row. Those out of sight are as last seen."""
        return sorted(here[kind] for here in self._features.on.values() if kind in here)

    # Start of the path finder.

    def cheapest_path(
        self,
        start: tuple[int, int],
        is_goal: Callable[[Grid], object],
        cost: Callable[[Grid], float | None] | None = None,
    ) -> list[Location] | None:
        """The places to enter on the way to the goal that is cheapest to reach.

        The list is empty if `start` is a goal, and None if no goal can be reached. A path never
        enters a fire or killer cell, smoke, or a feature that blocks. Entering any other cell costs
        its move cost (1 while hidden) plus the upkeep, unless you pass `cost`, which returns 0 or
        more, or None to keep out. Ties go to fewer moves, then to the lower row, then to the lower
        column.
        """
        return self._search(start, is_goal, cost or self._energy_to_enter, False)

    def cheapest_approach(
        self, start: tuple[int, int], is_goal: Callable[[Grid], object]
    ) -> list[Location] | None:
        """As `cheapest_path`, but the goal may be a cell to keep out of, such as a blockade's.

        The goal is the list's last place. When that is the only one, the agent is beside it.
        """
        return self._search(start, is_goal, self._energy_to_enter, True)

    def _search(
        self,
        start: tuple[int, int],
        is_goal: Callable[[Grid], object],
        cost: Callable[[Grid], float | None],
        approach: bool,
    ) -> list[Location] | None:
        grids, width, barred = self._catch_up(), self._width, self._features.barred
        price_of = (lambda grid: None if grid.at in barred else cost(grid)) if barred else cost
        around = (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)
        origin = self[start]
        first = self._offset(start)
        came_from = {first: first}
        frontier: list[tuple[float, int, int, Grid]] = [(0, 0, first, origin)]
        while frontier:
            spent, moves, offset, grid = heappop(frontier)
            if is_goal(grid):
                path = []
                while offset != first:
                    path.append(Location(offset // width - 1, offset % width - 1))
                    offset = came_from[offset]
                return path[::-1]
            for step in around:
                # A cell costs the same from every side, so the first way to reach it is the best.
                beside = offset + step
                if beside in came_from:
                    continue
                came_from[beside] = offset
                neighbour = grids[beside]
                if neighbour is not None:
                    price = None if neighbour.kind in _DEADLY else price_of(neighbour)
                    if price is not None:
                        heappush(frontier, (spent + price, moves + 1, beside, neighbour))
                    elif approach and is_goal(neighbour):
                        heappush(frontier, (spent, moves + 1, beside, neighbour))
        return None

    # End of the path finder.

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

    def _look(self, at: Location, sight: int, facts: tuple[Fact, ...]) -> None:
        """A turn lists all that can change within sight, so what it leaves out is gone."""
        rows = range(max(at.row - sight, 0), min(at.row + sight + 1, self.rows))
        cols = range(max(at.col - sight, 0), min(at.col + sight + 1, self.cols))
        self._features.forget(product(rows, cols))
        self._features.add(facts)
        for name, place, _ in facts:
            if place and name in ("blaze", "doused", "ashes"):
                grid, burns = self[place], name == "blaze"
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
    if signals is None and (top and top.id) == (old.top and old.top.id):
        signals = old.signals
    kind, cost, agents = (
        _KINDS.get(view["kind"], old.kind),
        view["move_cost"],
        tuple(view["agents"]),
    )
    return _make(Grid, (old.at, kind, cost, old.survivors, round, top, agents, signals))


def _mail(told: dict[str, Any]) -> Mail:
    payload = told["payload"]
    data = payload.encode() if isinstance(payload, str) else bytes.fromhex(payload["hex"])
    return Mail(told["from"], tuple(told["to"]), data)


_LINE_BYTES = 65_000  # The kernel takes a line of this length under any rules.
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

    def point(self, name: str, at: tuple[float, float], color: str = "white") -> None:
        """A dot."""
        self._add(name, "point", color, f'"at":{_point(at)}')

    def line(self, name: str, points: Iterable[tuple[float, float]], color: str = "white") -> None:
        """A line through all of `points`."""
        self._add(name, "line", color, f'"points":[{",".join(map(_point, points))}]')

    def circle(
        self, name: str, at: tuple[float, float], radius: float, color: str = "white"
    ) -> None:
        """A ring, with its radius in cells."""
        self._add(name, "circle", color, f'"at":{_point(at)},"radius":{_measure(radius)}')

    def polygon(
        self, name: str, points: Iterable[tuple[float, float]], color: str = "white"
    ) -> None:
        """A closed shape with these corners."""
        self._add(name, "polygon", color, f'"points":[{",".join(map(_point, points))}]')

    def fill(self, name: str, at: tuple[float, float], color: str = "white") -> None:
        """A tint over one cell."""
        self._add(name, "fill", color, f'"at":{_point(at)}')

    def text(self, name: str, at: tuple[float, float], text: str, color: str = "white") -> None:
        """A label."""
        self._add(name, "text", color, f'"at":{_point(at)},"text":{json.dumps(str(text))}')

    def clear(self, name: str) -> None:
        """Empty a set, of this turn's shapes too."""
        self._shapes(name).clear()

    def _add(self, name: str, shape: str, color: str, rest: str) -> None:
        if color not in _COLORS and not re.fullmatch("#[0-9a-fA-F]{6}", str(color)):
            raise ValueError(f"{color!r} is no color; write #rrggbb or {', '.join(_COLORS)}")
        self._shapes(name).append(f'{{"shape":"{shape}","color":"{color}",{rest}}}')

    def _shapes(self, name: str) -> list[str]:
        if name not in self._sets:
            if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", name, re.ASCII) or len(name) > 64:
                raise ValueError(
                    f"{name!r} is no name for a set; write up to 64 letters, digits, _ and -, "
                    "with dots between the parts"
                )
            self._sets[name] = []
        return self._sets[name]

    def _take(self, room: int) -> str:
        """The turn's sets, in about `room` bytes. A longer line would lose its action too."""
        kept = []
        for name, shapes in self._sets.items():
            drawn = f'"{name}":[{",".join(shapes)}]'
            if len(drawn) < room:
                kept.append(drawn)
                room -= len(drawn) + 1
            else:
                print(f"[ares] {name} was dropped: too much is drawn in one turn", file=sys.stderr)
        self._sets.clear()
        return f',"drawings":{{{",".join(kept)}}}' if kept else ""


def _point(at: tuple[float, float]) -> str:
    row, col = at
    return f"[{_measure(row)},{_measure(col)}]"


def _measure(grids: float) -> str:
    if not abs(grids) < float("inf"):
        raise ValueError(f"cannot draw with {grids}, which is no finite number")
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
        self._messages: list[str] = []

    def turns(self) -> Iterator[Turn]:
        """Each turn, until the agent dies or the game ends. A turn ends with the loop's body."""
        for told in self._link.lines():
            if told["type"] == "team":
                self.team = tuple(told["team"])
            elif told["type"] == "turn":
                yield self._read_turn(told)
                answer = f'"action":{self._action},"messages":[{",".join(self._messages)}]'
                if self.draw._sets:
                    answer += self.draw._take(_LINE_BYTES - len(answer))
                self._link.say(f"{{{answer}}}")
                self._action, self._messages = "null", []

    def move(self, direction: Direction) -> None:
        """Enter a neighbouring cell, at its move cost. STAY_PUT just shows the surroundings."""
        self._action = _MOVES[direction._name_]

    def dig(self) -> None:
        """Dig at the rubble on top of this cell's stack."""
        self._action = '{"type":"dig"}'

    def save(self) -> None:
        """Take out the survivor or group on top of this cell's stack."""
        self._action = '{"type":"save"}'

    def sleep(self) -> None:
        """Recharge, where the rule `energy.recharge` allows it."""
        self._action = '{"type":"sleep"}'

    def observe(self, at: tuple[int, int]) -> None:
        """Look at any cell from afar."""
        self._action = f'{{"type":"observe","at":[{at[0]:d},{at[1]:d}]}}'

    def command(self, name: str, /, at: tuple[int, int] | None = None, **values: int | str) -> None:
        """Give any rule family's command as the action. See `Turn.refused` for how it went."""
        self._action = json.dumps({"type": name, **({} if at is None else {"at": at}), **values})

    def extinguish(self, at: tuple[int, int]) -> None:
        """Fire: put water on a cell within the rule `fire.range`."""
        self.command("extinguish", at)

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
        self.command("clear", at)

    def attack(self, at: tuple[int, int]) -> None:
        """Dungeon: strike at a hunter."""
        self.command("attack", at)

    def teammates(self, role: str) -> tuple[int, ...]:
        """Roles: those of `team` who have this role."""
        if role not in _HEADCOUNTS:
            raise ValueError(f"{role!r} is no role; choose from {', '.join(_HEADCOUNTS)}")
        # The briefing's members lack those who connect later, but roles go by place in the team.
        roles = [name for name, key in _HEADCOUNTS.items() for _ in range(self.rules.number(key))]
        return tuple(agent for agent, its in zip(self.team, roles) if self.role and its == role)

    def send(self, payload: str | bytes, to: Iterable[int] | None = None) -> None:
        """Send mail to the agents `to`, or without it to all in reach. It arrives next round.

        Where the rule `communication.cost` is "action", this is an action like any other.
        """
        ids = [] if to is None else list(to)
        if to is not None and not ids:
            return  # The protocol would take an empty list for a broadcast.
        body = payload if isinstance(payload, str) else {"hex": payload.hex()}
        self._messages.append(json.dumps({"to": ids, "payload": body}))
        if self.rules["communication.cost"] == "action":
            self._action = "null"

    def _read_turn(self, told: dict[str, Any]) -> Turn:
        round = told["round"]
        result = self._read_result(told["result"], round) if told["result"] else None
        mail = tuple(map(_mail, told["mail"])) if told["mail"] else ()
        at = _make(Location, told["at"])
        facts = tuple(map(_fact, told["facts"])) if "facts" in told else ()
        if self._has_features:
            self.map._look(at, self.rules.number("observe.sight"), facts)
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
                if told["type"] == "unknown":
                    # A refused line does not end the turn, so waiting for the next would hang.
                    raise ValueError(f"ARES refused what this agent sent: {told['reason']}")
                yield told
        except ConnectionError:
            return


def _claim_stdout() -> int:
    """Keep the real stdout for the protocol, and send all other output to the log."""
    protocol = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return protocol


# Done on import, so that even a print before `connect` stays out of the protocol.
_ADDRESS = os.environ.get("ARES_CONNECT")
_STDOUT = -1 if _ADDRESS else _claim_stdout()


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
    if _ADDRESS:
        link, team = _dial(_ADDRESS), os.environ.get("ARES_TEAM")
    elif sys.stdin.isatty():
        sys.exit("An agent needs a game. Start one with: ares run --team FOLDER")
    else:
        link, team = _Link(sys.stdin.buffer, lambda data: os.write(_STDOUT, data)), None
    link.say(json.dumps({"connect": {"team": team} if team else {}}))
    for told in link.lines():
        if told["type"] == "welcome":
            return Game(link, told)
    print("The game ended before this agent had joined it.", file=sys.stderr)
    sys.exit(0)
