"""Stays put, so that all of a turn's CPU time is the SDK's."""

import ares

game = ares.connect()
for _ in game.turns():
    game.move(ares.Direction.STAY_PUT)
