"""An exported team sees what it was trained on, and plays as it did in training."""

import base64
import json
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from scenes import replay_lines

import ares_gym
from ares_gym.testing import draw, play, rubble, survivor

FIXTURES = Path(__file__).parent / "fixtures"
SMALL_TOWN = ares_gym.Kind("town", rows=7, cols=8, survivors=12)
STREET = draw(
    """
    12a a  . # F
    R   34 . B a
    a   56 B Y b
    7   .  # . b
    """,
    a=[rubble(), survivor(1000), survivor(1000)],
    b=[survivor(1000)],
)
FEW_ROLES = {"roles.ambulances": 2, "roles.brigades": 2, "roles.police": 2, "roles.centres": 1}
# Each has some numbers and acts that its episodes must reach, or the comparison would prove little.
GAMES = {
    "classic": (
        dict(world=SMALL_TOWN, rules="ares-2002"),
        ["enough", "word_2", "people", "dig", "save", "observe lead_3"],
    ),
    "hidden costs, alone": (
        dict(world=SMALL_TOWN, rules="ares-2014", set={"game.agents": 1}, radius=1),
        ["charging", "sleep"],
    ),
    "district": (dict(world="district", rules="teamwork", words=1), ["word_1", "dig"]),
    "rivals": (dict(world=SMALL_TOWN, rules="aegis", opponents="greedy", words=0), ["rivals"]),
    "survey": (dict(world=SMALL_TOWN, rules="aegis-game"), ["people", "dig", "save"]),
    "fire": (
        dict(world=SMALL_TOWN, rules="firestorm", radius=4),
        ["water", "refused", "blaze", "doused", "extinguish", "refill"],
    ),
    "fire at random": (
        dict(
            world=SMALL_TOWN,
            rules="firestorm",
            set={"fire.spread": "random", "fire.chance_percent": 30, "fire.fuel": 5},
        ),
        ["smoke", "ashes"],
    ),
    "roles": (
        dict(world=STREET.text, rules="robocup", set=FEW_ROLES),
        ["loaded", "life", "blockade", "wall", "clear", "dig", "unload", "radio 2"],
    ),
    "dungeon": (
        dict(world=ares_gym.Kind("town", rows=16, cols=16), rules="dungeon", radius=2),
        ["arms", "hunter", "door", "trap", "key", "attack"],
    ),
}

# The exported agent, with a policy that plays given actions and prints what it was shown.
RECORDER = """
import base64, json, os, zlib
import agent, ares, policy

def connect(connect=ares.connect):
    global chosen
    game = connect()
    chosen = iter(json.load(open("chosen.json"))[f"agent_{game.id}"])
    return game

def choose(self, observation, mask, dice):
    print("shown", base64.b64encode(zlib.compress(observation.tobytes() + mask.tobytes())).decode())
    return next(chosen)

ares.connect, policy.Policy.choose = connect, choose
agent.main()
"""


def network(env, seed=0, hidden=16):
    random = np.random.default_rng(seed)
    shapes = [(hidden, len(env.observation_names)), (len(env.action_names), hidden)]
    return [(random.normal(size=shape), random.normal(size=shape[0])) for shape in shapes]


def lively_action(env, seen, random, goal):
    """Does any work that it can, or heads for `goal`. Now and then it ignores the mask."""
    values = dict(zip(env.observation_names, seen["observation"], strict=True))
    down, right = (round(values[f"{goal}.{axis}"]) for axis in ("down", "right"))
    way = "_".join(filter(None, [["", "south", "north"][down], ["", "east", "west"][right]]))
    acts = [name.split()[0] for name in env.action_names]
    work = ("dig", "save", "refill", "load", "clear", "attack", "extinguish")
    weights = np.array([30 if act in work or act == way else 1 for act in acts])
    weights = weights * seen["action_mask"] + 0.01
    return int(random.choice(len(weights), p=weights / weights.sum()))


