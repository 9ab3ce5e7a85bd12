"""What the Python agents of these tests share."""

import hashlib
import os
import sys
import time

BLOCK = bytes(16384)


def say(*lines):
    print(*lines, sep="\n", flush=True)


def log(text):
    os.write(2, f"{text}\n".encode())


def turns():
    """Connects, then yields what was heard before each ROUND_START."""
    say("CONNECT")
    heard = []
    for line in sys.stdin:
        if line == "ROUND_START\n":
            yield heard
            heard = []
        else:
            heard.append(line.strip())


def think(milliseconds):
    """Hashing releases the interpreter's lock, so threads really run side by side."""
    until = time.thread_time() + milliseconds / 1000
    while time.thread_time() < until:
        hashlib.sha256(BLOCK)
