//! The two lone agents that anchor the marks of a path assignment.

use ares_protocol::json::Reply;
use ares_protocol::{Action, Briefing, Energy, Layer, Location, Turn, Welcome};

use crate::Agent;
use crate::belief::Belief;
use crate::search::Search;

/// The guess for a hidden cost. A low one makes the agent try ground that it has not seen.
const UNSEEN_COST: Energy = Energy(1);

/// What an agent keeps lowest. The other of the two breaks ties.
#[derive(Clone, Copy)]
pub enum Aim {
    FewestSteps,
    LeastEnergy,
}

/// Heads for the cell with most life, and plans its way again in each turn. It never stops to look.
struct Walker {
    belief: Belief,
    aim: Aim,
    knows_costs: bool,
}

pub fn new_agent(aim: Aim, welcome: &Welcome, briefing: &Briefing) -> Box<dyn Agent> {
    let knows_costs = crate::rules::switch(briefing, "briefing.move_costs");
    Box::new(Walker { belief: Belief::new(welcome, briefing), aim, knows_costs })
}

impl Walker {
    fn decide(&self) -> Option<Action> {
        let Belief { cells, at, .. } = &self.belief;
        let goal = cells.iter().filter(|cell| cell.life > 0).max_by_key(|cell| cell.life)?;
        if goal.at != *at {
            return Some(Action::Move { direction: at.towards(self.next_step(goal.at)?)? });
        }
        Some(match goal.top.map(|top| top.layer) {
            Some(Layer::Rubble { .. }) => Action::Dig,
            _ => Action::Save,
        })
    }

    fn next_step(&self, goal: Location) -> Option<Location> {
        let Belief { cells, at, rules, .. } = &self.belief;
        let enter = |(first, second): (u64, u64), at: Location| {
            let cell = &cells[at];
            let is_known = self.knows_costs || cell.seen.is_some();
            let cost = if is_known { cell.move_cost } else { UNSEEN_COST };
            let energy = u64::from((cost + rules.upkeep).0);
            (!cell.kind.is_deadly()).then_some(match self.aim {
                Aim::FewestSteps => (first + 1, second + energy),
                Aim::LeastEnergy => (first + energy, second + 1),
            })
        };
        let mut search = Search::new(cells.size(), [(*at, (0, 0))], enter);
        search.find(|&(at, _)| at == goal)?;
        search.steps_back(goal).last()
    }
}

impl Agent for Walker {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.belief.learn(turn);
        Reply { action: Some(self.decide().unwrap_or(Action::Sleep)), ..Reply::default() }
    }
}
