import pytest
from pytest import approx
from scenes import Scene, rubble, survivor, world

ONE_OF_EACH_ROLE = {f"roles.{role}": 1 for role in ("ambulances", "brigades", "police", "centres")}


def place(name):
    return f"{name}.near", f"{name}.down", f"{name}.right"


def test_the_first_observation_shows_the_briefing():
    stacks = {(0, 4): [rubble(1), survivor(200)], (1, 0): [survivor(50)]}
    scene = Scene(world(". F . . ./. . C . .", stacks=stacks))
    assert scene.sees("energy", "time", "looked") == approx([0.3, 0, 0])
    assert scene.sees(*place("lead_1"), "lead_1.life") == [0.5, 1, 0, 0.25]
    assert scene.sees(*place("lead_2"), "lead_2.rubble") == approx([0.2, 0, 1, 0])
    assert scene.sees(*place("lead_3")) == [0, 0, 0]
    assert scene.sees(*place("richest")) == scene.sees(*place("lead_2"))
    assert scene.sees(*place("charger")) == approx([1 / 3, 0.5, 1])
    assert scene.sees("-1,0.blocked", "0,1.deadly", "1,2.charging", "1,0.life") == [1, 1, 1, 0.25]
    assert scene.window()[..., 0].sum() == 49 - 8
    moves = {"south", "south_east", "stay"}
    assert scene.allowed() == moves | {"dig", "save", "sleep", "observe lead_1", "observe lead_2"}


def test_two_agents_see_each_other_lift_and_rescue():
    text = world(". . .", [(0, 0), (0, 2)], {(0, 1): [rubble(2), survivor()]})
    scene = Scene(text, agents=2)
    scene.play("east", "stay")
    assert scene.sees("0,0.rubble", "0,1.mates", "0,0.mates", "enough") == [0.25, 0.25, 0, 0]
    assert scene.sees(*place("mate_1"), "mate_1.fresh") == [0.5, 0, 1, 1]
    scene.play("stay", "west")
    assert scene.sees("enough", "0,0.mates", "0,1.mates") == [1, 0.25, 0]
    assert scene.sees("rank", agent=2) == 1
    assert "dig" in scene.allowed() and "save" not in scene.allowed()
    scene.play("dig", "dig")
    assert "dig" not in scene.allowed() and "save" in scene.allowed()
    assert scene.play("save", "sleep") == [1, 1]
    assert scene.sees("lead_1.near", "0,0.life") == [0, 0]
    # The sleeper has not looked since.
    assert scene.sees("lead_1.near", "looked", "mate_1.fresh", agent=2) == [1, 0, 0.5]


def test_observing_a_lead_shows_its_rubble():
    scene = Scene(world(". . . . . .", stacks={(0, 5): [rubble(1), survivor()]}))
    scene.play("observe lead_1")
    assert scene.sees("lead_1.rubble") == 1 / 8


def test_a_rival_is_no_teammate():
    scene = Scene(world(". ."), teams=2, set={"communication.reach": "all"})
    scene.play("stay", "say 1")
    assert scene.sees("0,0.rivals", "0,0.mates") == [0.25, 0]


@pytest.mark.parametrize("cost, action", [("action", "say 2"), ("free", "west + say 2")])
def test_a_word_tells_where_it_was_said(cost, action):
    scene = Scene(world(". . . . .", [(0, 0), (0, 4)]), agents=2, set={"communication.cost": cost})
    heard = (*place("mate_1"), "mate_1.word_1", "mate_1.word_2")
    scene.play("sleep", action)
    assert scene.sees(*heard) == approx([0.2, 0, 1, 0, 1])
    assert scene.sees("col", agent=2) == (1 if cost == "action" else 0.75)
    scene.play("sleep", "sleep")
    assert scene.sees(*heard) == approx([0.2, 0, 1, 0, 0.5])


def test_a_message_that_the_rules_drop_is_not_heard():
    scene = Scene(world(". .", [(0, 0), (0, 1)]), agents=2, set={"communication.max_bytes": 3})
    scene.play("sleep", "say 1")
    assert scene.sees("mate_1.word_1") == 0


