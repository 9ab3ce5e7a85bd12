//! A team that knows the whole world and needs no messages.
//!
//! It searches for a good order of jobs and a crew for each, and then plays that in the real game.

mod play;
mod record;
mod routes;
mod schedule;
mod search;
mod trip;

use ares_protocol::Action;
use ares_wid::game::Orders;
use ares_wid::rules::{Pay, Rules};
use ares_wid::{GameSpec, Session};

use crate::ceiling::{self, start::GameStart};
use routes::Routes;
use schedule::Scheduler;

pub use record::write_replay;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// What the game gives for the orders.
    pub score: u64,
    /// By round, then by agent. After these, everybody sleeps.
    actions: Vec<Vec<Action>>,
    agents: usize,
}

impl Plan {
    /// For each agent, in a round counted from 1.
    pub fn orders(&self, round: u32) -> Vec<Orders> {
        let planned = round.checked_sub(1).and_then(|index| self.actions.get(index as usize));
        let action = |agent: usize| {
            planned.map_or(Action::Sleep, |actions: &Vec<Action>| actions[agent].clone())
        };
        (0..self.agents)
            .map(|agent| Orders { action: Some(action(agent)), ..Orders::default() })
            .collect()
    }
}

/// The planner knows only the classic rules, and seeks only rescues.
#[derive(Debug, thiserror::Error)]
#[error("it does not apply under the {name} rules")]
pub struct UnsupportedRules {
    name: &'static str,
}

pub fn supports(rules: &Rules) -> Result<(), UnsupportedRules> {
    match rules.families().next() {
        Some(family) => Err(UnsupportedRules { name: family.name }),
        None if rules.is_path() => Err(UnsupportedRules { name: "path" }),
        None if has_aegis_costs(rules) => Err(UnsupportedRules { name: "AEGIS" }),
        None => Ok(()),
    }
}

/// Whether a rule that came with the preset `aegis-game` changes what a plan costs or wins.
fn has_aegis_costs(rules: &Rules) -> bool {
    let Rules { energy, rubble, survivors, score, .. } = rules;
    energy.capped
        || energy.rescue.0 > 0
        || rubble.pay == Pay::Always
        || !survivors.saved_at_once
        || score.life > 0
}

/// The same arguments give the same plan on every machine.
pub fn plan(game: &GameSpec) -> Plan {
    let start = GameStart::new(game);
    let routes = Routes::new(&start);
    let scheduler = Scheduler::new(&start, &routes);
    let jobs = search::best_jobs(&scheduler, ceiling::bound_from(&start));
    play::play(&start, &routes, scheduler.itineraries(jobs))
}

/// For an agent that plays alone, where the rules score by energy.
pub fn least_energy(game: &GameSpec) -> Option<u64> {
    let mut session = Session::new(game.clone());
    session.join("team");
    session.outcome().teams[0].energy?.least
}
