"""Messages as text. AEGIS hands over any object, so the usual ones are written as tagged JSON."""

from __future__ import annotations

from .link import parse, quoted
from .nouns import AgentError, AgentType, Direction, Location, Rubble, Survivor, Team

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MARK = "\x1e"
"""Begins a payload that is not the message's own text."""

_BUILDERS: dict[str, Callable[..., object]] = {
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "dict": lambda *pairs: dict(pairs),
    "float": float,
    "Location": Location,
    "Rubble": Rubble,
    "Survivor": Survivor,
    "Direction": Direction.__getitem__,
    "Team": Team.__getitem__,
    "AgentType": AgentType.__getitem__,
}


def write(message: object) -> str:
    if isinstance(message, str) and not message.startswith(MARK) and _is_unicode(message):
        return message
    return MARK + _tagged(message)


def read(payload: str | dict[str, str]) -> object:
    if not isinstance(payload, str):
        return bytes.fromhex(payload["hex"]).decode(errors="replace")
    if not payload.startswith(MARK):
        return payload
    try:
        return _built(parse(payload[1:]))
    except Exception:  # Another team may send anything.
        return payload


def _is_unicode(text: str) -> bool:
    return text.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in text)


def _tagged(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int):
        return str(int(value))
    name = type(value).__name__
    if name not in _BUILDERS:
        raise AgentError(f"ARES cannot send a {name} in a message; send text, numbers or lists")
    return "[" + ",".join([quoted(name), *map(_tagged, _parts(value))]) + "]"


def _parts(value: Any) -> Any:
    """What the builder of its type takes."""
    if isinstance(value, float):
        return [repr(value)]
    if isinstance(value, (Direction, Team, AgentType)):
        return [value.name]
    if isinstance(value, (Location, Rubble, Survivor)):
        return vars(value).values()
    return value.items() if isinstance(value, dict) else value


def _built(value: Any) -> object:
    return _BUILDERS[value[0]](*map(_built, value[1:])) if isinstance(value, list) else value
