//! The built-in teams. They see what a student's agent sees, and no more.
//!
//! Internal to ARES. Every team is deterministic: its replies depend on its seed and its percepts.

mod adventurers;
mod battery;
mod belief;
mod blackboard;
mod candidate;
pub mod cells;
mod champion;
mod connection;
pub mod dice;
mod dispatch;
mod facts;
mod firefighters;
mod greedy;
mod idle;
pub mod kit;
mod leads;
mod mail;
mod market;
mod master_slave;
mod negotiation;
mod path;
mod random;
mod rescuer;
mod rules;
mod safety;
pub mod search;
mod selected_info;
mod silent;
mod starter;
mod strategy;
mod super_agent;
mod walker;

use std::io::{self, BufRead, Write};

use ares_protocol::json::Reply;
use ares_protocol::{AgentId, Briefing, Turn, Welcome};

use walker::Aim;

/// The anchors of a path assignment.
pub const FEWEST_STEPS: &str = "fewest-steps";
pub const CHEAPEST_PATH: &str = "cheapest-path";

const TEAMS: [(&str, AgentFactory); 17] = [
    ("idle", |_, _, _| Box::new(idle::Idle)),
    ("random", |_, _, seed| Box::new(random::Random(dice::Dice::new(seed)))),
    ("starter", starter::new_agent),
    ("silent", silent::new_agent),
    ("champion", champion::new_agent),
    (FEWEST_STEPS, |welcome, briefing, _| walker::new_agent(Aim::FewestSteps, welcome, briefing)),
    (CHEAPEST_PATH, |welcome, briefing, _| walker::new_agent(Aim::LeastEnergy, welcome, briefing)),
    ("greedy", greedy::new_agent),
    ("super-agent", strategy::new_agent::<super_agent::SuperAgent>),
    ("selected-info", strategy::new_agent::<selected_info::SelectedInfo>),
    ("blackboard", strategy::new_agent::<blackboard::Blackboard>),
    ("master-slave", strategy::new_agent::<master_slave::MasterSlave>),
    ("negotiation", strategy::new_agent::<negotiation::Negotiation>),
    ("market", strategy::new_agent::<market::Market>),
    ("firefighters", firefighters::new_agent),
    ("dispatch", dispatch::new_agent),
    ("adventurers", adventurers::new_agent),
];

pub const NAMES: &[&str] = &{
    let (mut names, mut index) = ([""; TEAMS.len()], 0);
    while index < names.len() {
        names[index] = TEAMS[index].0;
        index += 1;
    }
    names
};

/// One member of a team. It does no I/O, so that it can play in any process.
pub trait Agent: Send {
    fn turn(&mut self, turn: &Turn) -> Reply;

    /// The team turned out smaller or larger than the briefing said.
    fn set_team(&mut self, _team: &[AgentId]) {}
}

/// Makes an agent from its welcome, its briefing and its seed.
pub type AgentFactory = fn(&Welcome, &Briefing, u64) -> Box<dyn Agent>;

/// How to make the agents of the team `name`, if it is one of [`NAMES`].
pub fn factory(name: &str) -> Option<AgentFactory> {
    TEAMS.into_iter().find(|&(known, _)| known == name).map(|(_, factory)| factory)
}

/// Plays one agent of the team `name` over the `json` dialect, until the game is over for it.
pub fn run(name: &str, seed: u64, from: impl BufRead, to: impl Write) -> io::Result<()> {
    let new_agent = factory(name).ok_or_else(|| {
        let cause = format!("{name:?} is no built-in team; choose from {}", NAMES.join(", "));
        io::Error::new(io::ErrorKind::InvalidInput, cause)
    })?;
    connection::play(new_agent, seed, from, to)
}
