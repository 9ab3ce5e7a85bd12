"""The functions of AEGIS, for one agent.

An action takes effect at once in AEGIS, and here only as the round ends. So the agent's own place
and energy are worked out here, for the rest of its turn.
"""

from __future__ import annotations

import sys

from .board import Board
from .link import Link
from .mailbox import Mailbox
from .nouns import (
    AgentError,
    AgentType,
    CellInfo,
    CellType,
    Direction,
    Location,
    Message,
    Rubble,
    Survivor,
    Team,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Told = dict[str, Any]

_WORDS = {
    (0, 1): "north",
    (1, 1): "north_east",
    (1, 0): "east",
    (1, -1): "south_east",
    (0, -1): "south",
    (-1, -1): "south_west",
    (-1, 0): "west",
    (-1, 1): "north_west",
    (0, 0): "stay_put",
}


class Agent:
    """But for `begin_turn` and `end_turn`, its public methods are the functions of AEGIS."""

    def __init__(self, link: Link, welcome: Told) -> None:
        briefing = welcome["briefing"]
        entrants = {it["id"]: it for it in briefing["facts"] if it["type"] == "entrant"}
        aliases = {agent: entrant["alias"] for agent, entrant in entrants.items()}
        self._link = link
        self._rules: Told = briefing["rules"]
        self._board = Board(briefing, aliases)
        self._mailbox = Mailbox(welcome["id"], briefing, aliases)
        self._id: int = aliases[welcome["id"]]
        self._team = Team((entrants[welcome["id"]]["team"] - 1) % 2)
        self._is_alone = len(entrants) == 1
        self._round = 0
        self._index = self._board.index(welcome["at"])
        self._energy: int = welcome["energy"]
        self._is_energy_guessed = False
        self._action: str | None = None
        """As JSON, once the turn's action is used up."""
        self._unreported_errors = 0
        self._has_answered = False
        self._next_turn = link.hear("turn")

    def begin_turn(self) -> bool:
        """Says whether the game goes on."""
        turn = self._next_turn
        if turn is None:
            return False
        self._board.begin_round(turn)
        self._mailbox.begin_round(turn)
        self._round, self._index = turn["round"], self._board.index(turn["at"])
        self._energy = turn["energy"] - self._unreported_errors * self._rules["energy.error"]
        self._action, self._has_answered, self._is_energy_guessed = None, False, False
        return True

    def end_turn(self, has_error: bool) -> None:
        self._unreported_errors += has_error
        if not self._has_answered:
            self._answer()

    def _answer(self) -> None:
        error = ',"report_error":true' if self._unreported_errors else ""
        self._unreported_errors = max(0, self._unreported_errors - 1)
        messages = self._mailbox.take_outgoing()
        self._link.say(f'{{"action":{self._action or "null"},"messages":{messages}{error}}}')
        self._next_turn, self._has_answered = self._link.hear("turn"), True

    def _await_costs(self) -> None:
        """Learns the hidden costs that this turn's move reveals, by ending the turn early.

        An agent that is alone has no more to say after its move. Any other may still send mail.
        """
        if self._is_alone and not self._has_answered:
            self._answer()
            if self._next_turn is not None:
                self._board.learn_costs(self._next_turn)
                if self._is_energy_guessed:
                    self._energy = self._next_turn["energy"]

    def _act(self, action: str) -> None:
        self._check_action_is_left()
        self._action = action

    def _check_action_is_left(self) -> None:
        if self._action is not None:
            raise AgentError("this agent has already used its one action of this turn")

    def _gain(self, energy: int) -> None:
        self._energy = min(self._energy + energy, self._rules["energy.max"])

    def _index_of(self, place: Location | None) -> int:
        if place is None:
            raise AgentError("the location is None")
        x, y, board = place.x, place.y, self._board
        if not (0 <= x < board.width and 0 <= y < board.height):
            raise AgentError(f"{place} is not on the map")
        return x + y * board.width

    def _top_layer(self) -> Rubble | Survivor | None:
        return next(iter(self._board.stack(self._index)), None)

    def move(self, direction: Direction | None) -> None:
        if direction is None:
            raise AgentError("the direction is None")
        self._check_action_is_left()
        to = self.get_location().add(direction)
        if not self._board.contains(to):
            raise AgentError(f"a move from {self.get_location()} to {to} would leave the map")
        self._act(f'{{"type":"move","direction":"{_WORDS[direction.dx, direction.dy]}"}}')
        self._index = self._index_of(to)
        self._board.reveal_around(to)
        if direction is not Direction.CENTER:
            cost = self._board.costs[self._index]
            self._is_energy_guessed = cost is None
            self._gain(-1 if cost is None else -cost)

    def dig(self) -> None:
        self._act('{"type":"dig"}')
        top = self._top_layer()
        if isinstance(top, Rubble) and self._energy >= top.energy_required:
            self._gain(-top.energy_required)

    def save(self) -> None:
        self._act('{"type":"save"}')
        if isinstance(self._top_layer(), Survivor):
            self._gain(-self._rules["energy.rescue"])

    def recharge(self) -> None:
        self._act('{"type":"sleep"}')
        if self._board.types[self._index] is CellType.CHARGING_CELL:
            self._gain(self._rules["energy.charge"])

    def drone_scan(self, loc: Location | None) -> None:
        self._check_action_is_left()
        if not self._rules["survey.scan_rounds"]:
            raise AgentError("scans are off; ALLOW_DRONE_SCAN in config.yaml turns them on")
        self._action = "null"  # A scan that is refused for its location still uses the action.
        y, x = divmod(int(self._index_of(loc)), self._board.width)
        self._action = f'{{"type":"scan","at":[{self._board.height - 1 - y},{x}]}}'
        self._gain(-self._rules["survey.scan_cost"])

    def get_cell_info_at(self, loc: Location | None) -> CellInfo:
        index, board = self._index_of(loc), self._board
        if self._action is not None and board.awaits_cost(index):
            self._await_costs()
        return board.cell(index, board.places[self._index])

    def get_energy_level(self) -> int:
        if self._is_energy_guessed:
            self._await_costs()
        return self._energy

    def get_round_number(self) -> int:
        return self._round

    def get_id(self) -> int:
        return self._id

    def get_team(self) -> Team:
        return self._team

    def get_type(self) -> AgentType:
        return AgentType.COMMANDER

    def get_location(self) -> Location:
        return self._board.places[self._index]

    def get_lumens(self) -> int:
        return 100 + 5 * self._round

    def on_map(self, loc: Location) -> bool:
        board = self._board
        return 0 <= loc.x < board.width and 0 <= loc.y < board.height

    def get_survs(self) -> list[Location]:
        return self._board.with_survivors()

    def get_spawns(self) -> list[Location]:
        return self._board.of_type(CellType.SPAWN_CELL)

    def get_charging_cells(self) -> list[Location]:
        return self._board.of_type(CellType.CHARGING_CELL)

    def send_message(self, message: object, dest_ids: list[int] | None) -> None:
        self._mailbox.send(message, dest_ids)

    def read_messages(self, round_num: int = -1) -> list[Message]:
        return self._mailbox.read(round_num)

    def log(self, *args: object) -> None:
        sys.stderr.write(" ".join(map(str, args)) + "\n")

    def spawn_agent(self, loc: Location, agent_type: AgentType) -> None:
        raise AgentError("ARES has no spawn_agent and no agent types; all agents start in round 1")

    def read_pending_predictions(self) -> None:
        raise AgentError("ARES has no predictions")

    def predict(self, surv_id: int, label: int) -> None:
        raise AgentError("ARES has no predictions")
