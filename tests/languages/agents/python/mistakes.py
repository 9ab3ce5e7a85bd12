"""Gives each public call what a student might, and checks what comes of it. See mistakes.rs."""

import pdb

import ares
from ares import Direction, Location

input("before connecting")
game = ares.connect()
known, draw, turns = game.map, game.draw, game.turns()
turn = next(turns)
at, east = turn.at, turn.at.step("east")
breakpoint()
(lambda: pdb.set_trace())()  # So that every version of Python stops on this line.

assert at.towards(tuple(east)) is at.towards(known[east]) is Direction.EAST
assert at.distance(known[east]) == 1 and known[at] in known
assert known[[at.row, at.col]] == known[float(at.row), at.col] == known[turn]
assert known.cheapest_path(at, east) == known.cheapest_path(list(at), {east}) == [east]
assert known.path_cost([east]) == known.cost_between(at, known[east])
assert "energy.max" in game.rules and known.feature(None, "door") is None
draw.line("plan", None)
draw.fill("plan", known[at])
draw.text("plan", at, "half an emoji \ud83d")
game.observe((0.0, 1))
assert next(turns).result.grid.at == (0, 1)
game.move("East")
assert next(turns).at == east
game.send("half an emoji \ud83d", to=game.id)
(mail,) = next(turns).mail
assert mail.to == (game.id,) and not known.merge(mail) and not known.merge(mail.payload)

for mistake, complaint in [
    (lambda: game.move(Location(1, 1)), "write game.move(turn.at.towards(place))"),
    (lambda: game.move("up"), "'up' is no direction"),
    (lambda: at.step(None), "None is no direction"),
    (lambda: at.towards(None), "None is no place"),
    (lambda: at.distance("ab"), "'ab' is no place"),
    (lambda: game.observe((0.5, 1)), "give a whole row"),
    (lambda: game.observe((2**40, 1)), "give a whole row"),
    (lambda: game.extinguish(None), "None is no place"),
    (lambda: game.command(at), "is no command"),
    (lambda: game.command("refill", amount=[1]), "amount is [1]"),
    (lambda: game.send({"a": 1}), "send json.dumps(value)"),
    (lambda: game.send(1.5), "1.5 is no text"),
    (lambda: game.send("hi", to="2"), "'2' is no id"),
    (lambda: game.send("hi", to=[-1]), "[-1] is no id"),
    (lambda: game.teammates(["police"]), "is no role"),
    (lambda: game.rules.number(["energy.max"]), "is no rule"),
    (lambda: known[1][2], "1 is no place"),
    (lambda: known[-1, 0], "is off the"),
    (lambda: None in known, "None is no place"),
    (lambda: known.feature("door", at), "'door' is no place"),
    (lambda: known.cheapest_path(at, ares.Kind.CHARGING), "is no goal"),
    (lambda: known.cheapest_path(at, east, 1), "1 is no cost"),
    (lambda: known.costs_from(at, lambda grid: "1"), "the cost function gave '1'"),
    (lambda: known.path_cost(None), "None is no path"),
    (lambda: known.report([at]), "use report_on"),
    (lambda: known.report_on(3), "3 is no list of places"),
    (lambda: known.merge(turn.mail), "merge each mail"),
    (lambda: draw.point(at, "plan"), "'plan' is no place"),
    (lambda: draw.clear([at]), "is no name for a set"),
    (lambda: draw.circle("plan", at, "red"), "cannot draw with 'red'"),
]:
    try:
        mistake()
    except (TypeError, ValueError, KeyError) as error:
        assert complaint in str(error), f"{complaint!r} is not in {error}"
    else:
        raise AssertionError(f"nothing said {complaint!r}")

print("mistakes done")
game.refill()  # These rules have no fire.
next(turns)