def test_under_roles_speech_is_short_and_radio_keeps_to_a_role():
    text = world("R . . . . .", [(0, 0), (0, 5), (0, 5), (0, 5)])
    scene = Scene(text, "robocup", set=ONE_OF_EACH_ROLE | {"fire.spread": "none"})
    scene.play("stay + say 1", "stay", "stay", "stay")
    assert scene.sees("mate_1.word_1", agent=4) == 0
    scene.play("stay + radio 1", "stay", "stay", "stay")
    assert scene.sees("mate_1.word_1", "centre", agent=4) == [1, 1]
    assert scene.sees("mate_2.word_1", "police", agent=3) == [0, 1]


def test_police_clear_the_way_and_an_ambulance_rescues():
    blockade = 'features = [{ kind = "blockade", at = [0, 1], work = 2 }]'
    text = world("R . .", [(0, 0)] * 4, {(0, 2): [survivor()]}, blockade)
    scene = Scene(text, "robocup", set=ONE_OF_EACH_ROLE | {"fire.spread": "none"})
    assert scene.sees("0,1.blocked", "0,1.blockade", "0,2.life") == [1, 2 / 64, 1]
    assert "clear 0,1" in scene.allowed(3) - scene.allowed(1)
    scene.play("east", "stay", "clear 0,1", "stay")
    assert scene.sees("refused", "blockade.near") == [1, 0.5]
    scene.play("stay", "stay", "clear 0,1", "stay")
    assert scene.sees("0,1.blocked", "blockade.near") == [0, 0]
    assert "east" in scene.allowed(1) - scene.allowed(4)
    for act in ("east", "east", "load", "west", "west", "unload"):
        assert act in scene.allowed()
        assert scene.sees("loaded") == (act in ("west", "unload"))
        rewards = scene.play(act, "stay", "stay", "stay")
    assert rewards == [1] * 4


def test_an_agent_puts_out_a_fire_and_refills():
    scene = Scene(world("Y . F . W"), "firestorm")
    assert scene.sees("water", "0,2.deadly", "blaze.right", "hydrant.near") == [1, 1, 1, 1]
    assert {act for act in scene.allowed() if act.startswith(("ext", "ref"))} == {"extinguish 0,2"}
    scene.play("extinguish 0,2")
    assert scene.sees("water", "0,2.deadly", "0,2.doused", "blaze.near") == approx([0.9, 0, 1, 0])
    assert "refill" in scene.allowed()
    scene.play("refill")
    assert scene.sees("water") == 1


def test_an_agent_kills_a_hunter_and_takes_the_goal():
    hunter = 'features = [{ kind = "hunter", at = [0, 1], health = 16, damage = 1 }]'
    nothing_else = {"dungeon.traps": 0, "dungeon.weapons": 0}
    scene = Scene(world(". . G", extra=hunter), "dungeon", set=nothing_else)
    assert scene.sees("0,1.hunter", "0,1.blocked", "goal.near") == approx([0.25, 1, 1 / 3])
    for _ in range(2):
        assert "attack 0,1" in scene.allowed() and "east" not in scene.allowed()
        scene.play("attack 0,1")
    assert scene.play("east") + scene.play("east") == [0, 6]
    assert scene.sees("goal.near", "hunter.near") == [0, 0]


def test_a_masked_out_move_into_fire_kills():
    scene = Scene(world(". F", [(0, 0), (0, 0)]), agents=2)
    assert "east" not in scene.allowed()
    scene.play("east", "stay")
    assert scene.terminations == {"agent_1": True, "agent_2": False}
    assert scene.env.agents == ["agent_2"]
    assert scene.allowed() == {"stay"} and not scene.window().any()


def test_the_state_shows_what_is_buried():
    text = world(". .", stacks={(0, 1): [rubble(1), survivor(512), rubble(2)]})
    env = Scene(text, agents=2, opponents=["idle"]).env
    state = dict(zip(env.state_names, env.state()[0].T.tolist(), strict=True))
    assert [state[name][1] for name in ("rubble", "heaviest", "life")] == [1 / 8, 2 / 8, 1 / 4]
    assert sum(state["team_1"]) == sum(state["team_2"]) == 2 / 4
