//! The starter kits' agent, as a built-in team, so that marks can be anchored on it with no other
//! language installed.
//!
//! It follows `student-template/python/agent.py` step by step, and plays exactly the same games.

mod map;

use std::collections::BTreeSet;

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Briefing, Energy, GridKind, Layer, Location, Turn, Welcome};

use self::map::{Cell, KitMap};
use crate::Agent;
use crate::rules::Rules;
use crate::safety::LOOK;

struct Starter {
    rules: Rules,
    team: Vec<AgentId>,
    map: KitMap,
    recharging: bool,
    given_up: BTreeSet<Location>,
    /// A figure on the map up to this one may be mere distortion.
    noise: u64,
}

pub fn new_agent(_: &Welcome, briefing: &Briefing, _seed: u64) -> Box<dyn Agent> {
    let rules = Rules::of(briefing);
    let largest = briefing.map.grids.iter().map(|cell| cell.survivors).max().unwrap_or(0);
    let percent = if rules.map_shows_chance { 0 } else { rules.distortion_percent };
    Box::new(Starter {
        rules,
        team: briefing.team.clone(),
        map: KitMap::new(&briefing.map, &rules),
        recharging: false,
        given_up: BTreeSet::new(),
        noise: u64::from(largest) * u64::from(percent) / 100,
    })
}

impl Agent for Starter {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.map.learn(turn);
        Reply { action: Some(self.think(turn).unwrap_or(Action::Sleep)), ..Reply::default() }
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.team = team.to_vec();
    }
}

impl Starter {
    fn think(&mut self, turn: &Turn) -> Option<Action> {
        if turn.facts.iter().any(|fact| fact.name == "refused") {
            self.given_up.insert(turn.at);
        }
        let low = self.rules.max_energy.0 / if self.recharging { 4 } else { 10 };
        self.recharging = turn.energy.0 < low;
        if let Some(action) = self.recharging.then(|| self.recharge(turn)).flatten() {
            return Some(action);
        }
        if !self.can_pay(turn, self.rules.action) {
            return None;
        }
        if self.map.cells[turn.at].seen != Some(turn.round) {
            return Some(LOOK);
        }
        self.work(turn).or_else(|| {
            let path = self.map.cheapest_path(turn.at, |cell| self.is_promising(cell))?;
            self.walk(turn, &path)
        })
    }

    fn is_promising(&self, cell: &Cell) -> bool {
        match (cell.top.map(|top| top.layer), cell.has_signal) {
            _ if self.given_up.contains(&cell.at) => false,
            (None, _) if cell.seen.is_some() => false,
            (Some(Layer::Survivor { .. } | Layer::Group { .. }), _) => true,
            (_, Some(has_signal)) => has_signal,
            (_, None) => u64::from(cell.survivors) > self.noise,
        }
    }

    fn work(&mut self, turn: &Turn) -> Option<Action> {
        let here = Some(&self.map.cells[turn.at]).filter(|here| self.is_promising(here))?;
        let Layer::Rubble { agents, energy } = here.top?.layer else { return Some(Action::Save) };
        let teammates = here.agents.iter().filter(|id| self.team.contains(id)).count();
        if agents as usize <= teammates && self.can_pay(turn, energy) {
            return Some(Action::Dig);
        }
        self.given_up.insert(turn.at);
        None
    }

    fn recharge(&mut self, turn: &Turn) -> Option<Action> {
        let is_charging = |cell: &Cell| cell.kind == GridKind::Charging;
        if self.rules.recharge_anywhere || is_charging(&self.map.cells[turn.at]) {
            return Some(Action::Sleep);
        }
        self.walk(turn, &self.map.cheapest_path(turn.at, is_charging)?)
    }

    fn walk(&mut self, turn: &Turn, path: &[Location]) -> Option<Action> {
        let (&next, &goal) = path.first().zip(path.last())?;
        if !self.can_pay(turn, self.map.cells[next].move_cost.unwrap_or(Energy::ZERO)) {
            self.given_up.insert(goal);
            return None;
        }
        Some(Action::Move { direction: turn.at.towards(next)? })
    }

    fn can_pay(&self, turn: &Turn, energy: Energy) -> bool {
        turn.energy > energy + self.rules.upkeep
    }
}
