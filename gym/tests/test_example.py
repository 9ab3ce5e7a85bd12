"""The example's whole path, with very few updates: train, export, and grade in the sandbox."""

import importlib.util
import json
import re
import subprocess
import sys

import numpy as np
from conftest import REPOSITORY

EXAMPLE = REPOSITORY / "gym/examples/lift_together.py"


def test_it_learns_and_its_team_plays_a_tournament(run_ares, tmp_path):
    command = [sys.executable, EXAMPLE, "class/learner", "--updates", "12"]
    trained = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.search(r"[\d.]+ ± [\d.]+ people saved", trained.stdout), trained.stderr
    with np.load(tmp_path / "class/learner/policy.npz") as policy:
        names, bias = policy["action_names"].tolist(), policy["bias_2"]
    # All biases start at 0. Saving is the first thing that pays.
    assert bias[names.index("save + say 1")] > max(bias[names.index("sleep")], 0)

    run_ares("world", "new", "unseen.toml", "--family=district", "--rules=teamwork", "--seed=1")
    flags = ["--worlds", "unseen.toml", "--rules", "teamwork", "--seeds", 1, "--sandbox", "auto"]
    run_ares("tournament", "class", *flags, "--environment", sys.prefix, "--out", "results")
    [team] = json.loads((tmp_path / "results/standings.json").read_text())["teams"]
    assert team["score"] > 0 and not team["held"] and team["games"] == 1


def test_the_exported_network_takes_observations_unscaled():
    spec = importlib.util.spec_from_file_location("example", EXAMPLE)
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    random = np.random.default_rng(1)
    network = [(random.normal(size=(n, 4)), random.normal(size=n)) for n in (4, 2)]
    scale, seen = example.Scale(random.normal(size=4), random.random(4) + 0.1), random.random(4)
    trained = example.forward(network, (seen - scale.mean) / scale.spread)
    assert np.allclose(example.forward(example.with_scale(network, scale), seen), trained, 1e-4)
