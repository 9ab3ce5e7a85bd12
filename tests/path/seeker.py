"""An agent of the kind that a student writes for the path assignment. The test sets STEP_PRICE."""

import heapq

import ares

STEP_PRICE = 0


def first_step(game, start, goal):
    best = {start: 0}
    parent = {}
    todo = [(0, start)]
    while todo:
        cost, here = heapq.heappop(todo)
        if here == goal:
            break
        if cost > best[here]:
            continue
        for direction in ares.Direction:
            there = here.step(direction)
            if there not in game.map or game.map[there].kind in (ares.Kind.FIRE, ares.Kind.KILLER):
                continue
            total = cost + STEP_PRICE + (game.map[there].move_cost or 1)
            if there not in best or total < best[there]:
                best[there] = total
                parent[there] = here
                heapq.heappush(todo, (total, there))
    while parent[goal] != start:
        goal = parent[goal]
    return goal


game = ares.connect()
goal = next(grid.at for grid in game.map if grid.survivors)
for turn in game.turns():
    if turn.at == goal:
        game.save()
    elif turn.round == 1 and not game.rules.switch("briefing.move_costs"):
        game.move(ares.Direction.STAY_PUT)
    else:
        game.move(turn.at.towards(first_step(game, turn.at, goal)))
