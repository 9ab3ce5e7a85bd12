"""Catches nothing, has no import, and fails in its body until round 3."""

log(f"<<{get_id()} {get_round_number()} body>>")


def think():
    now, here = get_round_number(), get_location()
    log(f"<<{get_id()} {now} {here} {get_energy_level()} {len(read_messages())}>>")
    top = get_cell_info_at(here).top_layer
    if isinstance(top, Survivor):
        save()
    elif isinstance(top, Rubble) and now % 4:
        dig()
    else:
        move(list(Direction)[(get_id() + now * now) % 9])
    send_message("after the action", [])
    if now % 7 == 0:
        recharge()
    if now % 11 == 0:
        log(Message)


ready = 1 // (get_round_number() // 3)
