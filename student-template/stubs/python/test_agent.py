"""Tests of the agent, each on a tiny world. Run them with `pytest`."""

from pathlib import Path

try:
    from ares_gym.testing import draw, play, survivor
except ModuleNotFoundError as missing:
    ADVICE = "ask your instructor for the file ares_gym-*.whl, and install it with pip"
    raise ModuleNotFoundError(f"{missing}; {ADVICE}") from None

TEAM = Path(__file__).parent


def test_it_takes_the_shortest_way_over_open_ground() -> None:
    # The digit is the agent, and a small letter is a stack of layers.
    world = draw(
        """
        1 . .
        . . .
        . . a
        """,
        a=[survivor()],
    )
    game = play(TEAM, world, rounds=20)
    assert game.saved == 1
    assert game.agents[1].places[:3] == [(0, 0), (1, 1), (2, 2)]


def test_it_keeps_out_of_fire() -> None:
    world = draw(
        """
        1 F a
        . F .
        . . .
        """,
        a=[survivor()],
    )
    game = play(TEAM, world, rounds=20)
    assert game.agents[1].alive
    # The stub stops before the fire. Once your search finds the way round, assert game.saved == 1.
