//! A team that knows the whole world and needs no messages.
//!
//! It searches for a good order of jobs and a crew for each, and then plays that in the real game.

mod atlas;
mod march;
mod record;
mod schedule;
mod search;
mod trip;

use ares_protocol::Action;
use ares_wid::GameSpec;
use ares_wid::families::Family;
use ares_wid::game::Orders;
use ares_wid::rules::Rules;

use crate::ceiling::{self, survey::Survey};
use atlas::Atlas;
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

/// Says why the planner does not apply to these rules.
pub fn suits(rules: &Rules) -> Result<(), String> {
    let refuse =
        |family: &Family| Err(format!("it does not apply under the {} rules", family.name));
    rules.families().next().map_or(Ok(()), refuse)
}

/// The same arguments give the same plan on every machine.
pub fn plan(game: &GameSpec) -> Plan {
    let survey = Survey::new(game);
    let atlas = Atlas::new(&survey);
    let scheduler = Scheduler::new(&survey, &atlas);
    let jobs = search::best_jobs(&scheduler, ceiling::of_survey(&survey));
    march::play(&survey, &atlas, scheduler.itineraries(jobs))
}
