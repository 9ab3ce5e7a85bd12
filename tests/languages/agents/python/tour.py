"""Uses the SDK's public calls, and checks what they give against each other."""

import ares

game = ares.connect()
turns = game.turns()
turn = next(turns)
start = turn.at
assert game.id in game.team
assert turn.round == 1 and turn.energy > 0 and turn.result is None
assert turn.cpu_left_ms is None or turn.cpu_left_ms > 0
assert game.rules.number("energy.max") == game.rules["energy.max"]
assert game.rules.word("communication.cost") in ("action", "free")
assert ares.Location(5, 1).distance((2, 3)) == 3
try:
    complaint = str(game.rules.number("fire_range"))
except KeyError as error:
    complaint = str(error)
assert "did you mean fire.range?" in complaint
assert game.rules.switch("briefing.move_costs")
assert len(list(game.map)) == game.map.rows * game.map.cols
assert start in game.map and (-1, 0) not in game.map
assert game.map[start].seen is None
assert game.map.cheapest_path(start, lambda grid: grid.at == start) == []
assert game.map.cheapest_path(start, lambda grid: grid.kind is ares.Kind.FIRE) is None
path = game.map.cheapest_path(start, lambda grid: grid.at != start, cost=lambda grid: 1)
assert path is not None and path == [start.step(start.towards(path[0]))]

game.draw.point("tour.point", start)
game.draw.line("tour.line", [start, *path], "cyan")
game.draw.circle("tour.circle", start, game.random.uniform(0.1, 0.5), "#ff8800")
game.draw.polygon("tour.polygon", [(0, 0), (0, 1), (1, 1)])
game.draw.fill("tour.fill", start, "green")
game.draw.text("tour.text", start, 'é"\\')
game.move(start.towards(path[0]))
turn = next(turns)
assert isinstance(turn.result, ares.Surroundings)
assert turn.at == path[0] and game.id in turn.result.here.agents
assert start in [grid.at for grid in turn.result.around]
assert game.map[start].seen == turn.round

game.draw.clear("tour.line")
game.observe(start)
turn = next(turns)
assert turn.result == ares.Observation(game.map[start])

for action, result in [
    (game.dig, ares.Surroundings),
    (game.save, ares.Surroundings),
    (game.sleep, ares.Slept),
]:
    action()
    assert isinstance(next(turns).result, result)

game.send("note", to=[game.id])
(mail,) = next(turns).mail
assert (mail.sender, mail.to, mail.text) == (game.id, (game.id,), "note")

print("tour done")
for _ in turns:
    game.sleep()
