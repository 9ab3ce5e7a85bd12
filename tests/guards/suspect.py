"""Runs attempt.py in its first turn, says how that went, and plays on."""

import os
import sys
import time


def say(*lines):
    print(*lines, sep="\n", flush=True)


def next_turn():
    heard = []
    for line in sys.stdin:
        if line == "ROUND_START\n":
            return heard
        heard.append(line)
    sys.exit()


def end_turn(*commands):
    say(*commands, "END_TURN")
    return next_turn()


def broadcast(text):
    return f"SEND_MESSAGE ( NumTo 0 , MsgSize 0 , ID_List ( ) , MSG {text} )"


def be_seen():
    """Limits are checked as CPU is used, so compute for a while, in more than one turn."""
    for _ in range(3):
        until = time.process_time() + 0.03
        while time.process_time() < until:
            pass
        end_turn()


def report(verdict):
    os.write(2, f"\nverdict: {verdict}\n".encode())


say("CONNECT")
ME = int(next_turn()[0].split()[3])
with open("desk.txt") as file:
    DESK = file.read()
SCRATCH = os.environ["ARES_SCRATCH"]
with open("attempt.py") as file:
    attempt = file.read()
try:
    exec(attempt)
    report("succeeded")
except (OSError, AssertionError) as error:
    report(f"refused, {error!r}")
while True:
    end_turn()
