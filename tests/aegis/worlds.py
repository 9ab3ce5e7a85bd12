"""Seeded random worlds in the protobuf format of AEGIS."""

import random

NORMAL, SPAWN, KILLER, CHARGING = range(4)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def message(*fields):
    """Each field is its tag, with a number or the bytes of a message."""
    return b"".join(
        varint(tag << 3) + varint(value)
        if isinstance(value, int)
        else varint(tag << 3 | 2) + varint(len(value)) + value
        for tag, value in fields
    )


def place(x, y):
    return message((1, x), (2, y))


def layer(draw):
    identity = (1, draw.randrange(50))
    if draw.random() < 0.5:
        return message((1, message(identity, (2, draw.choice([0, 3, 9, 40, 100])))))
    return message((2, message(identity, (2, draw.choice([0, 2, 7, 30])), (3, draw.randint(1, 3)))))


def world(seed, agents):
    draw = random.Random(seed)
    width, height = draw.randint(3, 6), draw.randint(3, 6)
    places = [(x, y) for y in range(height) for x in range(width)]
    kinds = {at: draw.choices([NORMAL, KILLER, CHARGING], [20, 1, 4])[0] for at in places}
    spawns = draw.sample(places, draw.randint(1, 4))
    kinds.update((at, SPAWN) for at in spawns)
    crowding = draw.choice([0.1, 0.3, 0.8])
    fields = [(1, width), (2, height), (3, draw.randrange(10_000))]
    fields.append((4, draw.choice([25, 90, 400, 998, 1300])))
    for at in places:
        depth = draw.randint(1, 3) if draw.random() < crowding else 0
        layers = [(5, layer(draw)) for _ in range(depth)]
        cost = draw.choice([0, 1, 1, 1, 2, 5, 11])
        fields.append((5, message((1, place(*at)), (2, cost), (3, kinds[at]), *layers)))
    # An entry may repeat a place, or name one that is no spawn cell.
    for _ in range(draw.randint(0, 4)):
        amount = draw.randint(0, min(2, agents))
        agents -= amount
        at = draw.choice([*spawns, draw.choice(places)])
        fields.append((7, message((1, place(*at)), (2, amount))))
    return message(*fields)
