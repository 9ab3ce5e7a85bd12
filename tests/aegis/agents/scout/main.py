"""Plays alone under hidden costs, and reads in each turn what its move has just revealed."""

from aegis_game.stub import *


def costs():
    places = [Location(x, y) for x in range(6) for y in range(6)]
    return [get_cell_info_at(place).move_cost for place in places if on_map(place)]


def think():
    now, here = get_round_number(), get_location()
    log(f"<<{get_id()} {now} {here} {get_energy_level()} {costs()}>>")
    if isinstance(get_cell_info_at(here).top_layer, Survivor):
        save()
        return
    ways = [way for way in Direction if on_map(here.add(way))]
    ways = [way for way in ways if not get_cell_info_at(here.add(way)).is_killer_cell()]
    move(ways[(get_id() + now * now) % len(ways)] if ways else Direction.CENTER)
    # The move that ends the game reveals nothing.
    if now < 40 and get_energy_level() > 20:
        log(f"<<{get_id()} {now} {get_location()} {get_energy_level()} {costs()}>>")
        if now % 5 == 0:
            raise ValueError("on purpose")
