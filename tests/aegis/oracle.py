"""Compares ARES with AEGIS: `oracle.py ARES AEGIS [WORLDS]`, which `.ci/aegis` runs.

The agents log their place, their energy and all that they are told, in each round. Those lines, the
scores and the last round must be the same.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from worlds import world

ROUNDS = 40
# Agents in a team, the teams, and the settings that are on.
SETUPS = [
    (4, ["probe"], {"ALLOW_DRONE_SCAN": True}),
    (3, ["probe", "probe"], {"ALLOW_DRONE_SCAN": True}),
    (3, ["probe", "careless"], {"ALLOW_DRONE_SCAN": True, "SURV_HEALTH_DECAY_RATE": 2}),
    (3, ["probe"], {"HIDDEN_MOVE_COSTS": True, "SURV_HEALTH_DECAY_RATE": 5}),
    (1, ["scout"], {"HIDDEN_MOVE_COSTS": True}),
    (2, ["careless", "thoughtless"], {}),
]


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout + done.stderr if "launch" in command else done.stdout


def lines_of(log):
    """By id and round, and in the order of each turn."""
    found = re.findall(r"<<(\d+) (\d+) (.*)>>", log)
    return sorted(found, key=lambda line: (int(line[1]), line[0]))


def in_aegis(aegis, folder, worlds, teams):
    named = [word for pair in zip(["--agent", "--agent2"], teams) for word in pair]
    log = run(
        folder, aegis, "launch", "--debug", "--rounds", str(ROUNDS), *named, "--world", *worlds
    )
    for game in log.split("AEGIS START")[1:]:
        play, end = game.split("AEGIS END")
        scores = [int(score) for score in re.findall(r"(?:GOOBS|VOIDSEERS) +(\d+)", end)]
        yield [*lines_of(play), scores, int(re.search(r"round (\d+)", end)[1])]


def in_ares(ares, folder, name, teams):
    named = [word for team in teams for word in ["--team", f"agents/{team}"]]
    options = ["--rules", "config/config.yaml", "--rounds", str(ROUNDS), "--logs", name, "--json"]
    options += ["--replay", "game.ares"]
    result = json.loads(run(folder, ares, "run", f"worlds/{name}.world", *named, *options))
    run(folder, ares, "verify", "game.ares")
    log = "".join(file.read_text() for file in (folder / name).iterdir())
    return [*lines_of(log), [team["score"] for team in result["teams"]], result["rounds"]]


def compare(ares, aegis, folder, seeds, agents, teams, features):
    """Returns the number of lines that agree, or ends the program at the first that does not."""
    shutil.copytree(Path(__file__).with_name("agents"), folder / "agents")
    features = {**features, "DEFAULT_AGENT_AMOUNT": agents}
    for name in "config", "worlds":
        (folder / name).mkdir()
    settings = "".join(f"  {key}: {json.dumps(value)}\n" for key, value in features.items())
    (folder / "config/config.yaml").write_text("features:\n" + settings)
    names = [f"seed{seed}" for seed in seeds]
    for seed, name in zip(seeds, names):
        (folder / f"worlds/{name}.world").write_bytes(world(seed, agents))

    games = list(in_aegis(aegis, folder, names, teams))
    assert len(games) == len(names)
    for name, theirs in zip(names, games):
        assert len(theirs) >= agents + 2, f"the agents logged nothing on {name}"
        for ours, wanted in zip_longest(in_ares(ares, folder, name, teams), theirs):
            if ours != wanted:
                sys.exit(f"{teams} on {name} with {features}\n ARES: {ours}\nAEGIS: {wanted}")
    return sum(map(len, games))


def main(ares, aegis, worlds="8"):
    ares, aegis, count = str(Path(ares).absolute()), str(Path(aegis).absolute()), int(worlds)
    for index, setup in enumerate(SETUPS):
        with tempfile.TemporaryDirectory() as folder:
            seeds = range(index * 1000, index * 1000 + count)
            lines = compare(ares, aegis, Path(folder), seeds, *setup)
        print(f"{count} games and {lines} lines agree: {setup}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
