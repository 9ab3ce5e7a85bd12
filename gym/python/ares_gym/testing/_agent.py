"""One agent's unchanged program, on a thread of its own.

The program joins through `ARES_CONNECT`, which every release of the SDK knows. It only runs while
the test waits for it, so agents take their turns one after another.
"""

from __future__ import annotations

import ctypes
import select
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import FrameType, TracebackType

from .._native import LineGame
from ._debugger import is_in_debugger, program_frames
from ._globals import Globals
from ._log import Log
from ._program import Program

_TICK_SECONDS = 0.05
_SECONDS_TO_LEAVE = 2.0


class AgentEnded(Exception):
    """An agent's program ended before its game did. In `ares run`, such an agent fails."""


class AgentStuck(TimeoutError):
    """An agent did not end its turn. The traceback shows where it was."""


class _Stopped(BaseException):
    """Raised inside an agent's thread, to end it."""


class Agent:
    def __init__(
        self, game: LineGame, id: int, program: Program, scratch: Path, timeout: float | None
    ) -> None:
        self.id = id
        self.log = Log(id)
        self._game = game
        self._timeout = timeout
        self._port = socket.create_server(("127.0.0.1", 0))
        self._connection: socket.socket | None = None
        self._unread = b""
        self._error: BaseException | None = None
        self._thread = threading.Thread(
            target=self._run, args=[program], name=f"agent {id}", daemon=True
        )
        variables = {
            "ARES_CONNECT": f"127.0.0.1:{self._port.getsockname()[1]}",
            "ARES_SEED": str(game.agent_seed(id)),
            "ARES_ROLE": game.role(id),
            "ARES_SCRATCH": str(scratch),
        }
        program.copy_to(scratch)
        self._globals = Globals(program, scratch, variables, self.log)

    def take_turn(self, round: int) -> None:
        """Lets the agent run until it has answered. Raises what the agent raises."""
        __tracebackhide__ = True
        self.log.round = round
        with self._globals.in_place():
            if self._thread.ident is None:
                self._thread.start()
            error = self._converse()
        self.log_notes()
        if error:
            raise self._with_note(error)

    def leave(self) -> None:
        """Tells the agent of its death or the game's end, and lets its program finish."""
        __tracebackhide__ = True
        with self._globals.in_place():
            self._tell()
            self._hang_up()
            clock = _Clock(self._thread, _SECONDS_TO_LEAVE)
            while self._thread.is_alive() and not clock.has_run_out():
                self._thread.join(_TICK_SECONDS)
            self._stop()
        if self._error and not isinstance(self._error, SystemExit):
            raise self._with_note(self._error)

    def close(self) -> None:
        """Ends the agent, wherever it is."""
        if self._thread.is_alive():
            with self._globals.in_place():
                self._stop()
        self._hang_up()

    def log_notes(self) -> None:
        for note in self._game.take_notes(self.id):
            self.log.note(note)

    def _run(self, program: Program) -> None:
        try:
            program.run()
        except _Stopped:
            pass
        except BaseException as error:
            self._error = error.with_traceback(_from_the_program(error.__traceback__))

    def _converse(self) -> BaseException | None:
        """Passes lines both ways until the turn has ended, or returns why it never will."""
        clock = _Clock(self._thread, self._timeout)
        self._tell()
        while True:
            while b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                if self._game.hear(self.id, line):
                    return None
                self._tell()
            if not self._receive() and not self._thread.is_alive():
                return self._why_it_ended()
            if clock.has_run_out():
                return self._stuck()

    def _receive(self) -> bool:
        """Waits one tick at most, and says whether anything came."""
        if not select.select([self._connection or self._port], [], [], _TICK_SECONDS)[0]:
            return False
        if self._connection is None:
            self._connection, _ = self._port.accept()
            self._connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._connection.settimeout(self._timeout)
            return True
        with suppress(ConnectionError):
            if received := self._connection.recv(1 << 16):
                self._unread += received
                return True
        self._thread.join(_TICK_SECONDS)  # It has hung up, and is probably ending.
        return False

    def _tell(self) -> None:
        if self._connection:
            # An agent that does not read has ended or is stuck, which the caller finds out.
            with suppress(OSError):
                self._connection.sendall(self._game.take_lines(self.id))

    def _hang_up(self) -> None:
        self._port.close()
        if self._connection:
            self._connection.close()

    def _stop(self) -> None:
        """A thread in a long sleep ends only when it wakes, and nothing waits for that."""
        if self._thread.ident is not None and self._thread.is_alive():
            thread = ctypes.c_ulong(self._thread.ident)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Stopped))
            self._hang_up()
            self._thread.join(10 * _TICK_SECONDS)

    def _why_it_ended(self) -> BaseException:
        error = self._error
        if error and not isinstance(error, SystemExit):
            return error
        how = f"called exit({error.code!r})" if isinstance(error, SystemExit) else "ended"
        when = "the game was over" if self._connection else "it called ares.connect()"
        ended = AgentEnded(f"the program of agent {self.id} {how} before {when}")
        return ended.with_traceback(error.__traceback__ if error else None)

    def _stuck(self) -> AgentStuck:
        traceback = None
        for frame in program_frames(_frame_of(self._thread)):
            traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno or 0)
        stuck = AgentStuck(f"agent {self.id} did not end its turn within {self._timeout:g} seconds")
        return stuck.with_traceback(_from_the_program(traceback))

    def _with_note(self, error: BaseException) -> BaseException:
        # As `add_note` does, which Python has only from 3.11 on.
        note = f"in agent {self.id}, round {self.log.round}"
        vars(error).setdefault("__notes__", []).append(note)
        return error


class _Clock:
    """Counts the time that a thread spends outside a debugger."""

    def __init__(self, thread: threading.Thread, seconds: float | None) -> None:
        self._thread = thread
        self._left = float("inf") if seconds is None else seconds
        self._read_at = time.monotonic()

    def has_run_out(self) -> bool:
        last, self._read_at = self._read_at, time.monotonic()
        if not is_in_debugger(_frame_of(self._thread)):
            # After a long gap, the whole process stood still, as it does in an IDE's debugger.
            self._left -= min(self._read_at - last, 2 * _TICK_SECONDS)
        return self._left <= 0


def _frame_of(thread: threading.Thread) -> FrameType | None:
    return sys._current_frames().get(thread.ident or 0)


def _from_the_program(traceback: TracebackType | None) -> TracebackType | None:
    """Leaves out the calls that only start the program."""
    starters = ("runpy", __name__, Program.__module__)
    while traceback and traceback.tb_frame.f_globals.get("__name__") in starters:
        traceback = traceback.tb_next
    return traceback
