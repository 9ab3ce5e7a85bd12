"""The turn loop of a test's game."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .._native import LineGame
from .._options import checked_seed, games
from ._agent import Agent
from ._drawing import World
from ._program import find_program
from ._result import Result, summarise

ROLES = ("roles.ambulances", "roles.brigades", "roles.police", "roles.centres")


def play(
    team: str | os.PathLike[str],
    world: World | str | os.PathLike[str],
    *,
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, bool | int | str] | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    replay: str | os.PathLike[str] | None = None,
    timeout: float | None = 10,
) -> Result:
    """Plays one game of a Python team in this process, as `ares run` would play it.

    An exception in an agent is raised here, with the agent's own traceback.

    Args:
        team: The team's folder, or its agent's script.
        world: A world from `draw`, a world file, or the name of a shipped world.
        rules: A rules file or a preset. Without it, they are the course's, as for `ares run`.
        set: Changes to the rules, such as `{"energy.initial": 20}`.
        rounds: The round limit.
        seed: The game's seed. Without it, the seed is the world's own, or 1.
        replay: A file for the replay. It is written even if an agent raises an exception.
        timeout: The seconds after which a turn raises `AgentStuck`, or None for no limit.
            Time in a debugger does not count.
    """
    __tracebackhide__ = True
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be above 0 seconds, or None, but is {timeout}")
    changes = dict(set or {})
    if rounds is not None:
        changes["game.rounds"] = rounds
    if isinstance(world, World):
        if changes.keys().isdisjoint(ROLES):
            # Under roles, these numbers make the team. Under other rules they change nothing.
            changes = dict(zip(ROLES, (world.agents, 0, 0, 0), strict=True)) | changes
        changes.setdefault("game.agents", world.agents)
        world = world.text
    path = Path(team).resolve()
    name = path.stem if path.is_file() else path.name
    game = LineGame(games(world, rules, changes, path), checked_seed(seed), name)

    with ExitStack() as stack:
        agents = []
        for id in range(1, game.agents + 1):
            scratch = stack.enter_context(TemporaryDirectory(prefix="ares-agent-"))
            agent = Agent(game, id, find_program(path, game.role(id)), Path(scratch), timeout)
            stack.callback(agent.close)
            agents.append(agent)
        if replay is not None:
            stack.callback(lambda: Path(replay).write_bytes(game.replay()))
        played = _play_rounds(game, agents)
    logs = {agent.id: agent.log.text for agent in agents}
    return summarise(json.loads(game.outcome()), played, logs)


def _play_rounds(game: LineGame, agents: list[Agent]) -> list[dict[str, Any]]:
    """Returns the lines of the replay, from round 0 on."""
    __tracebackhide__ = True
    rounds = [json.loads(game.round_zero())]
    playing = agents
    while playing:
        for agent in playing:
            agent.take_turn(len(rounds))
        rounds.append(json.loads(game.play([agent.log.take_round() for agent in agents])))
        for agent in playing:
            agent.log_notes()
            if not game.has_turn(agent.id):
                agent.leave()
        playing = [agent for agent in playing if game.has_turn(agent.id)]
    return rounds
