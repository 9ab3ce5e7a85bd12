"""Runs an agent's file as AEGIS does: its body in the first turn, then `think` in each round."""

from __future__ import annotations

import builtins
import os
import sys

from . import nouns
from .agent import Agent
from .link import Link
from .source import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, TracebackType

TYPES = ("AgentType", "CellInfo", "Direction", "Location", "Rubble", "Survivor", "Team")
FUNCTIONS = [name for name in vars(Agent) if name[0] != "_" and not name.endswith("_turn")]
IS_OLDER_PYTHON = sys.version_info < (3, 12)
ModuleType = type(sys)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: python3 -m ares_aegis FILE")
    file = sys.argv[1]
    code = _load(file)
    link = Link()
    link.say('{"connect":{}}')
    welcome = link.hear("welcome")
    if welcome is None:
        return
    if not welcome["briefing"]["rules"]["survey.on"]:
        sys.exit("an AEGIS agent needs the rules config/config.yaml, or the preset aegis-game")
    agent = Agent(link, welcome)
    _offer(agent)
    print(f"In AEGIS's terms this is agent {agent.get_id()} of {agent.get_team().name}.")
    _play(agent, code, {"__name__": "__main__", "__file__": file})
    sys.stderr.flush()
    os._exit(0)  # Taking the interpreter down in order only costs time.


def _load(file: str) -> CodeType:
    with open(file, "rb") as opened:
        source = opened.read()
    # Files beside it can be imported, but as in AEGIS they never hide a module of Python's.
    folder = os.path.dirname(os.path.abspath(file))
    sys.path[:] = [*(path for path in sys.path if path not in ("", os.getcwd())), folder]
    if b"random" in source:
        import random

        random.seed(int(os.environ.get("ARES_SEED", "0")))
    try:
        return compiled(source, file)
    except (SyntaxError, ValueError) as error:
        if IS_OLDER_PYTHON:
            from .newer_python import hand_over

            hand_over()
        _show(error)
        sys.exit(1)


def _offer(agent: Agent) -> None:
    """As in AEGIS, the names are built in, and an import from the stub never fails."""
    names = {name: getattr(agent, name) for name in FUNCTIONS}
    names.update((name, getattr(nouns, name)) for name in TYPES)
    vars(builtins).update(names)

    def any_other(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(nouns, name, None)

    package, stub = ModuleType("aegis_game"), ModuleType("aegis_game.stub")
    vars(stub).update(names, __all__=[], __getattr__=any_other)
    vars(package).update(stub=stub, __path__=[])
    sys.modules.update({package.__name__: package, stub.__name__: stub})


def _play(agent: Agent, code: CodeType, names: dict[str, object]) -> None:
    def think() -> None:
        function = names.get("think")
        if not callable(function):
            raise NameError(f"{code.co_filename} has no function think()")
        function()

    is_loaded = False
    while agent.begin_turn():
        if agent.get_energy_level() <= 0:
            # It has died of an error that came after an early answer, and is reported only now.
            agent.end_turn(has_error=False)
            continue
        is_loaded = is_loaded or _succeeds(lambda: exec(code, names))
        can_think = is_loaded or "think" in names
        has_thought = can_think and _succeeds(think)
        agent.end_turn(has_error=not (is_loaded and has_thought))


def _succeeds(work: Callable[[], None]) -> bool:
    try:
        work()
    except (Exception, SystemExit) as error:
        _show(error)
        if _is_lack_of_this_machine(error):
            sys.exit(1)  # A tournament then holds the team, and does not mark it.
        return False
    return True


def _is_lack_of_this_machine(error: BaseException) -> bool:
    """Whether it is an import that AEGIS allows."""
    if not isinstance(error, ImportError):
        return False
    if isinstance(error, ModuleNotFoundError):
        return error.name in ("numpy", "tensorflow")
    return IS_OLDER_PYTHON and error.name in ("enum", "math", "typing")


def _show(error: BaseException) -> None:
    """Logs an error with the student's own lines alone."""
    own_folder = os.path.dirname(__file__)
    kept: list[TracebackType] = []
    entry = error.__traceback__
    while entry is not None:
        if not entry.tb_frame.f_code.co_filename.startswith(own_folder):
            kept.append(entry)
        entry = entry.tb_next
    following = None
    for entry in reversed(kept):
        entry.tb_next, following = following, entry
    sys.__excepthook__(type(error), error.with_traceback(following), following)
