"""The numbered actions of `ares_gym`: their masks, and the commands that each stands for."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import ares
import numpy as np
from memory import BLOCKED, CHARGING, DEADLY, PEOPLE, RUBBLE, SEEN
from numpy.typing import NDArray
from observer import LEADS, Observer


class Act(NamedTuple):
    name: str
    command: str
    offset: tuple[int, int] | None = None
    """The cell that it is aimed at, as rows down and columns to the right of the agent."""
    lead: int = 0


class Speech(NamedTuple):
    name: str
    word: int
    is_radio: bool


class Actions:
    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._game = observer.game
        self._acts = _acts(observer)
        words = range(1, observer.words + 1)
        speeches = [Speech(f"say {word}", word, False) for word in words]
        if observer.has_roles:
            speeches += [Speech(f"radio {word}", word, True) for word in words]
        self._actions: list[tuple[Act | None, Speech | None]] = [(act, None) for act in self._acts]
        if self._game.rules.word("communication.cost") == "free":
            self._actions += [(act, speech) for speech in speeches for act in self._acts]
        else:
            self._actions += [(None, speech) for speech in speeches]

    def names(self) -> list[str]:
        return [" + ".join(part.name for part in action if part) for action in self._actions]

    def mask(self) -> NDArray[np.int8]:
        """1 for each action that is of use, as far as the agent knows."""
        is_useful = {act: self._is_useful(act) for act in self._acts}
        return np.array([act is None or is_useful[act] for act, _ in self._actions], np.int8)

    def play(self, action: int) -> None:
        act, speech = self._actions[action]
        if speech:
            game, at = self._game, self._observer.turn.at
            to = [mate for mate in game.team if mate != game.id] if speech.is_radio else None
            game.send(f"gym {speech.word} {at.row} {at.col}", to)
        if act:
            self._play(act)

    def _play(self, act: Act) -> None:
        game, leads = self._game, self._observer.leads
        if act.command == "move":
            game.move(ares.Direction(act.offset))
        elif act.command == "observe":
            game.observe(leads[act.lead] if act.lead < len(leads) else self._observer.turn.at)
        else:
            game.command(act.command, self._target(act) if act.offset else None)

    def _is_useful(self, act: Act) -> bool:
        observer, role = self._observer, self._game.role
        turn, memory, target = observer.turn, observer.memory, self._target(act)
        here = memory.cell(turn.at)
        may_have_people = bool(here[PEOPLE] or not here[SEEN])
        if act.name == "stay":
            return True
        if act.command == "move":
            is_barred = memory.cell(target)[[BLOCKED, DEADLY]].any() or memory.has(target, "smoke")
            return not is_barred and role != "centre"
        if act.command == "dig":
            return bool(here[RUBBLE] or not here[SEEN]) and role in (None, "ambulance")
        if act.command == "save":
            return may_have_people and not observer.has_roles
        if act.command == "sleep":
            return self._game.rules.word("energy.recharge") == "anywhere" or bool(here[CHARGING])
        if act.command == "observe":
            return act.lead < len(observer.leads)
        if act.command == "extinguish":
            return turn.water > 0 and (memory.has(target, "smoke") or memory.has(target, "blaze"))
        if act.command == "refill":
            is_near = any(memory.has(turn.at.step(way), "hydrant") for way in ares.Direction)
            return is_near and turn.water < observer.badge("tank", "capacity")
        if act.command == "load":
            return role == "ambulance" and not turn.carrying and may_have_people
        if act.command == "unload":
            return turn.carrying
        if act.command == "clear":
            return role == "police" and memory.has(target, "blockade")
        return memory.has(target, "hunter")

    def _target(self, act: Act) -> ares.Location:
        at, (down, right) = self._observer.turn.at, act.offset or (0, 0)
        return ares.Location(at.row + down, at.col + right)


def _acts(observer: Observer) -> list[Act]:
    def aimed(command: str, reach: int, own_cell: bool = False) -> list[Act]:
        cells = product(range(-reach, reach + 1), range(-reach, reach + 1))
        return [Act(f"{command} {r},{c}", command, (r, c)) for r, c in cells if r or c or own_cell]

    acts = [Act(way.name.lower().removesuffix("_put"), "move", way.value) for way in ares.Direction]
    acts += [Act(name, name) for name in ("dig", "save", "sleep")]
    acts += [Act(f"observe lead_{lead + 1}", "observe", lead=lead) for lead in range(LEADS)]
    if observer.has_fire:
        reach = observer.game.rules.number("fire.range")
        acts += [*aimed("extinguish", reach, own_cell=True), Act("refill", "refill")]
    if observer.has_roles:
        acts += [Act("load", "load"), Act("unload", "unload"), *aimed("clear", 1)]
    if observer.has_dungeon:
        acts += aimed("attack", 1)
    return acts
