import re

import numpy as np
import pytest

import ares_gym
from ares_gym import Kind


def refusal(kind, words):
    return pytest.raises(kind, match=re.escape(words))


@pytest.mark.parametrize("make", [ares_gym.parallel_env, lambda **it: ares_gym.VectorEnv(2, **it)])
@pytest.mark.parametrize(
    "options, kind, words",
    [
        ({"world": "vilage"}, ValueError, "vilage: there is no such file; the shipped worlds are"),
        ({"world": 'version = 1\nmap = "?"\n'}, ValueError, "world:2: "),
        ({"world": []}, ValueError, "the list of worlds is empty"),
        ({"world": 3}, TypeError, "world is 3"),
        ({"world": Kind("city")}, ValueError, '"city" is no kind of world; choose from town'),
        ({"world": Kind("town", rows=0)}, ValueError, "the world is 0 x 16"),
        ({"world": Kind("district", rows=9)}, ValueError, "only a town takes a size"),
        ({"rules": "fire"}, ValueError, "fire: there is no such file"),
        ({"rules": {"game.agents": 2}}, TypeError, "any changes with set="),
        ({"set": {"game.agent": 2}}, ValueError, "game.agents"),
        ({"set": {"game.agents": 0}}, ValueError, "game.agents"),
        ({"set": ["game.agents=2"]}, TypeError, "give a dictionary"),
        ({"radius": 0}, ValueError, "radius is 0, and the limit is from 1 to 32"),
        ({"words": 1.5}, TypeError, "words is 1.5"),
        ({"teams": 300}, ValueError, "1500 agents are more than the limit"),
        ({"partners": {"agent_6": "greedy"}}, ValueError, "choose from agent_1 to agent_5"),
        ({"partners": {5: "greedy"}}, TypeError, "partners"),
        ({"partners": {f"agent_{n}": "idle" for n in range(1, 6)}}, ValueError, "no agent for you"),
        ({"opponents": ["gredy"]}, ValueError, '"gredy" is no built-in team; choose from'),
        ({"shaping": {"dig": 1}}, ValueError, 'shaping has no "dig"; choose from'),
        ({"shaping": {"death": float("nan")}}, ValueError, "no finite number"),
    ],
)
def test_a_bad_option_is_refused_by_name(make, options, kind, words):
    with refusal(kind, words):
        make(**options)


def test_a_world_that_the_team_cannot_finish_gives_a_warning():
    with pytest.warns(UserWarning, match="but a team has 2") as caught:
        ares_gym.parallel_env("village", set={"game.agents": 2})
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "change, kind, words",
    [
        (
            {"agent_5": 17},
            ValueError,
            "of agent_5 is 17, but an action is a whole number from 0 to 16",
        ),
        ({"agent_5": -1}, ValueError, "of agent_5 is -1"),
        ({"agent_5": 2**70}, ValueError, f"of agent_5 is {2**70}"),
        ({"agent_5": np.array([1, 2])}, ValueError, "of agent_5 is array([1, 2])"),
        ({"agent_5": 1.0}, TypeError, "of agent_5 is 1.0"),
        ({"agent_5": "dig"}, TypeError, "of agent_5 is 'dig'"),
        ({"agent_0": 1}, ValueError, "'agent_0' is not one of the agents"),
        ({}, ValueError, "of agent_5 is missing"),
    ],
)
def test_a_bad_action_leaves_the_game_as_it_was(change, kind, words):
    env = ares_gym.parallel_env()
    env.reset(seed=1)
    before = env.state()
    with refusal(kind, words):
        env.step(dict.fromkeys(env.agents[:4], 1) | change)
    assert np.array_equal(env.state(), before)


@pytest.mark.parametrize(
    "actions, kind, words",
    [
        (np.zeros((5, 2), int), ValueError, "the shape (5, 2), but (games, agents) is (2, 5)"),
        (np.zeros((2, 5)), TypeError, "actions has the type float64"),
        ([[1] * 5, [1, 1, 1, 17, 1]], ValueError, "actions[1, 3] is 17"),
        (np.full((2, 5), -1), ValueError, "actions[0, 0] is -1"),
    ],
)
def test_bad_actions_leave_every_game_as_it_was(actions, kind, words):
    batch = ares_gym.VectorEnv(2)
    batch.reset(seed=1)
    before = batch.state()
    with refusal(kind, words):
        batch.step(actions)
    assert np.array_equal(batch.state(), before)


def test_calls_out_of_order_say_what_to_do(tmp_path):
    env, batch = ares_gym.parallel_env(set={"game.rounds": 1}), ares_gym.VectorEnv(1)
    for call in (
        lambda: env.step({}),
        env.state,
        env.show,
        lambda: batch.step([[0] * 5]),
        batch.state,
    ):
        with refusal(RuntimeError, "call reset() first"):
            call()
    with refusal(ValueError, "the seed is -1"):
        env.reset(seed=-1)
    env.reset(seed=np.int64(1))
    with refusal(RuntimeError, "the episode is not over"):
        env.save_replay(tmp_path / "episode.ares")
    with refusal(RuntimeError, 'render_mode="rgb_array"'):
        env.render()
    env.step(dict.fromkeys(env.agents, 8))
    with refusal(RuntimeError, "the episode is over"):
        env.step({})
    with pytest.raises(FileNotFoundError):
        env.save_replay(tmp_path / "no/episode.ares")
