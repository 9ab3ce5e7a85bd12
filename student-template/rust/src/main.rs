//! A starter agent. It works alone, so most heavy rubble stays put. Teach it to cooperate!

use ares::{Direction, Game, Grid, Kind, Layer, Location, Turn};
use std::collections::BTreeSet;

struct Agent {
    game: Game,
    recharging: bool,
    given_up: BTreeSet<Location>,
    noise: i64,
}

impl Agent {
    /// Acts, unless it is better to sleep.
    fn think(&mut self, turn: &Turn) -> bool {
        let here = self.game.map[turn.at].clone();
        self.game.draw.clear("plan.path");
        self.game.draw.clear("plan.goal");
        self.given_up.extend(turn.refused().map(|_| turn.at)); // It may be another role's work.
        let full = self.game.rules.number("energy.max");
        // Break off work at a tenth of the most energy, and go back to it at a quarter.
        self.recharging = turn.energy < if self.recharging { full / 4 } else { full / 10 };
        if self.recharging {
            let charges = |grid: &Grid| grid.kind == Kind::Charging;
            let stays = self.game.rules.word("energy.recharge") == "anywhere" || charges(&here);
            if stays || self.walk(turn, self.game.map.cheapest_path(turn.at, charges)) {
                return !stays;
            }
        }
        if !self.can_pay(turn, self.game.rules.number("energy.action")) {
            return false;
        } else if here.seen != Some(turn.round) {
            self.game.go(Direction::StayPut); // Look round: sleep shows nothing.
            return true;
        }
        (self.is_promising(&here) && self.work(turn, &here))
            || self.walk(turn, self.game.map.cheapest_path(turn.at, |to| self.is_promising(to)))
    }

    fn is_promising(&self, grid: &Grid) -> bool {
        match (grid.top, &grid.signals) {
            _ if self.given_up.contains(&grid.at) => false,
            (None, _) if grid.seen.is_some() => false,
            (Some(Layer::Survivor { .. } | Layer::Group { .. }), _) => true,
            (_, Some(signals)) => signals.iter().any(|&signal| signal > 0),
            (_, None) => i64::from(grid.survivors) > self.noise,
        }
    }

    /// Saves or digs, if that can be done here.
    fn work(&mut self, turn: &Turn, here: &Grid) -> bool {
        let teammates = here.agents.iter().filter(|id| self.game.team.contains(id)).count();
        if let Some(Layer::Rubble { agents, energy, .. }) = here.top {
            if agents > teammates || !self.can_pay(turn, energy) {
                // Call for help here, with game.broadcast(). Answers come in turn.mail.
                self.given_up.insert(here.at);
                return false;
            }
            self.game.dig();
        } else {
            self.game.save();
        }
        true
    }

    /// Takes the first step of a path, if there is one and it would not be the last.
    fn walk(&mut self, turn: &Turn, path: Option<Vec<Location>>) -> bool {
        let path = path.unwrap_or_default();
        let (Some(&next), Some(&goal)) = (path.first(), path.last()) else { return false };
        if !self.can_pay(turn, self.game.map[next].move_cost.unwrap_or(0)) {
            self.given_up.insert(goal);
            return false;
        }
        self.game.go(turn.at.towards(next));
        // `ares view` shows drawings on the map, as things stand after this move.
        self.game.draw.line("plan.path", &path, "cyan");
        self.game.draw.circle("plan.goal", goal, 0.45, "yellow");
        true
    }

    fn can_pay(&self, turn: &Turn, energy: i32) -> bool {
        turn.energy - self.game.rules.number("energy.upkeep") > energy
    }
}

fn main() {
    let game = ares::connect();
    // Distortion makes empty cells look occupied, so small figures on the map mean nothing.
    let largest = game.map.iter().map(|grid| i64::from(grid.survivors)).max().unwrap_or(0);
    let percent = i64::from(game.rules.number("briefing.distortion_percent"));
    let distorted = game.rules.word("briefing.survivors") == "life_energy";
    let noise = if distorted { largest * percent / 100 } else { 0 };
    let mut agent = Agent { game, recharging: false, given_up: BTreeSet::new(), noise };
    while let Some(turn) = agent.game.next_turn() {
        if !agent.think(&turn) {
            agent.game.sleep();
        }
    }
}
