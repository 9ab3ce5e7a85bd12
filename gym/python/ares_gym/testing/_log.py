"""An agent's log."""

from __future__ import annotations

import io
import sys
from typing import TextIO

from ._debugger import is_in_debugger

# A print in an endless loop must not fill the memory.
_MOST_CHARACTERS = 1 << 20


class Log:
    """Keeps what an agent prints, and shows it in the test's output with its agent and round."""

    def __init__(self, agent: int) -> None:
        self.agent = agent
        self.round = 1
        self.screen: TextIO = sys.stdout
        self._text = io.StringIO()
        self._round_start = 0
        self._at_line_start = True

    @property
    def text(self) -> str:
        return self._text.getvalue()

    def write(self, text: str) -> None:
        room = _MOST_CHARACTERS - self._text.tell()
        if room <= 0:
            return
        if len(text) >= room:
            text = f"{text[:room]}\n[ares] the log is full, and the rest is dropped\n"
        self._text.write(text)
        for line in text.splitlines(keepends=True):
            label = f"[agent {self.agent}, round {self.round}] " if self._at_line_start else ""
            self.screen.write(label + line.replace(f"[ares, round {self.round}]", "[ares]", 1))
            self._at_line_start = line.endswith("\n")

    def note(self, note: str) -> None:
        """A remark of ARES, in the form that `ares run` gives it."""
        self.end_line()
        self.write(f"[ares, round {self.round}] {note}\n")

    def end_line(self) -> None:
        if not self._at_line_start:
            self.write("\n")

    def take_round(self) -> str:
        """What was logged since the last call."""
        self._text.seek(self._round_start)
        text = self._text.read()
        self._round_start = self._text.tell()
        return text


class Output(io.TextIOBase):
    """`sys.stdout` and `sys.stderr` while an agent runs.

    All agents have the same one, because a library such as `logging` keeps the stream that the
    first agent gave it.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        self.log: Log | None = None

    def write(self, text: str) -> int:
        if self.log is None:
            if sys.stderr is not self:
                sys.stderr.write(text)
        elif is_in_debugger(sys._getframe()):
            self.log.screen.write(text)
            self.log.screen.flush()
        else:
            self.log.write(text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def reconfigure(self, **_: object) -> None:
        """Agents call this to turn off buffering, and there is none."""


OUTPUT = Output()
