"""Uses every call of the rule families, and logs all that it learns. See families.rs."""

import ares
from ares import Direction, Location

KINDS = ("blaze", "smoke", "doused", "blockade", "hunter", "door", "goal", "refuge")
FIRE, BLOCKADE, HUNTER = Location(3, 0), Location(1, 3), Location(2, 2)


def places(path):
    return "none" if path is None else "".join(f"({at.row},{at.col})" for at in path)


def described(facts):
    return "".join(
        f"[{fact.name}{places([fact.at] if fact.at else [])}"
        + "".join(f" {key}={value}" for key, value in sorted(fact.values.items()))
        + "]"
        for fact in facts
    )


def report(turn):
    def say(topic, text):
        print(f"> {turn.round} {topic} {text}")

    say("result", "some" if turn.result else "none")
    say("refused", turn.refused or "no")
    say("water", turn.water)
    say("carrying", int(turn.carrying))
    say("calls", places(turn.calls))
    say("badges", f"{turn.badge('arms').number('damage')} {turn.badge('role').word('name')}")
    say("facts", described(turn.facts))
    say("burning", places([grid.at for grid in game.map if grid.kind is ares.Kind.FIRE]))
    say("shed", described(game.map.features_at(Location(3, 1))))
    for kind in KINDS:

        def has(grid, kind=kind):
            return game.map.feature(grid.at, kind)

        path = places(game.map.cheapest_path(turn.at, has))
        approach = places(game.map.cheapest_approach(turn.at, has))
        say(kind, f"{described(game.map.features(kind))} path {path} approach {approach}")


game = ares.connect()
print(f"> 0 role {game.role} range {game.rules.number('fire.range')}")
print(f"> 0 briefing {described(game.facts)}")
for role in ("ambulance", "brigade", "police", "centre"):
    print(f"> 0 {role}" + "".join(f" {agent}" for agent in game.teammates(role)))
actions = {
    1: lambda: game.move(Direction.NORTH),
    2: lambda: game.extinguish(FIRE),
    3: game.refill,
    4: game.load,
    5: lambda: game.command("move", direction="east", pace=2),
    6: game.unload,
    7: lambda: game.clear(BLOCKADE),
    8: lambda: game.attack(HUNTER),
    9: lambda: game.command("attack", HUNTER),
}
for turn in game.turns():
    report(turn)
    actions.get(turn.round, lambda: game.move(Direction.EAST))()
