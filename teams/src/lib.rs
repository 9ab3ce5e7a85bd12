//! The built-in teams. They see what a student's agent sees, and no more.
//!
//! Internal to ARES. Every team is deterministic: its replies depend on its seed and its percepts.

mod adventurers;
mod battery;
mod belief;
mod blackboard;
mod connection;
mod dice;
mod dispatch;
mod firefighters;
mod greedy;
mod idle;
pub mod kit;
mod market;
mod master_slave;
mod member;
mod negotiation;
mod path;
mod prospect;
mod random;
mod rescuer;
mod rules;
mod selected_info;
mod super_agent;

use std::io::{self, BufRead, Write};

use ares_protocol::json::Reply;
use ares_protocol::{AgentId, Briefing, Turn, Welcome};

pub const NAMES: &[&str] = &[
    "idle",
    "random",
    "greedy",
    "super-agent",
    "selected-info",
    "blackboard",
    "master-slave",
    "negotiation",
    "market",
    "firefighters",
    "dispatch",
    "adventurers",
];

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
    Some(match name {
        "idle" => |_, _, _| Box::new(idle::Idle),
        "random" => |_, _, seed| Box::new(random::Random(dice::Dice::new(seed))),
        "greedy" => {
            |welcome, briefing, seed| Box::new(greedy::Greedy::new(welcome, briefing, seed))
        }
        "super-agent" => member::recruit::<super_agent::SuperAgent>,
        "selected-info" => member::recruit::<selected_info::SelectedInfo>,
        "blackboard" => member::recruit::<blackboard::Blackboard>,
        "master-slave" => member::recruit::<master_slave::MasterSlave>,
        "negotiation" => member::recruit::<negotiation::Negotiation>,
        "market" => member::recruit::<market::Market>,
        "dispatch" => dispatch::recruit,
        "adventurers" => adventurers::Adventurer::recruit,
        "firefighters" => firefighters::recruit,
        _ => return None,
    })
}

/// Plays one agent of the team `name` over the `json` dialect, until the game is over for it.
pub fn run(name: &str, seed: u64, from: impl BufRead, to: impl Write) -> io::Result<()> {
    let recruit = recruit(name).ok_or_else(|| {
        let cause = format!("{name:?} is no built-in team; choose from {}", NAMES.join(", "));
        io::Error::new(io::ErrorKind::InvalidInput, cause)
    })?;
    connection::play(recruit, seed, from, to)
}
