"""A stub for the path assignment. It walks straight at the survivor. Teach it to find a way!"""

from __future__ import annotations

import ares


def plan(game: ares.Game, start: ares.Location, goal: ares.Location) -> list[ares.Location]:
    """The places to enter on the way from `start` to `goal`. Write your search here.

    This straight line takes no account of costs, and ends before the first deadly cell.
    """
    path = []
    at = start
    while at != goal:
        at = at.step(at.towards(goal))
        if game.map[at].kind in (ares.Kind.FIRE, ares.Kind.KILLER):
            break
        path.append(at)
    return path


def main() -> None:
    game = ares.connect()
    goal = max(game.map, key=lambda grid: grid.survivors).at
    for turn in game.turns():
        path = plan(game, turn.at, goal)
        if turn.at == goal:
            game.save()
        elif path:
            game.move(turn.at.towards(path[0]))
            game.draw.line("plan.path", [turn.at, *path], "cyan")  # `ares view` shows it.
        else:
            game.sleep()


if __name__ == "__main__":
    main()
