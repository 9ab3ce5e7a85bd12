"""Prints which of a course's packages are missing, and which others a team imports.

The arguments are the packages in one word, and then perhaps a team's folder and its command.
"""

from __future__ import annotations

import ast
import json
import os
import pkgutil
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

MODULE_ENDINGS = (".py", ".pyc", ".so")
# A larger source is data, and parsing it could take all the memory of the grader's machine.
MOST_BYTES = 1 << 20


def standard_modules() -> set[str]:
    # Python lists them itself from 3.10 on.
    folders = [folder for folder in sys.path if not folder.endswith("-packages")]
    found = getattr(sys, "stdlib_module_names", None)
    found = found or [module.name for module in pkgutil.iter_modules(folders)]
    return {*found, *sys.builtin_module_names, "__main__"}


def look_up(packages: list[str]) -> tuple[list[str], set[str]]:
    """The packages that are missing, and the modules of all."""
    missing, modules = [], set()
    for package in packages:
        name, _, version = package.partition("==")
        modules.add(name.lower().replace("-", "_"))
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            missing.append(package)
            continue
        if version and release(version) != release(installed.version):
            missing.append(package)
        modules.update(file.parts[0].split(".")[0] for file in installed.files or [])
        modules.update((installed.read_text("top_level.txt") or "").split())
    return missing, modules


def release(version: str) -> list[str]:
    """To pip, 2.1 is 2.1.0."""
    parts = version.split("+")[0].split(".")
    while parts[-1:] == ["0"]:
        parts.pop()
    return parts


def own_modules(team: Path) -> dict[str, list[Path]]:
    """The team's files, by each name under which one could be imported."""
    modules: dict[str, list[Path]] = {}
    for place, folders, files in os.walk(team):
        folder = Path(place)
        is_venv = "pyvenv.cfg" in files and folder != team
        folders[:] = [name for name in folders if not is_venv and not name.startswith(".")]
        for name in files:
            if name.endswith(MODULE_ENDINGS) and not is_venv:
                stem = folder.name if name == "__init__.py" else name.split(".")[0]
                modules.setdefault(stem.lower(), []).append(folder / name)
                for part in folder.relative_to(team).parts:
                    modules.setdefault(part.lower(), [])
    return modules


def imports(file: Path) -> Iterator[tuple[int, bool, list[str]]]:
    """Each import's line, whether it is relative, and its names from the outermost on."""
    try:
        is_small = file.stat().st_size <= MOST_BYTES
        nodes: list[ast.AST] = [ast.parse(file.read_bytes())] if is_small else []
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return  # Playing the team shows this fault better.
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Import):
            yield from ((node.lineno, False, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (node.module or "").split(".") + [alias.name for alias in node.names]
            yield node.lineno, node.level > 0, names
        elif isinstance(node, ast.If) and is_for_type_checkers(node.test):
            nodes.extend(node.orelse)
        else:
            nodes.extend(ast.iter_child_nodes(node))


def is_for_type_checkers(test: ast.expr) -> bool:
    return getattr(test, "id", getattr(test, "attr", "")) == "TYPE_CHECKING"


def unlisted(team: Path, command: list[str], allowed: set[str]) -> list[dict[str, object]]:
    """Follows imports from the command, so that a script that draws plots does not count."""
    own = own_modules(team)

    def sources(names: list[str]) -> list[Path]:
        files = (file for name in names for file in own.get(name.lower(), []))
        return [file for file in files if file.suffix == ".py" and file.is_file()]

    started = [name for word in command for name in Path(word).name.split(".")]
    waiting = sources([*started, "__main__"]) or sources(list(own))
    seen, found = set(), {}
    while waiting:
        file = waiting.pop()
        if file in seen:
            continue
        seen.add(file)
        for line, is_relative, names in sorted(imports(file)):
            # A missing SDK has its own message.
            if is_relative or names[0].lower() in own or names[0] == "ares":
                waiting.extend(sources(names))
            elif names[0] not in allowed:
                place = {"file": str(file.relative_to(team)), "line": line}
                found.setdefault(names[0], {"module": names[0], **place})
    return [found[module] for module in sorted(found)]


def main() -> None:
    missing, modules = look_up(sys.argv[1].split())
    allowed = modules | standard_modules()
    found = unlisted(Path(sys.argv[2]), sys.argv[3:], allowed) if sys.argv[2:] else []
    json.dump({"missing": missing, "unlisted": found}, sys.stdout)


main()
