"""The types that an AEGIS agent uses. Agents rely on their order, hashes and printed forms."""

from __future__ import annotations

from enum import Enum


class AgentError(Exception):
    """A call that the rules refuse."""

    __module__ = "builtins"  # A traceback then shows its name alone.


class Direction(Enum):
    NORTH = (0, 1)
    NORTHEAST = (1, 1)
    EAST = (1, 0)
    SOUTHEAST = (1, -1)
    SOUTH = (0, -1)
    SOUTHWEST = (-1, -1)
    WEST = (-1, 0)
    NORTHWEST = (-1, 1)
    CENTER = (0, 0)

    def __init__(self, dx: int, dy: int) -> None:
        self.dx, self.dy = dx, dy

    def rotate_left(self) -> Direction:
        return _turned(self, -1)

    def rotate_right(self) -> Direction:
        return _turned(self, 1)

    def get_opposite(self) -> Direction:
        return _turned(self, 4)


COMPASS = [direction for direction in Direction if direction is not Direction.CENTER]
_BY_STEP = {direction.value: direction for direction in Direction}


def _turned(direction: Direction, eighths: int) -> Direction:
    if direction is Direction.CENTER:
        return direction
    return COMPASS[(COMPASS.index(direction) + eighths) % 8]


class Location:
    """(0, 0) is at the bottom left. Against any other type, every comparison is false."""

    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y

    def add(self, direction: Direction) -> Location:
        return Location(self.x + direction.dx, self.y + direction.dy)

    def direction_to(self, location: Location) -> Direction:
        right, up = location.x - self.x, location.y - self.y
        return _BY_STEP[int(right > 0) - int(right < 0), int(up > 0) - int(up < 0)]

    def distance_to(self, location: Location) -> int:
        """The square of the distance."""
        right, up = location.x - self.x, location.y - self.y
        return right * right + up * up

    def is_adjacent_to(self, location: Location) -> bool:
        return -1 <= location.x - self.x <= 1 and -1 <= location.y - self.y <= 1

    def __hash__(self) -> int:
        return 23763 + 89 * self.x + self.y

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Location) and self.x == other.x and self.y == other.y

    def __ne__(self, other: object) -> bool:
        return isinstance(other, Location) and (self.x != other.x or self.y != other.y)

    def __lt__(self, other: object) -> bool:
        return isinstance(other, Location) and (self.x, self.y) < (other.x, other.y)

    def __le__(self, other: object) -> bool:
        return isinstance(other, Location) and (self.x, self.y) <= (other.x, other.y)

    def __gt__(self, other: object) -> bool:
        return isinstance(other, Location) and (self.x, self.y) > (other.x, other.y)

    def __ge__(self, other: object) -> bool:
        return isinstance(other, Location) and (self.x, self.y) >= (other.x, other.y)

    def __repr__(self) -> str:
        return f"({self.x}, {self.y})"


class Team(Enum):
    GOOBS = 0
    VOIDSEERS = 1

    def opponent(self) -> Team:
        return Team(1 - self.value)


class AgentType(Enum):
    MEDIC = 1
    ENGINEER = 2
    COMMANDER = 3

    @property
    def energy_multiplier(self) -> float:
        return (self.value + 1) / 4

    @property
    def action_cooldown(self) -> int:
        return 10


class CellType(Enum):
    NORMAL_CELL = 0
    CHARGING_CELL = 1
    KILLER_CELL = 2
    SPAWN_CELL = 3

    def __repr__(self) -> str:
        return self.name[: -len("_CELL")].title()

    __str__ = __repr__


class Rubble:
    def __init__(
        self, rubble_id: int = -1, energy_required: int = 1, agents_required: int = 1
    ) -> None:
        self.id = rubble_id
        self.energy_required = energy_required
        self.agents_required = agents_required

    def __repr__(self) -> str:
        figures = f"NUM_TO_RM {self.agents_required} , RM_ENG {self.energy_required}"
        return f"RUBBLE ( ID {self.id} , {figures} )"


class Survivor:
    def __init__(self, survivor_id: int = -1, health: int = 1) -> None:
        self.id = survivor_id
        self.health = health

    def is_alive(self) -> bool:
        return self.health > 0

    def __repr__(self) -> str:
        return f"SURVIVOR ( ID {self.id} , HP {self.health} )"


class CellInfo:
    def __init__(
        self,
        layers: list[Rubble | Survivor],
        cell_type: CellType,
        location: Location,
        move_cost: int,
        agents: list[int],
    ) -> None:
        self.layers = layers
        self.type = cell_type
        self.location = location
        self.move_cost = move_cost
        self.agents = agents

    @property
    def top_layer(self) -> Rubble | Survivor | None:
        return self.layers[0] if self.layers else None

    def is_killer_cell(self) -> bool:
        return self.type is _KILLER

    def __repr__(self) -> str:
        rows = {
            "X": self.location.x,
            "Y": self.location.y,
            "Move Cost": self.move_cost,
            "Num Agents": len(self.agents),
            "Agent IDs": self.agents,
            "Top Layer": self.top_layer,
        }
        lines = ",\n".join(f"  {name}: {value}" for name, value in rows.items())
        return f"{self.type.name} (\n{lines}\n)"


# A search asks this of every cell, and a member of an enum is slow to look up.
_KILLER = CellType.KILLER_CELL


class Message:
    def __init__(self, message: object, round_num: int, sender_id: int) -> None:
        self.message = message
        self.round_num = round_num
        self.sender_id = sender_id

    def __repr__(self) -> str:
        return f'Msg from Agent#{self.sender_id} at round {self.round_num}: "{self.message}"'
