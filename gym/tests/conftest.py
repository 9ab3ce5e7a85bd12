import json
import os
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def ares_program():
    """`ARES_PROGRAM`, or what `cargo build` made."""
    program = Path(os.environ.get("ARES_PROGRAM") or REPOSITORY / "target/debug/ares").resolve()
    assert program.is_file(), f"there is no {program}; run `cargo build`, or set ARES_PROGRAM"
    return program


@pytest.fixture
def run_ares(ares_program, tmp_path):
    """Runs a command in the test's folder, and returns its JSON."""

    def run(*words):
        command = [ares_program, *map(str, words), "--json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run
