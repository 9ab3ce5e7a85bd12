//! The team that never cooperates: each agent walks to the nearest cell with a likely survivor.
//!
//! It sends no mail and waits for nobody, so it lifts heavy rubble only when teammates happen to
//! meet on it. What another team gains over this one is the worth of its cooperation.

use std::collections::BTreeSet;

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Briefing, Layer, Location, Turn, Welcome};

use crate::Agent;
use crate::battery::Battery;
use crate::belief::{Belief, Cell, Evidence};
use crate::dice::Dice;
use crate::path::{Path, Pricing};
use crate::safety::LOOK;

/// Digs at one layer before concluding that the teammates on it are not helping.
const PATIENCE: u32 = 3;

struct Greedy {
    belief: Belief,
    battery: Battery,
    dice: Dice,
    path: Option<Path>,
    /// Cells that it cannot reach, or cannot afford to clear.
    abandoned: BTreeSet<Location>,
    /// The id of the layer that it is digging at, and how often it has tried.
    digging: Option<(u32, u32)>,
}

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    Box::new(Greedy {
        belief: Belief::new(welcome, briefing),
        battery: Battery::default(),
        dice: Dice::new(seed),
        path: None,
        abandoned: BTreeSet::new(),
        digging: None,
    })
}

impl Agent for Greedy {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.belief.learn(turn);
        Reply { action: Some(self.choose()), ..Reply::default() }
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.belief.team = team.to_vec();
    }
}

impl Greedy {
    fn choose(&mut self) -> Action {
        let belief = &self.belief;
        let first =
            if belief.here().kind.is_deadly() { belief.escape() } else { belief.first_look() };
        if let Some(action) = first.or_else(|| self.battery.recharge(belief)) {
            self.digging = None;
            return action;
        }
        let task = self.work().map(|work| (work, self.belief.at)).or_else(|| self.travel());
        if let Some((wish, goal)) = task {
            if let Some(action) = self.battery.approve(&self.belief, wish) {
                return action;
            }
            self.abandoned.insert(goal);
        }
        self.battery.rest(&self.belief)
    }

    /// What there is to do on the agent's own cell.
    fn work(&mut self) -> Option<Action> {
        let (here, digging) = (self.belief.here(), self.digging.take());
        let came_for_it = self.path.as_ref().is_some_and(|path| path.goal == here.at);
        let least = if came_for_it { Evidence::Faint } else { Evidence::Strong };
        if here.evidence < least || self.abandoned.contains(&here.at) {
            return None;
        }
        // Sleep shows nothing, and others may have uncovered costlier rubble meanwhile.
        if here.seen != Some(self.belief.round) {
            return Some(LOOK);
        }
        let top = here.top?;
        let Layer::Rubble { agents, .. } = top.layer else { return Some(Action::Save) };
        let tries = digging.filter(|&(id, _)| id == top.id).map_or(0, |(_, tries)| tries);
        self.digging = Some((top.id, tries + 1));
        (agents <= here.teammates && tries < PATIENCE).then_some(Action::Dig)
    }

    /// The next action on the way to work, and where that work is.
    fn travel(&mut self) -> Option<(Action, Location)> {
        let mut path = self.path.take().filter(|path| self.is_open(&self.belief.cells[path.goal]));
        let mut direction = path.as_mut().and_then(|path| path.next_move(&self.belief));
        if direction.is_none() {
            path = self.plan(path.map(|path| path.goal));
            direction = path.as_mut().and_then(|path| path.next_move(&self.belief));
        }
        // A path of no steps leads to the agent's own cell, which is worth another look.
        let action = direction.map_or(LOOK, |direction| Action::Move { direction });
        Some((action, self.path.insert(path?).goal))
    }

    fn is_open(&self, cell: &Cell) -> bool {
        cell.evidence > Evidence::None
            && !cell.kind.is_deadly()
            && !self.abandoned.contains(&cell.at)
    }

    /// The way to the nearest work that one agent can do, the more promising first. When none is
    /// left, it goes back to heavy rubble, which somebody may have lifted since.
    fn plan(&mut self, former_goal: Option<Location>) -> Option<Path> {
        for evidence in [Evidence::Strong, Evidence::Faint] {
            if let Some(path) = self.nearest(|cell| cell.evidence == evidence && cell.lift() <= 1) {
                return Some(path);
            }
        }
        let heavy = self.belief.cells.iter().filter(|cell| self.is_open(cell));
        let heavy: Vec<_> = heavy.map(|cell| cell.at).filter(|&at| at != self.belief.at).collect();
        let goal = match former_goal.filter(|goal| heavy.contains(goal)) {
            Some(goal) => goal,
            None if heavy.is_empty() => return self.nearest(|_| true),
            None => heavy[self.dice.below(heavy.len())],
        };
        self.nearest(|cell| cell.at == goal)
    }

    /// A search that fails has walked the whole map, so its goals are not sought again.
    fn nearest(&mut self, wanted: impl Fn(&Cell) -> bool) -> Option<Path> {
        let is_goal = |cell: &Cell| wanted(cell) && self.is_open(cell);
        let mut goals = self.belief.cells.iter().filter(|cell| is_goal(cell)).peekable();
        goals.peek()?;
        let path = Path::cheapest(&self.belief, self.belief.at, Pricing::Likely, is_goal);
        if path.is_none() {
            let unreachable: Vec<_> = goals.map(|cell| cell.at).collect();
            self.abandoned.extend(unreachable);
        }
        path
    }
}
