"""A team's own agents, played inside a test."""

import os
import random
import re
import shutil
import subprocess
import sys
import tarfile
import textwrap
import threading
import traceback

import pytest
from conftest import REPOSITORY

import ares_gym
from ares_gym.testing import AgentEnded, AgentStuck, draw, play, rubble, survivor

STARTER = REPOSITORY / "student-template/python"
PAIR = draw("1 a 2", a=[rubble(agents=2), survivor()])

# Uses all that the kernel may drop or replace, and all the ways to be random.
RESTLESS = """
import os, random
import numpy
import ares
random.seed(os.environ["ARES_SEED"] + os.environ.get("ARES_ROLE", ""))
numpy.random.seed(int(os.environ["ARES_SEED"]))
game = ares.connect()
for turn in game.turns():
    heard = sum(len(mail.payload) for mail in turn.mail) + (turn.cpu_left_ms > 0)
    for _ in range(game.random.randrange(4)):
        random.choice([
            lambda: game.move(list(ares.Direction)[(numpy.random.randint(9) + heard) % 9]),
            lambda: game.observe((random.randrange(-1, 9), 2)),
            lambda: game.send(random.randbytes(random.randrange(40))),
            lambda: game.send(str(game.map[turn.at]), [random.randrange(1, 9)]),
            lambda: game.draw.point("here", turn.at),
            game.dig, game.save, game.sleep,
        ])()
"""


