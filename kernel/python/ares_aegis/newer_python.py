"""Hands an agent over to a newer Python, for syntax that AEGIS has and this `python3` lacks."""

from __future__ import annotations

import os
import subprocess
import sys

VERSIONS = ("3.13", "3.12", "3.14")


def hand_over() -> None:
    """Returns only if there is none."""
    for version in VERSIONS:
        # Under pyenv, a program of this name starts only a version that is selected.
        variables = {**os.environ, "PYENV_VERSION": version}
        for python in ([f"python{version}"], ["py", f"-{version}"]):
            if _works(python, variables):
                command = [*python, "-m", "ares_aegis", *sys.argv[1:]]
                os._exit(subprocess.call(command, env=variables))


def _works(python: list[str], variables: dict[str, str]) -> bool:
    try:
        done = subprocess.run([*python, "-V"], env=variables, input=b"", capture_output=True)
    except OSError:
        return False
    return done.returncode == 0
