"""Uses every call, well and badly, and logs all that it is told."""

import json

from aegis_game.stub import *

state = get_id()
known_ids = {get_id()}
last_top = None


def draw(count):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return state // 256 % count


def pick(choices):
    return choices[draw(len(choices))]


def say(label, value):
    log(f"<<{get_id()} {get_round_number()} {label} {json.dumps(str(value))}>>")


def attempt(label, call):
    try:
        call()
        say(label, "done")
    except KeyError:
        say(label, "no such agent")
    except Exception:
        say(label, "refused")


def anywhere():
    return Location(draw(7) - 1, draw(7) - 1)


def look():
    global last_top
    say("self", [get_location(), get_energy_level(), get_team(), get_lumens()])
    say("type", [get_type().name, [it.energy_multiplier for it in AgentType]])
    say("lists", [get_survs(), get_spawns(), get_charging_cells(), set(get_survs())])
    places = [Location(x, y) for x in range(-1, 7) for y in range(-1, 7)]
    cells = [get_cell_info_at(place) for place in places if on_map(place)]
    say("costs", [cell.move_cost for cell in cells])
    say("stacks", [(it.location, it.layers, it.agents) for it in cells if it.layers or it.agents])
    for cell in cells:
        known_ids.update(cell.agents)
    cell = pick(cells)
    say("cell", [cell, cell.type, cell.type.value, cell.is_killer_cell()])
    say("same top", cell.top_layer is not None and cell.top_layer == last_top)
    last_top = cell.top_layer
    say("mail", read_messages())
    say("older mail", read_messages(get_round_number() - draw(7)))
    known_ids.update([message.sender_id for message in read_messages()])


def reckon():
    one, other, way = anywhere(), anywhere(), pick(list(Direction))
    say("turns", [way, way.dx, way.dy, way.rotate_left(), way.rotate_right(), way.get_opposite()])
    say("places", [one.add(way), one.direction_to(other), one.distance_to(other), hash(one)])
    say("order", [one.is_adjacent_to(other), one < other, one >= other, one == other, one != other])
    say("other types", [one != None, one == (one.x, one.y), one < 3, get_team().opponent()])
    steps = before = [1]
    steps += [2]
    say("update", [before, steps])


def talk():
    ids = sorted(known_ids)
    text = pick(
        ["hi", "", 'a "b" \\ \n \u00e9', "\x1e[", 7, (get_location(), [1.5, None], {"a": True})]
    )
    to = pick([[], None, [pick(ids), pick(ids), pick(ids)], [pick(ids), 5, pick(ids)]])
    attempt("send", lambda: send_message(text, to))


def act():
    top = get_cell_info_at(get_location()).top_layer
    choice = draw(14)
    if choice < 5 and top is not None:
        choice = 5 if isinstance(top, Rubble) else 6
        say("top", top.is_alive() if isinstance(top, Survivor) else top.agents_required)
    if choice == 5:
        attempt("dig", dig)
    elif choice == 6:
        attempt("save", save)
        return  # What a save costs is known only as the round ends.
    elif choice == 7:
        attempt("recharge", recharge)
    elif choice in (8, 9):
        attempt("scan", lambda: drone_scan(pick([anywhere(), anywhere(), anywhere(), None])))
    elif choice != 10:
        attempt("move", lambda: move(pick([*Direction, None])))
    say("after", get_location())
    # Under hidden costs, the first move of an agent has a price that it cannot know yet.
    if get_round_number() > 1:
        say("energy after", get_energy_level())


def think():
    look()
    reckon()
    if draw(3) == 0:
        talk()
    if get_round_number() == 1:
        move(Direction.CENTER)
    else:
        act()
    if draw(4) == 0:
        attempt("second action", pick([recharge, lambda: drone_scan(Location(0, 0))]))
    if draw(8) == 0:
        attempt("look off the map", lambda: get_cell_info_at(pick([Location(9, 9), None])))
        attempt("predict", lambda: predict(1, 1))
        attempt("predictions", read_pending_predictions)
        attempt("spawn", lambda: spawn_agent(Location(9, 9), AgentType.MEDIC))
    if draw(12) == 0:
        raise ValueError("on purpose")
