"""Many games that step in one call."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._base import BaseEnv, Observation
from ._options import Changes, Path, World, checked_seed, fresh_seed, whole_number

_INT64 = np.dtype(np.int64)


class Buffers(NamedTuple):
    """The arrays that each call fills."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    rewards: NDArray[np.float32]
    terminations: NDArray[np.bool_]
    alive: NDArray[np.bool_]
    ended: NDArray[np.bool_]
    score: NDArray[np.int64]

    def observations(self) -> Observation:
        return {"observation": self.observation, "action_mask": self.action_mask}

    def infos(self) -> dict[str, NDArray[Any]]:
        return {"alive": self.alive, "ended": self.ended, "score": self.score}


class VectorEnv(BaseEnv):
    """`num_envs` games of ARES, each of which starts again as it ends. See docs/gym.md.

    The arrays' first axes are (games, agents). With `copy=False`, which is faster, every call
    returns the same arrays, filled again.
    """

    def __init__(
        self,
        num_envs: int,
        world: World | None = None,
        rules: Path | None = None,
        *,
        set: Changes | None = None,
        radius: int = 3,
        words: int = 2,
        teams: int = 1,
        partners: Mapping[str, str] | None = None,
        opponents: str | Sequence[str] = (),
        shaping: Mapping[str, float] | None = None,
        threads: int | None = None,
        copy: bool = True,
    ) -> None:
        self._copies = copy
        self.num_envs = whole_number("num_envs", num_envs, 1, 2**20)
        threads = _cores() if threads is None else whole_number("threads", threads, 1, 1024)
        setup = self._set_up(world, rules, set, radius, words, teams, partners, opponents, shaping)
        self.num_agents = len(self.possible_agents)
        self.single_observation_space = self._new_observation_space()
        self.single_action_space = self._new_action_space()
        self._shape = shape = (self.num_envs, self.num_agents)
        self._buffers = Buffers(
            observation=np.zeros((*shape, len(self.observation_names)), np.float32),
            action_mask=np.zeros((*shape, len(self.action_names)), np.int8),
            rewards=np.zeros(shape, np.float32),
            terminations=np.zeros(shape, np.bool_),
            alive=np.zeros(shape, np.bool_),
            ended=np.zeros(self.num_envs, np.bool_),
            score=np.zeros(shape, np.int64),
        )
        self._truncations = np.zeros(shape, np.bool_)
        self._games = _native.Batch(setup, self.num_envs, min(threads, self.num_envs), fresh_seed())

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, NDArray[Any]]]:
        """Start every game again. With a seed, game `i` takes that seed plus `i`."""
        self._games.reset(checked_seed(seed), self._buffers)
        filled = self._filled()
        return filled.observations(), filled.infos()

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        Observation,
        NDArray[np.float32],
        NDArray[np.bool_],
        NDArray[np.bool_],
        dict[str, NDArray[Any]],
    ]:
        """Play one round of every game. `actions` has the shape (games, agents)."""
        array = np.asarray(actions)
        if array.shape != self._shape:
            raise ValueError(
                f"actions has the shape {array.shape}, but (games, agents) is {self._shape}"
            )
        if array.dtype is not _INT64 or not array.flags.aligned:
            if array.dtype.kind not in "iu":
                raise TypeError(
                    f"actions has the type {array.dtype}, but actions are whole numbers"
                )
            array = array.astype(np.int64)
        self._games.step(array, self._buffers)
        filled = self._filled()
        truncations = self._truncations.copy() if self._copies else self._truncations
        return (
            filled.observations(),
            filled.rewards,
            filled.terminations,
            truncations,
            filled.infos(),
        )

    def _filled(self) -> Buffers:
        if not self._copies:
            return self._buffers
        return Buffers._make(array.copy() for array in self._buffers)

    def state(self) -> NDArray[np.float32]:
        """The whole world of each game, as a new array. `state_names` names its channels."""
        return self._games.state()

    def close(self) -> None:
        """Does nothing. It is here because libraries call it."""


def _cores() -> int:
    """Those that this process may use, which on a cluster are fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
