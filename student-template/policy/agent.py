"""An agent that plays a trained policy. It needs numpy."""

from __future__ import annotations

from pathlib import Path

import ares
from actions import Actions
from observer import Observer
from policy import Policy


def main() -> None:
    policy = Policy(Path(__file__).with_name("policy.npz"))
    game = ares.connect()
    observer = Observer(game, policy.radius, policy.words)
    actions = Actions(observer)
    policy.check(observer.names(), actions.names())
    for turn in game.turns():
        observer.update(turn)
        actions.play(policy.choose(observer.observation(), actions.mask(), game.random))


if __name__ == "__main__":
    main()