def episode(env, seed):
    """Each agent's observations and actions."""
    random = np.random.default_rng(seed)
    places = [name.removesuffix(".down") for name in env.observation_names if ".down" in name]
    places = [place for place in places if not place.startswith("mate")]
    observations, _ = env.reset(seed=seed)
    shown, chosen = ({agent: [] for agent in env.agents} for _ in range(2))
    while env.agents:
        for agent in env.agents:
            goal = places[(int(agent[6:]) * 3 + seed + len(shown[agent]) // 15) % len(places)]
            shown[agent].append(observations[agent])
            chosen[agent].append(lively_action(env, observations[agent], random, goal))
        observations = env.step({agent: chosen[agent][-1] for agent in env.agents})[0]
    return shown, chosen


def flags_of(options):
    flags = [f"--set={key}={value}" for key, value in options["set"].items()]
    flags += ["--team", f"builtin:{options['opponents']}"] if "opponents" in options else []
    return [*flags, "--rules", options["rules"], "--environment", sys.prefix]


def assert_shown(env, log, expected):
    lines = [line.split()[1] for line in log.splitlines() if line.startswith("shown ")]
    names = np.array(env.observation_names)
    for round, (line, seen) in enumerate(zip(lines, expected, strict=True), 1):
        shown = zlib.decompress(base64.b64decode(line))
        bits = np.frombuffer(shown[: 4 * len(names)], np.uint32)
        assert [*names[bits != seen["observation"].view(np.uint32)]] == [], f"round {round}"
        assert shown[4 * len(names) :] == seen["action_mask"].tobytes(), f"round {round}"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", GAMES)
def test_observations_masks_and_commands_are_those_of_training(name, run_ares, tmp_path):
    options, to_reach = GAMES[name]
    options = options | {"set": {"game.rounds": 50} | options.get("set", {})}
    env, team = ares_gym.parallel_env(**options), tmp_path / "team"
    ares_gym.export_team(team, env, network(env))
    (team / "recorder.py").write_text(RECORDER)
    (team / "agent.toml").write_text('run = "python3 recorder.py"')
    reached = set()
    for seed in (1, 2):
        shown, chosen = episode(env, seed)
        header, *_, end = replay_lines(env, tmp_path / "episode.ares")
        (tmp_path / "world.toml").write_text(header["world"])
        (team / "chosen.json").write_text(json.dumps(chosen))
        flags = ["--team", team, "--seed", seed, "--logs", "logs", *flags_of(options)]
        real = run_ares("run", "world.toml", *flags)
        for agent, expected in shown.items():
            assert_shown(env, (tmp_path / f"logs/{agent[6:]}.log").read_text(), expected)
            for seen, action in zip(expected, chosen[agent], strict=True):
                names = (env.observation_names[it] for it in seen["observation"].nonzero()[0])
                reached |= {name.split(".")[-1] for name in names}
                if seen["action_mask"][action]:
                    act, *_, speech = env.action_names[action].split(" + ") * 2
                    reached |= {act, act.split()[0], speech}
        assert real["digest"] == end["result"]["digest"]
    assert set(to_reach) - reached == set()


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_the_team_chooses_as_its_network_does(activation, tmp_path):
    env = ares_gym.parallel_env("village", set={"game.rounds": 20})
    (inner, inner_bias), (outer, outer_bias) = layers = network(env)
    function = {"relu": lambda values: values.clip(0), "tanh": np.tanh}[activation]

    def best(seen):
        logits = outer @ function(inner @ seen["observation"] + inner_bias) + outer_bias
        return np.where(seen["action_mask"], logits, -np.inf).argmax()

    observations, _ = env.reset(seed=4)
    while env.agents:
        observations = env.step({agent: best(observations[agent]) for agent in env.agents})[0]
    trained = replay_lines(env, tmp_path / "episode.ares")[-1]["result"]
    ares_gym.export_team(tmp_path / "team", env, layers, activation=activation, sample=False)
    assert play(tmp_path / "team", "village", rounds=20, seed=4).digest == trained["digest"]


def test_actions_are_drawn_by_their_softmax_within_the_mask(tmp_path):
    options = dict(set={"game.agents": 1, "game.rounds": 500, "energy.upkeep": 0})
    world = draw("1a", a=[rubble(agents=2), survivor(1000)]).text
    with pytest.warns(UserWarning):
        env = ares_gym.parallel_env(world, **options)
    logits = {"sleep": np.log(3), "stay": 0, "north": 50}
    bias = [logits.get(name, -50) for name in env.action_names]
    ares_gym.export_team(tmp_path, env, [(np.zeros((len(bias), len(env.observation_names))), bias)])
    with pytest.warns(UserWarning):
        actions = play(tmp_path, world, **options).agents[1].actions
    assert set(actions) == {"sleep", "move stay_put"}
    assert actions.count("sleep") / len(actions) == pytest.approx(0.75, abs=0.06)


def test_it_is_metered_and_confined_and_one_seed_gives_one_digest(run_ares, tmp_path):
    env = ares_gym.VectorEnv(1, "village")
    ares_gym.export_team(tmp_path / "team", env, network(env, hidden=256))
    flags = ["--team", "team", "--rounds", 20, "--environment", sys.prefix]
    first, again, other = (run_ares("run", "village", *flags, "--seed", it) for it in (1, 1, 2))
    assert first["digest"] == again["digest"] != other["digest"]
    assert first["digest"] == play(tmp_path / "team", "village", rounds=20, seed=1).digest
    assert first["sandbox"] == run_ares("run", "--rounds", 1)["sandbox"]
    for agent in first["teams"][0]["agents"]:
        assert (agent["status"], agent["metered"], agent["overruns"]) == ("alive", True, 0)


def test_it_imports_only_numpy_so_a_course_with_numpy_takes_it(ares_program, tmp_path):
    env = ares_gym.parallel_env("village")
    ares_gym.export_team(tmp_path / "team", env, network(env))
    (tmp_path / "world_rules.toml").write_text("version = 1\ngame.rounds = 5\n")
    for packages, passes in [('["numpy"]', True), ("[]", False)]:
        listed = f'version = 1\nlanguages = ["python"]\npython_packages = {packages}\n'
        (tmp_path / "languages.toml").write_text(listed)
        command = [ares_program, "check", "team", "--environment", sys.prefix]
        checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (checked.returncode == 0) == passes, checked.stdout + checked.stderr
    assert "numpy" in checked.stdout


@pytest.mark.filterwarnings("ignore:.*needs 5 agents")
def test_other_rules_than_those_of_training_are_refused_by_name(tmp_path):
    env = ares_gym.parallel_env("village")
    ares_gym.export_team(tmp_path, env, network(env))
    with pytest.raises(ValueError, match="had the observation 'mate_4.near', this game has"):
        play(tmp_path, "village", set={"game.agents": 4})
    with pytest.raises(ValueError, match="had the action 'say 1', this game has 'north_west "):
        play(tmp_path, "village", set={"communication.cost": "free"})


def test_another_export_replaces_only_the_network(tmp_path):
    env = ares_gym.parallel_env("village")
    ares_gym.export_team(tmp_path, env, network(env))
    before = (tmp_path / "policy.npz").read_bytes()
    (tmp_path / "agent.py").write_text("# My own")
    with pytest.warns(UserWarning, match="agent.py differs .* and was kept"):
        ares_gym.export_team(tmp_path, env, network(env, seed=1))
    assert (tmp_path / "policy.npz").read_bytes() != before
    assert (tmp_path / "agent.py").read_text() == "# My own"
    (tmp_path / "policy.npz").unlink()
    with pytest.raises(FileExistsError, match="holds other files"):
        ares_gym.export_team(tmp_path, env, network(env))


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (lambda layers: [], "empty"),
        (lambda layers: layers[:1], "the last layer has 16 outputs, but there are 17 actions"),
        (lambda layers: [(weight.T, bias) for weight, bias in layers], "layer 0 .* transpose it"),
        (lambda layers: [(weight, bias[1:]) for weight, bias in layers], "the bias of layer 0"),
        (lambda layers: [(weight * np.nan, bias) for weight, bias in layers], "layer 0 holds NaN"),
    ],
)
def test_a_wrong_network_is_refused_before_anything_is_written(spoil, saying, tmp_path):
    env = ares_gym.parallel_env("village")
    with pytest.raises(ValueError, match=saying):
        ares_gym.export_team(tmp_path / "team", env, spoil(network(env)))
    assert not (tmp_path / "team").exists()


def test_a_policy_of_version_1_keeps_its_meaning(tmp_path):
    """The fixture is never edited. If this fails, trained policies see or do something new."""
    env = ares_gym.parallel_env("village")
    ares_gym.export_team(tmp_path, env, network(env))
    shutil.copy(FIXTURES / "policy-v1.npz", tmp_path / "policy.npz")
    digest = "2aa332719eab4078f7075a8ac2d27595f45c7fcc39853928fb4c450d845828dc"
    assert play(tmp_path, "village", rounds=30).digest == digest
