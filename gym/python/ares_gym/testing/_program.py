"""Finds the Python program that a team's agents run."""

from __future__ import annotations

import re
import runpy
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_NOT_COPIED = {".git", "__pycache__", ".pytest_cache", "node_modules", "target"}


@dataclass(frozen=True)
class Program:
    folder: Path
    """The team's folder, from which its code is run, so that a debugger shows the real files."""
    main: Path | str
    """A script, or a module as `python3 -m` takes it."""
    arguments: tuple[str, ...] = ()
    is_lone_script: bool = False

    @property
    def import_folder(self) -> Path:
        """What Python puts first on the program's `sys.path`."""
        return self.main.parent if isinstance(self.main, Path) else self.folder

    def copy_to(self, scratch: Path) -> None:
        """Fills the folder in which an agent starts, so that what it writes there goes with it."""

        def is_left_out(path: Path) -> bool:
            if self.is_lone_script:
                return path.suffix != ".py"
            return path.name in _NOT_COPIED or (path / "pyvenv.cfg").exists() or path == scratch

        shutil.copytree(
            self.folder,
            scratch,
            ignore=lambda folder, names: [it for it in names if is_left_out(Path(folder, it))],
            ignore_dangling_symlinks=True,
            dirs_exist_ok=True,
        )

    def run(self) -> None:
        if isinstance(self.main, Path):
            runpy.run_path(str(self.main), run_name="__main__")
        else:
            runpy.run_module(self.main, run_name="__main__", alter_sys=True)


def find_program(team: Path, role: str | None) -> Program:
    """`team` is a folder or a script, with its full path."""
    if not team.exists():
        raise FileNotFoundError(f"there is no team at {team}")
    if team.is_file():
        if team.suffix.lower() != ".py":
            raise ValueError(f"{team} is no Python script; give a team's folder or its script")
        return Program(team.parent, team, is_lone_script=True)
    if command := _command(team / "agent.toml", role):
        return _read_command(team, command)
    for name in ("run.py", "agent.py", "main.py"):
        if (team / name).is_file():
            return Program(team, team / name)
    raise FileNotFoundError(f"{team} has no agent.py; give the path of the agent's script")


def _command(manifest: Path, role: str | None) -> list[str]:
    if not manifest.is_file():
        return []
    try:
        settings = tomllib.loads(manifest.read_text(encoding="utf-8-sig"))
        command = settings.get("roles", {}).get(role, settings.get("run", []))
        return shlex.split(command) if isinstance(command, str) else [*map(str, command)]
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"cannot read {manifest}: {error}") from None


def _read_command(team: Path, command: list[str]) -> Program:
    words = command[1:] if command[0] == "exec" else command
    if words and re.fullmatch(r"py|python[\d.]*", Path(words[0]).name):
        words = words[1:]
        while words[:1] in (["-u"], ["-B"]):
            words = words[1:]
    if words[:1] == ["-m"] and words[1:]:
        return Program(team, words[1], tuple(words[2:]))
    if words and words[0].endswith(".py"):
        script = (team / words[0]).resolve()
        if not script.is_file():
            raise FileNotFoundError(f"agent.toml starts {script}, which does not exist")
        return Program(team, script, tuple(words[1:]))
    raise ValueError(
        f"{team / 'agent.toml'} runs `{shlex.join(command)}`, but a test can only play a command "
        "such as `python3 agent.py`; give the path of the agent's script instead of the folder"
    )
