"""Make the README's picture from the real viewer: python3 docs/picture.py target/release/ares

It plays a game, opens the replay in a tmux of its own, and draws what the screen shows as SVG.
"""

import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COLUMNS, ROWS = 132, 44
CELL_WIDTH, CELL_HEIGHT = 9, 18
KEYS = ["g", "1", "4", "Enter"]


class Pen(NamedTuple):
    ink: str = "#dde1e6"
    paper: str = "#14171c"
    bold: bool = False
    reverse: bool = False

    def after(self, codes: list[int]) -> "Pen":
        """The pen once a terminal has obeyed these colour codes."""
        if not codes:
            return self
        code, *rest = codes
        if code in (38, 48):
            colour = "#" + bytes(rest[1:4]).hex()
            pen = self._replace(ink=colour) if code == 38 else self._replace(paper=colour)
            return pen.after(rest[4:])
        changed = {
            0: Pen(),
            1: self._replace(bold=True),
            7: self._replace(reverse=True),
            39: self._replace(ink=Pen().ink),
            49: self._replace(paper=Pen().paper),
        }
        return changed.get(code, self).after(rest)


def shapes(screen: str) -> Iterator[str]:
    pen = Pen()
    for row, line in enumerate(screen.splitlines()):
        column, top = 0, row * CELL_HEIGHT
        for codes, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if not text:
                pen = pen.after([int(code or 0) for code in codes.split(";")])
                continue
            ink, paper = (pen.paper, pen.ink) if pen.reverse else (pen.ink, pen.paper)
            if paper != Pen().paper:
                size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
                yield f'<rect x="{column * CELL_WIDTH}" y="{top}" {size} fill="{paper}"/>'
            # Each character is placed, since the reader's font may have other widths.
            places = [(column + i) * CELL_WIDTH for i, c in enumerate(text) if c != " "]
            if places:
                weight = ' font-weight="bold"' if pen.bold else ""
                where = f'x="{" ".join(map(str, places))}" y="{top + 14}"'
                yield f'<text {where} fill="{ink}"{weight}>{escape(text.replace(" ", ""))}</text>'
            column += len(text)


def svg(screen: str, columns: int, rows: int) -> str:
    box = f"-8 -8 {columns * CELL_WIDTH + 16} {rows * CELL_HEIGHT + 16}"
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" shape-rendering="crispEdges" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">'
        f'<rect x="-8" y="-8" width="100%" height="100%" fill="{Pen().paper}"/>'
    )
    return "\n".join([head, *shapes(screen), "</svg>\n"])


def photograph(ares: str, folder: str) -> str:
    def tmux(*words: str) -> str:
        return subprocess.check_output(["tmux", "-u", "-S", f"{folder}/tmux", *words], text=True)

    def screen_showing(text: str) -> str:
        for _ in range(200):
            if text in (screen := tmux("capture-pane", "-p", "-e", "-N")):
                return screen
            time.sleep(0.05)
        sys.exit(f"the viewer never showed {text!r}")

    replay = f"{folder}/game.ares"
    team = ["--team", f"starter={ROOT}/student-template/python"]
    subprocess.run([ares, "run", "harbour", *team, "--replay", replay], check=True)
    viewer = shlex.join(["env", "COLORTERM=truecolor", "NO_COLOR=", ares, "view", replay])
    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), viewer)
    try:
        screen_showing("round")
        tmux("send-keys", *KEYS)
        return screen_showing("command")
    finally:
        tmux("kill-server")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        screen = photograph(str(Path(sys.argv[1]).resolve()), folder)
    (ROOT / "docs/viewer.svg").write_text(svg(screen, COLUMNS, ROWS), encoding="utf-8")


if __name__ == "__main__":
    main()
