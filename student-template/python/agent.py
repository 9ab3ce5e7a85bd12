"""A starter agent. It works alone, so most heavy rubble stays put. Teach it to cooperate!"""

from __future__ import annotations

import ares


class Agent:
    def __init__(self, game: ares.Game) -> None:
        self.game = game
        self.recharging = False
        self.given_up: set[ares.Location] = set()
        # Distortion makes empty cells look occupied, so small figures on the map mean nothing.
        self.noise = 0
        if game.rules.word("briefing.survivors") == "life_energy":
            largest = max(grid.survivors for grid in game.map)
            self.noise = largest * game.rules.number("briefing.distortion_percent") // 100

    def think(self, turn: ares.Turn) -> None:
        game, here = self.game, self.game.map[turn.at]
        game.draw.clear("plan.path")
        game.draw.clear("plan.goal")
        if turn.refused:
            self.given_up.add(turn.at)  # Some rules leave this work to another role.
        # Break off work at a tenth of the most energy, and go back to it at a quarter.
        full = game.rules.number("energy.max")
        self.recharging = turn.energy < (full // 4 if self.recharging else full // 10)
        if self.recharging and self.recharge(turn):
            return
        if not self.can_pay(turn, game.rules.number("energy.action")):
            game.sleep()
        elif here.seen != turn.round:
            game.move(ares.Direction.STAY_PUT)  # Look round: sleep shows nothing.
        elif self.is_promising(here) and self.work(turn, here):
            return
        elif not self.walk(turn, game.map.cheapest_path(turn.at, self.is_promising)):
            game.sleep()

    def is_promising(self, grid: ares.Grid) -> bool:
        if grid.at in self.given_up or (grid.seen is not None and grid.top is None):
            return False
        if isinstance(grid.top, (ares.Survivor, ares.Group)):
            return True
        if grid.signals is not None:
            return any(signal > 0 for signal in grid.signals)
        return grid.survivors > self.noise

    def work(self, turn: ares.Turn, here: ares.Grid) -> bool:
        """Save or dig, if that can be done here."""
        teammates = sum(agent in self.game.team for agent in here.agents)
        if not isinstance(here.top, ares.Rubble):
            self.game.save()
        elif here.top.agents <= teammates and self.can_pay(turn, here.top.energy):
            self.game.dig()
        else:
            # This is the place to call for help, with game.send(). Answers come in turn.mail.
            self.given_up.add(here.at)
            return False
        return True

    def recharge(self, turn: ares.Turn) -> bool:
        """Sleep, or head for a charging cell, if there is one in reach."""
        if self.game.rules.word("energy.recharge") != "anywhere":
            path = self.game.map.cheapest_path(turn.at, lambda to: to.kind is ares.Kind.CHARGING)
            if path != []:
                return self.walk(turn, path)
        self.game.sleep()
        return True

    def walk(self, turn: ares.Turn, path: list[ares.Location] | None) -> bool:
        """Take the first step of a path, if there is one and it would not be the last."""
        if not path:
            return False
        if not self.can_pay(turn, self.game.map[path[0]].move_cost or 0):
            self.given_up.add(path[-1])
            return False
        self.game.move(turn.at.towards(path[0]))
        # `ares view` shows drawings on the map, as things stand after this move.
        self.game.draw.line("plan.path", path, "cyan")
        self.game.draw.circle("plan.goal", path[-1], 0.45, "yellow")
        return True

    def can_pay(self, turn: ares.Turn, energy: int) -> bool:
        return turn.energy > energy + self.game.rules.number("energy.upkeep")


def main() -> None:
    game = ares.connect()
    agent = Agent(game)
    for turn in game.turns():
        agent.think(turn)


if __name__ == "__main__":
    main()
