"""Plays an agent that was written for AEGIS: `python3 -m ares_aegis main.py`.

Importing it has no side effects, so that one process can load it for many agents.
"""

from .runner import main

__all__ = ["main"]
