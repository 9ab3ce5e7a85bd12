"""Tests of the agent, each on a tiny world. Run them with `pytest`."""

from pathlib import Path

try:
    from ares_gym.testing import draw, play, rubble, survivor
except ModuleNotFoundError as missing:
    ADVICE = "ask your instructor for the file ares_gym-*.whl, and install it with pip"
    raise ModuleNotFoundError(f"{missing}; {ADVICE}") from None

TEAM = Path(__file__).parent


def test_it_walks_round_a_fire_to_a_survivor() -> None:
    # A digit is an agent, F is fire, and a small letter is a stack of layers, top first.
    world = draw(
        """
        1 F a
        . F .
        . . .
        """,
        a=[survivor()],
    )
    game = play(TEAM, world, rounds=20)
    assert game.saved == 1
    assert game.agents[1].alive
    assert (2, 1) in game.agents[1].places


def test_two_agents_lift_rubble_that_is_too_heavy_for_one() -> None:
    # The starter passes only because both arrive in the same round. Move agent 2 further away,
    # and the test fails until your agents wait for each other.
    world = draw(
        """
        1 . . a . . 2
        """,
        a=[rubble(agents=2), survivor()],
    )
    game = play(TEAM, world, rounds=20)
    assert game.saved == 1
    assert "dig" in game.agents[1].actions
    assert "dig" in game.agents[2].actions
