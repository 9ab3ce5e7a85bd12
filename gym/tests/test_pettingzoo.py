import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec
from scenes import FAMILIES, play_out

import ares_gym

MIXED = {"teams": 2, "partners": {"agent_2": "greedy"}, "opponents": ["market"]}
each_family = pytest.mark.parametrize(
    "options", [*FAMILIES.values(), MIXED], ids=[*FAMILIES, "mixed"]
)


@each_family
@pytest.mark.filterwarnings("error:::pettingzoo")  # The test reports some faults only as warnings.
def test_the_api_test_passes(options):
    parallel_api_test(ares_gym.parallel_env(**options), num_cycles=1000)


@each_family
def test_the_seed_test_passes(options):
    parallel_seed_test(lambda: ares_gym.parallel_env(**options))


@each_family
def test_observations_and_states_lie_in_their_spaces(options):
    env = ares_gym.parallel_env(**options)
    for observations, *_ in play_out(env, seed=3):
        assert all(env.observation_space(name).contains(it) for name, it in observations.items())
        assert all(it["action_mask"].any() for it in observations.values())
        assert env.state_space.contains(env.state())
    for names in (env.observation_names, env.action_names, env.state_names):
        assert len(set(names)) == len(names)


def test_the_turn_based_wrapper_plays_an_episode():
    env = parallel_to_aec(ares_gym.parallel_env("village"))
    env.reset(seed=1)
    turns = 0
    for agent in env.agent_iter():
        observation, _, terminated, _, _ = env.last()
        env.step(None if terminated else env.action_space(agent).sample(observation["action_mask"]))
        turns += 1
    assert turns > 100 and not env.agents


def test_a_step_leaves_earlier_observations_as_they_were():
    env = ares_gym.parallel_env()
    first = env.reset(seed=1)[0]["agent_1"]["observation"]
    copy = first.copy()
    second = env.step(dict.fromkeys(env.agents, 8))[0]["agent_1"]["observation"]
    assert np.array_equal(first, copy) and not np.array_equal(first, second)
