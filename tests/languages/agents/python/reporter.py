"""Logs its costs, trades reports, and merges each line of reports.txt. See reports.rs."""

import sys

import ares
from ares import Direction, Location

print("a print before connecting", end="")
game = ares.connect()
known, start = game.map, game.start
print(f"\n> start {start.row},{start.col} {game.start_energy} input {len(sys.stdin.read())}")
costs, distances = known.costs_from(start), known.distances_from(start)
print("> costs", *(costs.get(grid.at, -1) for grid in known))
print("> distances", *(distances.get(grid.at, -1) for grid in known))
between = (known.cost_between(start, grid.at) for grid in known)
print("> between", *(-1 if cost is None else cost for cost in between))
for turn in game.turns():
    for mail in turn.mail:
        known.merge(mail.text)
    print(f"> {turn.round} {known.report(0)}")
    if turn.round == 1:
        game.dig()
        game.move(Direction.STAY_PUT)
    elif turn.round == 2:
        game.sleep()
        game.send(known.report(turn.round) + "\0")
    elif turn.round == 3:
        game.observe(Location(0, 3))
    elif turn.round == 4:
        print("> chosen", known.report_on([Location(0, 3), Location(-1, 0), Location(2, 3)]))
        with open("reports.txt", encoding="utf-8") as lines:
            for line in lines:
                print("> merged", int(known.merge(line[:-1])), known.report(0))
