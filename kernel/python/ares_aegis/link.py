"""The pipes to the kernel, which carry the `json` dialect."""

from __future__ import annotations

import _json  # `json` itself imports `re`, which takes longer than a short game.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Decoding:
    """The settings that the scanner of `_json` asks for."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


_scan = _json.make_scanner(_Decoding)  # type: ignore[arg-type]
quoted = _json.encode_basestring_ascii


def parse(text: str) -> Any:
    return _scan(text, 0)[0]


class Link:
    def __init__(self) -> None:
        """Takes the pipes away from the agent's code, whose prints then go to its log."""
        self._input = open(os.dup(0), "rb")  # noqa: SIM115
        self._output = open(os.dup(1), "wb")  # noqa: SIM115
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        sys.stdout = sys.stderr

    def say(self, line: str) -> None:
        self._output.write(line.encode() + b"\n")
        self._output.flush()

    def hear(self, wanted: str) -> dict[str, Any] | None:
        """The next line of this type, or None once the game is over for this agent."""
        for line in self._input:
            told: dict[str, Any] = parse(line.decode())
            if told["type"] == wanted:
                return told
            if told["type"] in ("death", "disconnect"):
                break
        return None
