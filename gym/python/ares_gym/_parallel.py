"""One game, as a PettingZoo parallel environment."""

from __future__ import annotations

import pathlib
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._base import BaseEnv, Observation
from ._notebook import ReplayPage
from ._options import Changes, Path, World, checked_seed, fresh_seed


class ParallelEnv(BaseEnv, pettingzoo.ParallelEnv[str, Observation, SupportsIndex]):
    """One game of ARES. docs/gym.md has the options, the observations and the actions."""

    metadata = {"name": "ares_v0", "render_modes": ["rgb_array"], "render_fps": 8}

    def __init__(
        self,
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
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f'render_mode is {render_mode!r}; choose "rgb_array" or None')
        setup = self._set_up(world, rules, set, radius, words, teams, partners, opponents, shaping)
        self.render_mode = render_mode
        self.agents = []
        names = self.possible_agents
        self.observation_spaces = {name: self._new_observation_space() for name in names}
        self.action_spaces = {name: self._new_action_space() for name in names}
        self._game = _native.Single(setup, fresh_seed())

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        """Start the game of this seed, or of the one that follows from the last."""
        observations = self._game.reset(checked_seed(seed))
        self.agents = list(observations)
        return observations, {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[
        dict[str, Observation],
        dict[str, float],
        dict[str, bool],
        dict[str, bool],
        dict[str, dict[str, Any]],
    ]:
        """Play one round, with an action for each of `agents`."""
        if not isinstance(actions, dict):
            if not isinstance(actions, Mapping):
                raise TypeError(f"actions is {actions!r}; give a dictionary by agent name")
            actions = dict(actions)
        results = self._game.step(actions)
        terminations = results[2]
        if True in terminations.values():
            self.agents = [agent for agent, has_ended in terminations.items() if not has_ended]
        return results

    def state(self) -> NDArray[np.float32]:
        """The whole world, with what no agent knows. `state_names` names its channels."""
        return self._game.state()

    def render(self) -> NDArray[np.uint8]:
        """A picture of the world, of shape (height, width, 3)."""
        if self.render_mode is None:
            raise RuntimeError('to render, make the environment with render_mode="rgb_array"')
        return self._game.picture()

    def save_replay(self, path: Path) -> None:
        """Write the episode that has just ended, for `ares view` and `ares verify`."""
        pathlib.Path(path).write_bytes(self._game.replay())

    def show(self) -> ReplayPage:
        """The episode so far, as a page that a notebook shows."""
        return ReplayPage(self._game.page())


parallel_env = ParallelEnv
