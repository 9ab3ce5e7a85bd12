"""What a test asserts on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Message:
    """Mail that an agent sent. Mail that the rules dropped as it was sent is in the log instead."""

    round: int
    sender: int
    to: tuple[int, ...]
    """Empty for a broadcast."""
    payload: bytes

    @property
    def text(self) -> str:
        """The payload, read as UTF-8."""
        return self.payload.decode(errors="replace")


@dataclass(frozen=True)
class AgentResult:
    """One agent's game."""

    id: int
    at: tuple[int, int]
    """Its last place, as (row, col)."""
    energy: int
    """Its energy at the end."""
    death: str | None
    """What it died of, or None."""
    places: list[tuple[int, int]] = field(repr=False)
    """Its start place, and then its place after each round that it played."""
    energies: list[int] = field(repr=False)
    """Its energy at the start, and then after each round that it played."""
    actions: list[str | None] = field(repr=False)
    """Each turn's action, such as "move east", "dig" or "observe 2 5", or None without one."""
    log: str = field(repr=False)
    """What it printed, and the notes of ARES on what was dropped or refused."""

    @property
    def alive(self) -> bool:
        return self.death is None


@dataclass(frozen=True)
class Result:
    """A whole game."""

    points: int
    saved: int
    """People who were taken out alive."""
    rounds: int
    ending: str
    """Why it ended: "round_limit", "nobody_left" or "no_agents"."""
    digest: str = field(repr=False)
    """`ares run` gives the same for the same world, rules, seed and team."""
    agents: dict[int, AgentResult] = field(repr=False)
    """By id, which counts from 1."""
    messages: list[Message] = field(repr=False)
    """By round, and then by sender."""
    outcome: dict[str, Any] = field(repr=False)
    """All that `ares run --json` would print about the game."""


def summarise(
    outcome: dict[str, Any], rounds: Sequence[dict[str, Any]], logs: Mapping[int, str]
) -> Result:
    """`rounds` are the lines of the game's replay, from round 0 on."""
    [team] = outcome["teams"]
    messages = [
        Message(played["round"], sender, tuple(message["to"]), _payload(message["payload"]))
        for played in rounds[1:]
        for sender, turn in enumerate(played["turns"], 1)
        for message in turn.get("messages", ())
    ]
    return Result(
        points=team["score"],
        saved=team["saved_alive"],
        rounds=outcome["rounds"],
        ending=outcome["ending"],
        digest=outcome["digest"],
        agents={agent["id"]: _agent(agent, rounds, logs[agent["id"]]) for agent in team["agents"]},
        messages=messages,
        outcome=outcome,
    )


def _agent(outcome: dict[str, Any], rounds: Sequence[dict[str, Any]], log: str) -> AgentResult:
    index = outcome["id"] - 1
    lived = rounds[: outcome.get("round", len(rounds)) + 1]
    states = [played["agents"][index] for played in lived]
    places = [(row, col) for (row, col), _ in states]
    return AgentResult(
        id=outcome["id"],
        at=places[-1],
        energy=outcome["energy"],
        death=outcome.get("reason"),
        places=places,
        energies=[energy for _, energy in states],
        actions=[_action(played["turns"][index].get("action")) for played in lived[1:]],
        log=log,
    )


def _action(action: dict[str, Any] | None) -> str | None:
    if action is None:
        return None
    values = (value for key, value in action.items() if key not in ("type", "at"))
    return " ".join(map(str, [action["type"], *action.get("at", ()), *values]))


def _payload(payload: str | dict[str, str]) -> bytes:
    return payload.encode() if isinstance(payload, str) else bytes.fromhex(payload["hex"])
