//! The built-in teams. They see what a student's agent sees, and no more.
//!
//! Internal to ARES. Every team is deterministic: its replies depend on its seed and its percepts.

mod adventurers;
mod battery;
mod belief;
mod blackboard;
mod caution;
pub mod cells;
mod connection;
pub mod dice;
mod dispatch;
mod facts;
mod firefighters;
mod greedy;
mod idle;
pub mod kit;
mod market;
mod master_slave;
mod member;
mod negotiation;
mod path;
mod post;
mod prospect;
mod random;
mod rescuer;
mod rules;
pub mod search;
mod selected_info;
mod super_agent;

use std::io::{self, BufRead, Write};

use ares_protocol::json::Reply;
use ares_protocol::{AgentId, Briefing, Turn, Welcome};

const TEAMS: [(&str, Recruit); 12] = [
    ("idle", |_, _, _| Box::new(idle::Idle)),
    ("random", |_, _, seed| Box::new(random::Random(dice::Dice::new(seed)))),
    ("greedy", greedy::recruit),
    ("super-agent", member::recruit::<super_agent::SuperAgent>),
    ("selected-info", member::recruit::<selected_info::SelectedInfo>),
    ("blackboard", member::recruit::<blackboard::Blackboard>),
    ("master-slave", member::recruit::<master_slave::MasterSlave>),
    ("negotiation", member::recruit::<negotiation::Negotiation>),
    ("market", member::recruit::<market::Market>),
    ("firefighters", firefighters::recruit),
    ("dispatch", dispatch::recruit),
    ("adventurers", adventurers::recruit),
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
pub trait Agent {
    fn turn(&mut self, turn: &Turn) -> Reply;

    /// The team turned out smaller or larger than the briefing said.
    fn set_team(&mut self, _team: &[AgentId]) {}
}

/// Makes an agent from its welcome, its briefing and its seed.
pub type Recruit = fn(&Welcome, &Briefing, u64) -> Box<dyn Agent>;

/// How to make the agents of the team `name`, if it is one of [`NAMES`].
pub fn recruit(name: &str) -> Option<Recruit> {
    TEAMS.into_iter().find(|&(known, _)| known == name).map(|(_, recruit)| recruit)
}

/// Plays one agent of the team `name` over the `json` dialect, until the game is over for it.
pub fn run(name: &str, seed: u64, from: impl BufRead, to: impl Write) -> io::Result<()> {
    let recruit = recruit(name).ok_or_else(|| {
        let cause = format!("{name:?} is no built-in team; choose from {}", NAMES.join(", "));
        io::Error::new(io::ErrorKind::InvalidInput, cause)
    })?;
    connection::play(recruit, seed, from, to)
}
