"""Tells whether a thread stands in a debugger, where a turn may take any time."""

from __future__ import annotations

from collections.abc import Iterator
from types import FrameType

from ._program import Program

# pdb and its kin are built on bdb. VS Code and PyCharm use pydevd.
_DEBUGGERS = frozenset({"bdb", "pdb", "pydevd", "_pydevd_bundle", "debugpy"})


def program_frames(frame: FrameType | None) -> Iterator[FrameType]:
    """The calls that led to `frame`, the latest first, back to the start of the agent's program."""
    while frame and frame.f_code is not Program.run.__code__:
        yield frame
        frame = frame.f_back


def is_in_debugger(frame: FrameType | None) -> bool:
    modules = (call.f_globals.get("__name__") for call in program_frames(frame))
    return any(str(module).partition(".")[0] in _DEBUGGERS for module in modules)
