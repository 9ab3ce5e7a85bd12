"""Tiny worlds, drawn in a test."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, digits


@dataclass(frozen=True)
class Layer:
    """One layer of a cell's stack. `rubble`, `survivor` and `group` make it."""

    toml: str


@dataclass(frozen=True)
class World:
    """What `draw` makes."""

    text: str
    """A world file. Save it, and `ares run` plays it."""
    agents: int
    """How many agents were drawn."""


def rubble(agents: int = 1, energy: int = 5) -> Layer:
    """Goes when `agents` dig in the same round. Each pays `energy`."""
    return Layer(f'{{ kind = "rubble", agents = {agents:d}, energy = {energy:d} }}')


def survivor(energy: int = 100) -> Layer:
    """One person with this life energy."""
    return Layer(f'{{ kind = "survivor", energy = {energy:d} }}')


def group(count: int, energy: int | None = None) -> Layer:
    """`count` people. `energy` is their total life energy, and 100 each if left out."""
    total = 100 * count if energy is None else energy
    return Layer(f'{{ kind = "group", count = {count:d}, energy = {total:d} }}')


def draw(picture: str, /, **stacks: Layer | Sequence[Layer]) -> World:
    """A world from a picture, with a line for each row and spaces between the cells.

    A cell is a symbol of a world file: `.` normal, `C` charging, `F` fire, `X` killer, or a
    feature such as `#`. A digit is the agent that starts there. A small letter is a stack, whose
    layers you give under that name, top first. A cell may have several, such as `12a` or `1C`.
    """
    rows = [line.split() for line in picture.splitlines() if line.strip()]
    if not rows:
        raise ValueError("the picture is empty")
    lines = []
    starts: dict[int, list[int]] = {}
    piles: list[tuple[str, list[int]]] = []
    for row, cells in enumerate(rows):
        if len(cells) != len(rows[0]):
            raise ValueError(f"row {row} has {len(cells)} cells, but row 0 has {len(rows[0])}")
        symbols = []
        for col, cell in enumerate(cells):
            symbol, agents, stack = _read_cell(cell)
            symbols.append(symbol)
            for agent in agents:
                if agent in starts:
                    raise ValueError(f"agent {agent} is drawn twice")
                starts[agent] = [row, col]
            if stack:
                piles.append((stack, [row, col]))
        lines.append(" ".join(symbols))
    if not starts or sorted(starts) != list(range(1, len(starts) + 1)):
        raise ValueError(f"draw the agents as 1, 2, 3 and so on; the picture has {sorted(starts)}")
    _check_names({name for name, _ in piles}, set(stacks))

    text = [
        "version = 1",
        "scatter = false",
        'map = """',
        *(json.dumps(line)[1:-1] for line in lines),
        '"""',
    ]
    places = (f"  {{ at = {at}, agent = {agent} }}," for agent, at in sorted(starts.items()))
    text += ["starts = [", *places, "]"]
    for name, at in piles:
        text += ["[[stack]]", f"at = {at}", f"layers = [{_layers(name, stacks[name])}]"]
    return World("\n".join(text) + "\n", len(starts))


def _read_cell(cell: str) -> tuple[str, list[int], str]:
    """Its symbol, the agents on it, and the name of its stack."""
    stack = [mark for mark in cell if mark in ascii_lowercase]
    symbol = [mark for mark in cell if mark not in ascii_lowercase + digits]
    if len(stack) > 1 or len(symbol) > 1:
        raise ValueError(f"{cell!r} is more than one cell; put spaces between the cells")
    return "".join(symbol) or ".", [int(mark) for mark in cell if mark in digits], "".join(stack)


def _check_names(drawn: set[str], given: set[str]) -> None:
    if name := min(drawn - given, default=None):
        raise ValueError(f"the stack {name} has no layers; give them, such as {name}=[survivor()]")
    if name := min(given - drawn, default=None):
        raise ValueError(f"the picture has no stack {name}; a stack is drawn as one small letter")


def _layers(name: str, stack: Layer | Sequence[Layer]) -> str:
    layers = stack if isinstance(stack, Sequence) else [stack]
    if not all(isinstance(layer, Layer) for layer in layers):
        raise TypeError(f"write the stack {name} with rubble(), survivor() and group()")
    return ", ".join(layer.toml for layer in layers)
