"""No observation changes when something changes that the agent was never told."""

import numpy as np
import pytest
from scenes import Scene, rubble, survivor, world

ROWS = "/".join([". " * 12] * 3)
FAR = (1, 11)
ONE_AMBULANCE = {"roles.ambulances": 1, "roles.brigades": 0, "roles.police": 0, "roles.centres": 0}
NOTHING_SCATTERED = {f"dungeon.{what}": 0 for what in ("goals", "hunters", "traps", "weapons")}


def buried(*layers):
    return world(ROWS, [(1, 0)], {FAR: layers} if layers else {})


def featuring(kind, values=""):
    feature = f'{{ kind = "{kind}", at = {list(FAR)}{values} }}'
    return world(ROWS, [(1, 0)], extra=f"features = [{feature}]")


def costing(cost):
    return world(ROWS, [(1, 0)], extra=f'costs = """\n{("1 " * 11 + f"{cost}" + chr(10)) * 3}"""')


# Two worlds that differ only in the far east, and the rules and changes that hide this.
SECRETS = {
    "rubble": (buried(rubble(1), survivor()), buried(survivor()), None, {}),
    "deep layers": (
        buried(rubble(1), survivor()),
        buried(rubble(1), rubble(1), rubble(1), rubble(1), survivor()),
        None,
        {"briefing.distortion_percent": 40},
    ),
    "survivors": (buried(), buried(survivor()), None, {"briefing.survivors": "nothing"}),
    "costs": (costing(1), costing(9), None, {"briefing.move_costs": False}),
    "calls": (buried(), buried(survivor()), "robocup", ONE_AMBULANCE | {"fire.spread": "none"}),
    "blockade": (buried(), featuring("blockade"), "robocup", ONE_AMBULANCE),
    "ashes": (featuring("ashes"), featuring("doused"), "firestorm", {}),
    "trap": (buried(), featuring("trap", ", damage = 1"), "dungeon", NOTHING_SCATTERED),
    "hunter": (
        buried(),
        featuring("hunter"),
        "dungeon",
        NOTHING_SCATTERED | {"dungeon.hunter_range": 1},
    ),
}


def look_alike(scenes, agent="agent_1"):
    first, second = (scene.observations[agent] for scene in scenes)
    return all(np.array_equal(first[key], second[key]) for key in first)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_shows_only_once_the_agent_comes_near(secret):
    *worlds, rules, changes = SECRETS[secret]
    # The window covers the whole world, so a leak would have a place to show.
    scenes = [Scene(text, rules, set=changes, radius=12) for text in worlds]
    assert not np.array_equal(*(scene.env.state() for scene in scenes))
    random = np.random.default_rng(1)
    names = [name for name in scenes[0].env.action_names if not name.startswith("observe")]
    for _ in range(40):
        assert look_alike(scenes)
        action = "west" if scenes[0].sees("col") > 0.3 else random.choice(names)
        for scene in scenes:
            scene.play(action)

    differences = []
    for action in ["north", "north", "south"] + ["east"] * 11:
        for scene in scenes:
            scene.play(action)
        differences.append(not look_alike(scenes))
    assert any(differences)


@pytest.mark.parametrize("options", [{"agents": 2}, {"teams": 2}], ids=["teammate", "rival"])
def test_what_another_agent_does_out_of_sight_does_not_show(options):
    starts = "starts = [{ at = [1, 0], team = 1, agent = 1 }, { at = [1, 11] }]"
    text = buried(rubble(1), survivor()).replace("starts = [{ at = [1, 0], agent = 1 }]", starts)
    scenes = [Scene(text, radius=12, **options) for _ in range(2)]
    for busy in ("dig", "save", "north", "west"):
        scenes[0].play("stay", busy)
        scenes[1].play("stay", "sleep")
        assert look_alike(scenes) and not look_alike(scenes, "agent_2")


def test_each_agent_has_only_its_own_briefing():
    text = world(ROWS, [(1, 0), (1, 0)], {FAR: [survivor()]})
    for shared in (True, False):
        changes = {"briefing.shared": shared, "briefing.distortion_percent": 40}
        scene = Scene(text, agents=2, set=changes)
        assert np.array_equal(scene.window(1), scene.window(2)) == shared
