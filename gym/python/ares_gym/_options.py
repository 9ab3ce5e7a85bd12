"""Checks the options that say which games to play."""

from __future__ import annotations

import operator
import os
import secrets
import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from typing import SupportsIndex, TypeAlias

from . import _native


@dataclass(frozen=True)
class Kind:
    """A kind of world, generated afresh at each reset. Only a town takes a size and amounts."""

    name: str
    _: KW_ONLY
    rows: int | None = None
    cols: int | None = None
    survivors: int | None = None
    fire: int | None = None
    killer: int | None = None
    charging: int | None = None
    max_lift: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise TypeError(f'the name of a kind is {self.name!r}; write one such as "town"')
        for field in fields(self)[1:]:
            if (amount := getattr(self, field.name)) is not None:
                whole_number(field.name, amount, 0, 2**31 - 1)


Path: TypeAlias = str | os.PathLike[str]
World: TypeAlias = Path | Kind | Iterable[Path | Kind]
Changes: TypeAlias = Mapping[str, bool | int | str]


def games(
    world: World | None, rules: Path | None, set: Changes | None, team: Path | None = None
) -> _native.Games:
    """Reads the worlds and the rules, and warns as `ares run` does."""
    if not isinstance(rules, str | os.PathLike | None):
        raise TypeError(f"rules is {rules!r}; give a file or a preset, and any changes with set=")
    check_mapping("set", set, '{"game.agents": 3}')
    changes = [f"{key}={value}" for key, value in (set or {}).items()]
    chosen = _native.Games([] if world is None else _worlds(world), rules, changes, team)
    if chosen.warnings:
        first, *others = chosen.warnings
        _warn(first + (f" (and {len(others)} more)" if others else ""))
    return chosen


def _warn(message: str) -> None:
    """Points at the user's line, however deep in this package the call is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("ares_gym."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def _worlds(world: World) -> list[str | Kind]:
    if isinstance(world, Kind):
        return [world]
    if isinstance(world, str | os.PathLike):
        return [os.fspath(world)]
    if not isinstance(world, Iterable):
        raise TypeError(f"world is {world!r}; give a file, a name, a Kind or a list of them")
    worlds = [one for each in world for one in _worlds(each)]
    if not worlds:
        raise ValueError("the list of worlds is empty")
    return worlds


def check_mapping(option: str, value: object, example: str) -> None:
    if not isinstance(value, Mapping | None):
        raise TypeError(f"{option} is {value!r}; give a dictionary, such as {example}")


def whole_number(option: str, value: SupportsIndex, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{option} is {value!r}, which is no whole number") from None
    if not least <= number <= most:
        raise ValueError(f"{option} is {number}, and the limit is from {least} to {most}")
    return number


def checked_seed(seed: SupportsIndex | None) -> int | None:
    return None if seed is None else whole_number("the seed", seed, 0, _native.LARGEST_SEED)


def fresh_seed() -> int:
    return secrets.randbelow(_native.LARGEST_SEED + 1)
