'''Play a team's own Python agents inside a test.

from ares_gym.testing import draw, play, rubble, survivor

def test_two_agents_lift_together():
    world = draw("""
        1 . a
        2 . .
    """, a=[rubble(agents=2), survivor()])
    assert play("my-team", world).saved == 1
'''

from ._agent import AgentEnded, AgentStuck
from ._drawing import Layer, World, draw, group, rubble, survivor
from ._play import play
from ._result import AgentResult, Message, Result

__all__ = [
    "AgentEnded",
    "AgentResult",
    "AgentStuck",
    "Layer",
    "Message",
    "Result",
    "World",
    "draw",
    "group",
    "play",
    "rubble",
    "survivor",
]
