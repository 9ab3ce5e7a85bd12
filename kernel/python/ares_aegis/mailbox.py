"""One agent's messages, under the ids that AEGIS gives."""

from __future__ import annotations

from . import payload
from .link import quoted
from .nouns import AgentError, Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    Told = dict[str, Any]

ROUNDS_KEPT = 5


class Mailbox:
    def __init__(self, own_id: int, briefing: Told, aliases: dict[int, int]) -> None:
        """`aliases` are by the kernel's ids, in the order in which AEGIS lets its agents think."""
        self._own_id = own_id
        self._team: list[int] = briefing["team"]
        self._most_bytes: int = briefing["rules"]["communication.max_bytes"]
        self._aliases = aliases
        self._order = {agent: place for place, agent in enumerate(aliases)}
        self._living = {alias: agent for agent, alias in aliases.items()}
        self._deliveries: dict[int, list[Message]] = {}
        self._outgoing: list[str] = []
        self._bytes = 0

    def begin_round(self, turn: Told) -> None:
        for fact in turn.get("facts", ()):
            if fact["type"] == "gone":
                self._living.pop(self._aliases[fact["id"]], None)
        # In AEGIS a broadcast stays within its team.
        mail = [it for it in turn["mail"] if it["to"] or it["from"] in self._team]
        mail.sort(key=lambda it: self._order[it["from"]])
        now = turn["round"]
        new = [
            Message(payload.read(it["payload"]), now - 1, self._aliases[it["from"]]) for it in mail
        ]
        kept = {round: old for round, old in self._deliveries.items() if round > now - ROUNDS_KEPT}
        self._deliveries = {now: new, **kept}

    def read(self, round: int) -> list[Message]:
        if round == -1:
            return [message for delivery in self._deliveries.values() for message in delivery]
        return self._deliveries.get(round, [])[:]

    def send(self, message: object, aliases: Iterable[int] | None) -> None:
        text = payload.write(message)
        named = list(aliases or (self._aliases[agent] for agent in self._team))
        to: list[int] = []
        for alias in named:
            agent = self._living.get(alias)
            if agent is None and aliases:
                self._post(text, to)
                raise KeyError(alias)
            if agent in to:
                # The kernel delivers one copy, however often a message names an agent.
                self._post(text, to)
                to = []
            if agent is not None and agent != self._own_id:
                to.append(agent)
        self._post(text, to)

    def _post(self, text: str, to: list[int]) -> None:
        if not to:
            return
        self._bytes += len(text.encode())
        if self._bytes > self._most_bytes:
            raise AgentError(f"communication.max_bytes allows {self._most_bytes} bytes in a turn")
        self._outgoing.append(f'{{"to":{to},"payload":{quoted(text)}}}')

    def take_outgoing(self) -> str:
        """As a JSON list."""
        outgoing, self._outgoing, self._bytes = self._outgoing, [], 0
        return "[" + ",".join(outgoing) + "]"