@pytest.fixture
def team(tmp_path):
    """Writes a team with this `agent.py`, and with any other files by their paths."""

    def write(agent, files=None):
        folder = tmp_path / "team"
        for name, text in {"agent.py": agent, **(files or {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(textwrap.dedent(text))
        shutil.copy(STARTER / "ares.py", folder)
        return folder

    return write


def each_turn(body):
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"import ares\ngame = ares.connect()\nfor turn in game.turns():\n{body}\n"


def own_frames(error):
    frames = traceback.extract_tb(error.__traceback__)
    return [(it.name, it.line) for it in frames if it.filename.endswith("team/agent.py")]


def notes(log):
    """The different notes in a log. The kernel folds repeats into one line, and a test does not."""
    return set(re.findall(r"^\[ares, round \d+\] (\D.*)", log, re.MULTILINE))


def run_pytest(folder, *flags, typed=""):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *flags]
    without_plugins = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # They slow its start.
    return subprocess.run(
        command, cwd=folder, env=without_plugins, input=typed, capture_output=True, text=True
    )


@pytest.mark.filterwarnings("ignore:village")
@pytest.mark.parametrize(
    ("world", "rules", "changes"),
    [
        ("village", "ares-2002", {"communication.max_bytes": 30}),
        ("fire-ring", "teamwork", {"energy.initial": 12}),
        ("village", "firestorm", {}),
        ("village", "dungeon", {}),
        ("village", "robocup", {"roles.ambulances": 1, "roles.brigades": 1, "roles.police": 1}),
    ],
)
def test_the_digest_and_logs_are_those_of_ares_run(team, run_ares, tmp_path, world, rules, changes):
    folder = team(RESTLESS)
    flags = [f"--set={key}={value}" for key, value in changes.items()]
    flags += ["--rules", rules, "--rounds", 25, "--seed", 7, "--environment", sys.prefix]
    real = run_ares("run", world, "--team", folder, "--logs", "logs", *flags)
    game = play(folder, world, rules=rules, set=changes, rounds=25, seed=7)
    assert all(agent["status"] != "failed" for agent in real["teams"][0]["agents"])
    assert game.digest == real["digest"]
    for id, agent in game.agents.items():
        assert notes(agent.log) == notes((tmp_path / f"logs/{id}.log").read_text())


def test_a_drawn_world_plays_the_same_from_a_file(run_ares, tmp_path):
    (tmp_path / "drawn.toml").write_text(PAIR.text)
    real = run_ares("run", "drawn.toml", "--team", STARTER, "--agents", PAIR.agents)
    game = play(STARTER, PAIR, replay=tmp_path / "game.ares")
    assert (game.digest, game.points) == (real["digest"], 1)
    assert run_ares("verify", "game.ares")["digest"] == game.digest


def test_the_rules_are_those_of_the_course(run_ares, tmp_path, monkeypatch):
    course = tmp_path / "course"
    shutil.copytree(STARTER, course / "my-team")
    (course / "world_rules.toml").write_text("version = 1\n[energy]\ninitial = 77")
    (course / "worlds").mkdir()
    (course / "worlds/pair.toml").write_text(PAIR.text)
    assert play(course / "my-team", PAIR).agents[1].energies[0] == 77
    assert play(course / "my-team", PAIR, rules="ares-2002").agents[1].energies[0] == 300
    real = run_ares("run", "course/worlds/pair.toml", "--team", STARTER)
    assert play(STARTER, course / "worlds/pair.toml").digest == real["digest"]
    monkeypatch.chdir(course)
    assert ares_gym.VectorEnv(1).state_space.shape[:2] == (1, 3)


def test_an_agent_reads_its_teams_files_and_writes_in_a_copy(team):
    body = "with open('table', 'r+') as file:\n    print(file.read())\n    file.write('!')"
    folder = team(each_turn(body), {"table": "old"})
    for _ in range(2):
        game = play(folder, PAIR, rounds=2)
        assert [agent.log for agent in game.agents.values()] == ["old\nold!\n"] * 2
    assert (folder / "table").read_text() == "old"


def test_under_roles_the_drawn_agents_are_ambulances(team):
    game = play(team(each_turn("print(game.role)")), PAIR, rules="robocup", rounds=1)
    assert [agent.log for agent in game.agents.values()] == ["ambulance\n"] * 2


def test_the_seed_is_the_worlds_own_unless_given():
    world = "seed = 5\n" + PAIR.text
    assert play(STARTER, world, rounds=1).outcome["seed"] == 5
    assert play(STARTER, world, rounds=1, seed=6).outcome["seed"] == 6


def test_a_team_of_the_first_release_plays(run_ares, tmp_path):
    with tarfile.open(REPOSITORY / "grader/src/copies/released/0.1.0.tar.gz") as release:
        for name in ("agent.py", "ares.py", "agent.toml"):
            text = release.extractfile(f"student-template/python/{name}").read()
            (tmp_path / name).write_bytes(text)
    real = run_ares("run", "village", "--team", tmp_path, "--rounds", 30)
    assert play(tmp_path, "village", rounds=30).digest == real["digest"]


def test_the_result_tells_what_each_agent_did(team):
    folder = team(
        each_turn("""
            print("round", turn.round, end="")
            if turn.round == 1:
                game.send(b"\\xff" if game.id == 1 else "hello", [1] if game.id == 2 else None)
            elif turn.round == 2:
                game.move(ares.Direction.EAST)
            elif turn.round == 3:
                game.observe((0, 3))
            else:
                game.save()
        """)
    )
    game = play(folder, draw("1 a 2 F", a=survivor()))
    first, second = game.agents.values()
    assert (game.points, game.saved, game.rounds, game.ending) == (1, 1, 4, "nobody_left")
    assert first.actions == [None, "move east", "observe 0 3", "save"]
    assert first.places == [(0, 0), (0, 0), (0, 1), (0, 1), (0, 1)]
    assert first.energies == [300, 299, 297, 295, 293]
    assert (first.at, first.energy, first.alive) == ((0, 1), 293, True)
    assert first.log == "round 1\nround 2\nround 3\nround 4\n"
    assert (second.alive, second.places) == (False, [(0, 2), (0, 2), (0, 3)])
    assert "fire" in second.death
    sent = [(it.round, it.sender, it.to, it.payload) for it in game.messages]
    assert sent == [(1, 1, (), b"\xff"), (1, 2, (1,), b"hello")]


def test_what_the_rules_drop_is_in_the_log(team):
    folder = team(each_turn("game.send('too long')"))
    game = play(folder, PAIR, rounds=1, set={"communication.max_bytes": 3})
    assert game.messages == []
    assert "[ares, round 1] a message was dropped" in game.agents[2].log


def test_agents_share_no_globals_with_each_other_or_the_test(team, monkeypatch):
    body = """
        import logging, pickle, helper, ares as again
        from parts import deep
        logging.basicConfig(format="%(message)s", force=game.id == turn.round == 1)
        for shared in (helper.seen, deep.seen, again.__dict__.setdefault("seen", [])):
            shared.append(game.id)
        Own = globals().setdefault("Own", type("Own", (), {}))
        assert type(pickle.loads(pickle.dumps(Own()))) is Own
        logging.warning(helper.seen + deep.seen + again.seen)
    """
    folder = team(each_turn(body), {"helper.py": "seen = []", "parts/deep.py": "seen = []"})
    monkeypatch.setitem(sys.modules, "helper", "the test's own")
    monkeypatch.setattr("logging.root.handlers", [])

    def process():
        variables = {key: value for key, value in os.environ.items() if "PYTEST" not in key}
        modules = [sys.modules.get(name) for name in ("helper", "ares", "parts", "__main__")]
        return os.getcwd(), variables, sys.path[:], sys.argv, sys.stdout, random.getstate(), modules

    before = process()
    for _ in range(2):
        game = play(folder, PAIR, rounds=2)
        assert [agent.log for agent in game.agents.values()] == [
            f"{[id] * 3}\n{[id] * 6}\n" for id in (1, 2)
        ]
    assert process() == before


@pytest.mark.filterwarnings("ignore:world")
def test_agent_toml_says_what_each_role_runs(team):
    report = "import sys\nprint(__file__.split('/')[-1], *sys.argv[1:])\n" + each_turn("pass")
    manifest = 'run = "python3 -u agent.py \'a b\'"\r\nroles.police = ["python", "-m", "src.cop"]'
    folder = team(report, {"src/cop.py": report, "agent.toml": "\ufeff" + manifest})
    roles = {"roles.ambulances": 1, "roles.brigades": 0, "roles.police": 1, "roles.centres": 0}
    game = play(folder, PAIR, rules="robocup", set=roles, rounds=1)
    assert [agent.log for agent in game.agents.values()] == ["agent.py a b\n", "cop.py\n"]


def test_an_exception_arrives_with_the_agents_own_frames(team, tmp_path):
    think = "def think(turn):\n    return 1 / (3 - turn.round * (game.id - 1))\n"
    with pytest.raises(ZeroDivisionError) as raised:
        play(team(think + each_turn("think(turn)")), PAIR, replay=tmp_path / "crash.ares")
    assert [name for name, _ in own_frames(raised.value)] == ["<module>", "think"]
    assert raised.value.__notes__ == ["in agent 2, round 3"]
    assert (tmp_path / "crash.ares").stat().st_size > 0
    assert not [it for it in threading.enumerate() if it.name.startswith("agent")]


@pytest.mark.parametrize(
    ("source", "error", "saying"),
    [
        ("def broken(:", SyntaxError, "agent.py, line 1"),
        ("import no_such_module", ModuleNotFoundError, "no_such_module"),
        ("import ares", AgentEnded, r"agent 1 ended before it called ares.connect\(\)"),
        (each_turn("break"), AgentEnded, "agent 1 ended before the game was over"),
        (each_turn("raise SystemExit(3)"), AgentEnded, r"called exit\(3\)"),
        (each_turn("game.refill()"), ValueError, "ARES refused"),
        (each_turn("pass") + "{}['after the game']", KeyError, "after the game"),
    ],
)
def test_a_broken_agent_fails_the_test(team, source, error, saying):
    with pytest.raises(error, match=saying):
        play(team(source), PAIR, rounds=2)


@pytest.mark.parametrize(
    "stuck", ["while True: print('again')", "__import__('threading').Event().wait(60)"]
)
def test_an_endless_turn_ends_the_test_at_the_agents_line(team, stuck):
    with pytest.raises(AgentStuck, match="agent 1 did not end its turn") as raised:
        play(team(f"def think():\n    {stuck}\nthink()"), PAIR, timeout=1)
    assert own_frames(raised.value)[-1] == ("think", stuck)


@pytest.mark.parametrize("flags", [[], ["-s"]])
def test_a_breakpoint_stops_in_the_agent_for_as_long_as_it_takes(team, flags):
    test = """
        from ares_gym.testing import *
        def test_it():
            assert play(".", draw("1 a", a=survivor()), rounds=3, timeout=2).rounds == 3
    """
    agent = each_turn("if turn.round == 2:\n    breakpoint()\ngame.sleep()")
    typed = "__import__('time').sleep(2.5)\np 1000 + turn.round\ncontinue\n"
    ran = run_pytest(team(agent, {"test_it.py": test}), *flags, typed=typed)
    assert "(Pdb) 1002" in ran.stdout and "1 passed" in ran.stdout, ran.stdout


def test_pytest_opens_its_debugger_in_the_frame_that_raised(team):
    test = "from ares_gym.testing import *\ndef test_it(): play('.', 'village')"
    folder = team(each_turn("secret = 6 * 7\n[][0]"), {"test_it.py": test})
    ran = run_pytest(folder, "--pdb", typed="p secret\nquit\n")
    assert "(Pdb) 42" in ran.stdout and "in agent 1, round 1" in ran.stdout, ran.stdout
    assert "ares_gym" not in ran.stdout.partition("traceback")[2]


@pytest.mark.parametrize("rules", [None, "teamwork", "path", "hidden-path", "firestorm", "dungeon"])
def test_the_tests_that_come_with_a_starter_pass(run_ares, tmp_path, rules):
    if rules:
        (tmp_path / "world_rules.toml").write_text(f'version = 1\nextends = "{rules}"')
    run_ares("new", "my-team")
    ran = run_pytest(tmp_path, "my-team")
    assert ran.returncode == 0 and "2 passed" in ran.stdout, ran.stdout


@pytest.mark.parametrize(
    ("picture", "stacks", "saying"),
    [
        ("", {}, "empty"),
        ("1 .\n.", {}, "row 1 has 1 cells, but row 0 has 2"),
        ("1..F", {}, "put spaces between the cells"),
        ("1 1", {}, "agent 1 is drawn twice"),
        ("1 3", {}, r"the picture has \[1, 3\]"),
        ("1 a", {}, "the stack a has no layers"),
        ("1 .", {"a": survivor()}, "the picture has no stack a"),
        ("1 ?", {}, r"\?"),
    ],
)
def test_a_wrong_picture_is_refused_with_its_cause(picture, stacks, saying):
    with pytest.raises(ValueError, match=saying):
        play(STARTER, draw(picture, **stacks))


def test_a_team_that_is_no_python_program_is_refused(team, tmp_path):
    with pytest.raises(FileNotFoundError, match="there is no team at"):
        play(tmp_path / "missing", PAIR)
    with pytest.raises(ValueError, match="runs `sh run.sh`"):
        play(team("", {"agent.toml": 'run = "sh run.sh"'}), PAIR)


def test_the_manuals_test_passes():
    page = (REPOSITORY / "docs/testing.md").read_text(encoding="utf-8")
    names = {"__file__": STARTER / "test_manual.py"}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    names["test_it_digs_out_a_survivor_behind_a_fire"]()
