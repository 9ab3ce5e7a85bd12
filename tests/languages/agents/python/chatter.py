"""Broadcasts awkward text, then bytes, and logs all the mail that it gets."""

import ares

game = ares.connect()
for turn in game.turns():
    for mail in turn.mail:
        print("mail", mail.sender, mail.payload.hex())
    if turn.round == 1:
        game.send(f'hello from {game.id} é"\\')
    elif turn.round == 2:
        game.send(b"\x00\xff\x0a")
