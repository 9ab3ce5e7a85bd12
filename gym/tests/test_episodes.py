import html
import re

import numpy as np
import pytest
from pytest import approx
from scenes import FAMILIES, Scene, play_out, replay_lines, rubble, survivor, world

import ares_gym
from ares_gym import Kind

MIXED = {"partners": {"agent_2": "greedy", "agent_3": "market"}, "opponents": ["greedy"]}


def first_state(env, seed):
    env.reset(seed=seed)
    return env.state().tobytes()


@pytest.mark.parametrize("options", [*FAMILIES.values(), MIXED], ids=[*FAMILIES, "mixed"])
def test_a_saved_episode_verifies_and_has_the_score_of_the_rewards(options, run_ares, tmp_path):
    env = ares_gym.parallel_env(**options)
    steps = list(play_out(env, seed=5))
    *rounds, last = replay_lines(env, tmp_path / "episode.ares")[1:]
    run_ares("verify", "episode.ares")
    assert len(rounds) >= len(steps)
    assert any(turn.get("messages") for round in rounds for turn in round["turns"])
    agent, info = next(iter(steps[-1][4].items()))
    assert sum(step[1][agent] for step in steps) == info["score"]
    assert info["score"] == last["result"]["teams"][0]["score"]


def test_a_game_has_the_digest_of_ares_run(run_ares, tmp_path):
    run_ares("world", "new", "town.toml", "--seed", 7)
    (tmp_path / "sleepers").mkdir()
    (tmp_path / "sleepers/agent.toml").write_text('run = "sh agent.sh"\n')
    (tmp_path / "sleepers/agent.sh").write_text(
        """echo '{"connect":{}}'
        while read -r line; do
            case $line in '{"type":"turn"'*) echo '{"action":{"type":"sleep"}}';; esac
        done"""
    )
    teams = ["--team", "./sleepers", "--team", "builtin:market"]
    expected = run_ares("run", "town.toml", "--seed", 7, "--set", "game.rounds=30", *teams)

    env = ares_gym.parallel_env("town", set={"game.rounds": 30}, opponents=["market"])
    env.reset(seed=7)
    while env.agents:
        env.step(dict.fromkeys(env.agents, env.action_names.index("sleep")))
    assert (
        replay_lines(env, tmp_path / "episode.ares")[-1]["result"]["digest"] == expected["digest"]
    )


def test_partners_play_on_after_the_last_learner_dies():
    text = world("F . . . . .", [(0, 1), (0, 1)], {(0, 5): [survivor()]})
    scene = Scene(text, agents=2, partners={"agent_2": "greedy"})
    assert scene.env.possible_agents == ["agent_1"]
    assert scene.play("west") == [1]
    assert scene.infos == {"agent_1": {"score": 1}} and not scene.env.agents


def test_each_team_is_rewarded_for_its_own_points():
    scene = Scene(world(".", stacks={(0, 0): [survivor()]}), teams=2, set={"score.alive": 3})
    assert scene.play("sleep", "save") == [0, 3]


def test_shaping_adds_to_each_agents_reward_and_not_to_the_score():
    text = world("X . . .", [(0, 1), (0, 1)], {(0, 2): [rubble(1), survivor()]})
    weights = {"rubble": 10, "rescue": 100, "approach": 0.5, "message": -2, "death": -1000}
    scene = Scene(text, agents=2, shaping=weights)
    assert scene.play("east", "say 1") == [0.5, -2]
    assert scene.play("dig", "dig") == [10, 0]
    assert scene.play("east", "sleep") == [-0.5, 0]
    assert scene.play("west", "sleep") == [0.5, 0]
    assert scene.play("save", "west") == [101, -999]
    assert scene.infos["agent_2"] == {"score": 1}
    scene = Scene(world(". . . ."), shaping={"explore": 0.1})
    assert scene.play("stay") + scene.play("east") + scene.play("west") == approx([0.2, 0.1, 0])


@pytest.mark.parametrize("kind", ["town", "district", Kind("weak-group"), Kind("town", rows=6)])
def test_a_kind_is_generated_afresh_at_each_reset(kind):
    env, twin = (ares_gym.parallel_env(kind) for _ in range(2))
    states = [first_state(env, seed) for seed in (1, None, None, None)]
    assert len(set(states)) == 4
    assert states == [first_state(twin, seed) for seed in (1, None, None, None)]


def test_environments_without_a_seed_play_different_games():
    assert len({first_state(ares_gym.parallel_env("town"), None) for _ in range(3)}) == 3


def test_a_list_gives_each_of_its_worlds():
    env = ares_gym.parallel_env(["village", "weak-group", world(". .", [(0, 0)] * 5)])
    states = {first_state(env, seed) for seed in range(30)}
    assert len(states) == 3


def test_a_course_is_played_from_its_files(tmp_path):
    (tmp_path / "worlds").mkdir()
    (tmp_path / "worlds/a.toml").write_text(world(". ."))
    (tmp_path / "worlds/b.toml").write_text("\ufeff" + world("./."), "utf-8", newline="\r\n")
    (tmp_path / "world_rules.toml").write_text("version = 1\ngame.agents = 1\ngame.rounds = 3\n")
    env = ares_gym.parallel_env(tmp_path / "worlds", tmp_path / "world_rules.toml")
    assert env.possible_agents == ["agent_1"] and env.state_space.shape[:2] == (2, 2)
    assert len({first_state(env, seed) for seed in range(20)}) == 2


def test_the_picture_follows_the_agent():
    scene = Scene(world(". . ."), render_mode="rgb_array")
    before = scene.env.render()
    scene.play("east")
    after = scene.env.render()
    assert before.shape == (32, 96, 3) and before.dtype == np.uint8
    assert np.array_equal(before[:, :32], after[:, 32:64])
    assert not np.array_equal(before[:, :32], after[:, :32])


def test_a_notebook_gets_the_page_of_ares_view(run_ares, tmp_path):
    env = ares_gym.parallel_env("village")
    env.reset(seed=1)
    env.step(dict.fromkeys(env.agents, 8))
    assert 'data-until="1"' in env.show().html

    list(play_out(env, seed=1))
    env.save_replay(tmp_path / "episode.ares")
    run_ares("view", "episode.ares", "--html", "episode.html")
    shown = html.unescape(re.search('srcdoc="([^"]*)"', env.show()._repr_html_())[1])
    # The index holds the date.
    rounds = re.compile(r'data-until="\d+">[^<]*')
    assert rounds.findall(shown) == rounds.findall((tmp_path / "episode.html").read_text()) != []
