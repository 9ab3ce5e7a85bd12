import copy
import os
import signal
import sys
import threading

import numpy as np
import pytest
from scenes import FAMILIES, masked_choice

import ares_gym

MIXED = {"partners": {"agent_2": "greedy"}, "opponents": "market", "shaping": {"explore": 0.25}}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("options", [*FAMILIES.values(), MIXED], ids=[*FAMILIES, "mixed"])
def test_each_game_is_that_of_a_parallel_env(options, threads):
    options = options | {"set": options.get("set", {}) | {"game.rounds": 15}}
    batch = ares_gym.VectorEnv(4, threads=threads, **options)
    singles = [ares_gym.parallel_env(**options) for _ in range(4)]
    observations, infos = batch.reset(seed=10)
    expected = [env.reset(seed=10 + game)[0] for game, env in enumerate(singles)]
    random, endings = np.random.default_rng(1), 0
    for _ in range(40):
        assert np.array_equal(batch.state(), [env.state() for env in singles])
        for game, env in enumerate(singles):
            for index, agent in enumerate(batch.possible_agents):
                assert infos["alive"][game, index] == (agent in env.agents)
                if agent not in env.agents:
                    assert not observations["observation"][game, index].any()
                    continue
                for key, values in expected[game][agent].items():
                    assert np.array_equal(observations[key][game, index], values)

        # Without the masks, agents die early.
        actions = random.integers(len(batch.action_names), size=infos["alive"].shape)
        observations, rewards, terminations, truncations, infos = batch.step(actions)
        assert not truncations.any()
        for game, env in enumerate(singles):
            step = env.step(dict(zip(batch.possible_agents, actions[game], strict=True)))
            for index, agent in enumerate(batch.possible_agents):
                assert rewards[game, index] == step[1].get(agent, 0)
                assert terminations[game, index] == step[2].get(agent, False)
                if step[4].get(agent):
                    assert infos["score"][game, index] == step[4][agent]["score"]
            assert infos["ended"][game] == (not env.agents)
            endings += not env.agents
            expected[game] = step[0] if env.agents else env.reset()[0]
    assert endings >= 8


def test_what_a_step_returned_stays_as_it_was():
    batch = ares_gym.VectorEnv(2)
    batch.reset(seed=1)
    kept = batch.step(np.zeros((2, 5), int))
    before = copy.deepcopy(kept)
    for _ in range(200):
        batch.step(np.ones((2, 5), int))
    np.testing.assert_equal(kept, before)


def test_without_copies_each_step_fills_the_same_arrays():
    batch = ares_gym.VectorEnv(2, copy=False)
    first, _ = batch.reset(seed=1)
    second, *_ = batch.step(masked_choice(np.random.default_rng(1), first["action_mask"]))
    assert first["observation"] is second["observation"]


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda it: it.astype(np.uint8),
        lambda it: it.astype(">i8"),
    ],
)
def test_actions_may_be_any_array_of_whole_numbers(convert):
    actions, results = np.arange(10).reshape(2, 5), []
    for given in (actions, convert(actions)):
        batch = ares_gym.VectorEnv(2)
        batch.reset(seed=1)
        results.append(batch.step(given)[0]["observation"])
    assert np.array_equal(*results)


def test_another_thread_runs_during_a_step():
    batch = ares_gym.VectorEnv(200, threads=1)
    batch.reset(seed=1)
    actions, go, has_run = np.full((200, 5), 8), threading.Event(), []
    other = threading.Thread(target=lambda: has_run.append(go.wait()))
    other.start()
    # With so long an interval, this thread loses the GIL only where it gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(batch.step(actions) and has_run for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_go_on_stepping():
    batch = ares_gym.VectorEnv(4, threads=2)
    batch.reset(seed=1)
    if (child := os.fork()) == 0:
        signal.alarm(120)
        status = 1
        try:
            batch.step(np.full((4, 5), 8))
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
