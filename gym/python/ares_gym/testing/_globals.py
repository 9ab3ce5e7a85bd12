"""Gives each agent its own copy of what a process would not share.

Only one agent runs at a time, so its copy is put in place for its turn and taken away after it.
"""

from __future__ import annotations

import os
import pkgutil
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy.random

from ._log import OUTPUT, Log
from ._program import Program


class Globals:
    """One agent's modules, variables, folder, random state and output."""

    def __init__(
        self, program: Program, scratch: Path, variables: Mapping[str, str | None], log: Log
    ) -> None:
        self._program = program
        self._variables = variables
        self._log = log
        self._folder = scratch
        self._path = [str(program.import_folder), *sys.path]
        self._argv = [str(program.main), *program.arguments]
        self._random = random.Random().getstate()
        self._numpy_random: Any = None
        self._modules = {"__main__": ModuleType("__main__")}
        files = pkgutil.iter_modules([str(program.import_folder)])
        self._own_names = {"__main__", "ares", *(file.name for file in files)}
        self._is_own_by_name: dict[str, bool] = {}

    @contextmanager
    def in_place(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(self._own_modules())
            stack.enter_context(self._own_command())
            stack.enter_context(self._own_random_state())
            stack.enter_context(self._own_output())
            yield

    @contextmanager
    def _own_modules(self) -> Iterator[None]:
        of_the_test = self._take_modules()
        sys.modules.update(self._modules)
        try:
            yield
        finally:
            self._modules = self._take_modules()
            sys.modules.update(of_the_test)

    def _take_modules(self) -> dict[str, ModuleType]:
        """Takes the team's modules out of `sys.modules`. Installed libraries stay shared."""
        known = self._is_own_by_name
        for name in sys.modules.keys() - known.keys():
            known[name] = self._is_own(name, sys.modules.get(name))
        return {name: sys.modules.pop(name) for name in [*sys.modules] if known.get(name)}

    def _is_own(self, name: str, module: object) -> bool:
        if name.partition(".")[0] in self._own_names:
            return True
        spec = getattr(module, "__dict__", {}).get("__spec__")
        if spec is None:
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
        inside = f"{self._program.folder}{os.sep}"
        # A virtual environment may lie in the team's folder.
        return any(place.startswith(inside) and "site-packages" not in place for place in places)

    @contextmanager
    def _own_command(self) -> Iterator[None]:
        variables = {name: os.environ.get(name) for name in self._variables}
        folder, path, argv = Path.cwd(), sys.path[:], sys.argv
        os.chdir(self._folder)
        _set_variables(self._variables)
        sys.path[:], sys.argv = self._path, self._argv
        try:
            yield
        finally:
            self._folder, self._path = Path.cwd(), sys.path[:]
            sys.path[:], sys.argv = path, argv
            _set_variables(variables)
            os.chdir(folder)

    @contextmanager
    def _own_random_state(self) -> Iterator[None]:
        of_the_test, numpy_of_the_test = random.getstate(), numpy.random.get_state()
        random.setstate(self._random)
        numpy.random.set_state(self._numpy_random or numpy.random.RandomState().get_state())
        try:
            yield
        finally:
            self._random, self._numpy_random = random.getstate(), numpy.random.get_state()
            random.setstate(of_the_test)
            numpy.random.set_state(numpy_of_the_test)

    @contextmanager
    def _own_output(self) -> Iterator[None]:
        stdout, stderr = sys.stdout, sys.stderr
        self._log.screen, OUTPUT.log = stdout, self._log
        sys.stdout = sys.stderr = OUTPUT
        try:
            yield
        finally:
            self._log.end_line()
            OUTPUT.log = None
            # At a breakpoint, pytest changes these streams itself, and its choice must stand.
            sys.stdout = stdout if sys.stdout is OUTPUT else sys.stdout
            sys.stderr = stderr if sys.stderr is OUTPUT else sys.stderr


def _set_variables(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
