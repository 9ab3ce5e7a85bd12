"""Compares the speed of both environments with lbforaging's, in one run on one core.

    pip install ./gym lbforaging
    python gym/benchmark.py

Actions are random and drawn beforehand, without masks. Resets are part of the time. An agent that
has died makes no agent-steps.
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import gymnasium
import numpy as np

import ares_gym

PEER = "lbforaging:Foraging-15x15-4p-3f-v3"
RUNS = 9

# Plays for a fraction of a second, and returns its steps and its agent-steps.
Run = Callable[[], tuple[int, int]]


class Speed(NamedTuple):
    steps: float
    agent_steps: float


def lbforaging(random: np.random.Generator) -> Run:
    # Without Gymnasium's wrappers, which would only slow it down.
    env = gymnasium.make(PEER, disable_env_checker=True).unwrapped
    env.reset(seed=1)
    actions = [tuple(row) for row in random.integers(6, size=(2000, 4)).tolist()]

    def run() -> tuple[int, int]:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions), 4 * len(actions)

    return run


def parallel_env(random: np.random.Generator) -> Run:
    env = ares_gym.parallel_env("village")
    env.reset(seed=1)
    rows = random.integers(len(env.action_names), size=(30_000, len(env.agents))).tolist()
    actions = [dict(zip(env.possible_agents, row, strict=True)) for row in rows]

    def run() -> tuple[int, int]:
        agent_steps = 0
        for action in actions:
            agent_steps += len(env.agents)
            env.step(action)
            if not env.agents:
                env.reset()
        return len(actions), agent_steps

    return run


def vector_env(random: np.random.Generator, games: int) -> Run:
    envs = ares_gym.VectorEnv(games, "village", threads=1, copy=False)
    alive = envs.reset(seed=1)[1]["alive"]
    actions = random.integers(
        len(envs.action_names), size=(100_000 // games, games, envs.num_agents)
    )

    def run() -> tuple[int, int]:
        agent_steps = 0
        for action in actions:
            agent_steps += int(np.count_nonzero(alive))
            envs.step(action)
        return games * len(actions), agent_steps

    return run


def main() -> None:
    random = np.random.default_rng(1)
    runs = {
        "lbforaging": lbforaging(random),
        "parallel_env": parallel_env(random),
        **{f"VectorEnv({games})": vector_env(random, games) for games in (16, 64, 256)},
    }
    clocks = {"CPU": time.process_time, "wall": time.perf_counter}
    speeds: dict[tuple[str, str], list[Speed]] = {}
    # The runs alternate, so that a change in the machine's load hits all alike.
    for _ in range(RUNS):
        for name, run in runs.items():
            starts = {clock: now() for clock, now in clocks.items()}
            steps, agent_steps = run()
            for clock, now in clocks.items():
                seconds = now() - starts[clock]
                speed = Speed(steps / seconds, agent_steps / seconds)
                speeds.setdefault((clock, name), []).append(speed)

    for clock in clocks:
        print(f"{f'for each {clock} second':<22}{'steps':>19}{'agent-steps':>21}")
        peer = median(speeds[clock, "lbforaging"])
        for name in runs:
            own = median(speeds[clock, name])
            print(
                f"  {name:<20}{own.steps:>10,.0f} {own.steps / peer.steps:>7.1f}x"
                f"{own.agent_steps:>12,.0f} {own.agent_steps / peer.agent_steps:>7.1f}x"
            )


def median(speeds: list[Speed]) -> Speed:
    return Speed(*map(statistics.median, zip(*speeds, strict=True)))


if __name__ == "__main__":
    main()
