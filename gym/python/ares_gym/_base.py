"""What both environments share: their options, spaces and names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._options import Changes, Path, World, check_mapping, games, whole_number

Observation: TypeAlias = dict[str, NDArray[Any]]


class BaseEnv:
    def _set_up(
        self,
        world: World | None,
        rules: Path | None,
        set: Changes | None,
        radius: int,
        words: int,
        teams: int,
        partners: Mapping[str, str] | None,
        opponents: str | Sequence[str],
        shaping: Mapping[str, float] | None,
    ) -> _native.Setup:
        check_mapping("partners", partners, '{"agent_5": "greedy"}')
        check_mapping("shaping", shaping, '{"rubble": 0.1}')
        self.radius = whole_number("radius", radius, 1, 32)
        self.words = whole_number("words", words, 0, 64)
        setup = _native.Setup(
            games(world, rules, set),
            self.radius,
            self.words,
            whole_number("teams", teams, 1, 1024),
            dict(partners or {}),
            [opponents] if isinstance(opponents, str) else list(opponents),
            dict(shaping or {}),
        )
        self.possible_agents = setup.agents
        self.action_names = setup.action_names
        self.observation_names = setup.observation_names
        self.window_shape = setup.window_shape
        self.state_names = setup.state_names
        self.state_space = spaces.Box(0, 1, setup.state_shape, np.float32)
        return setup

    def _new_observation_space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            observation=spaces.Box(-1, 1, (len(self.observation_names),), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
        )

    def _new_action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(self.action_names))
