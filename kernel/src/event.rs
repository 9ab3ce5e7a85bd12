//! What the kernel reports to a front end while a game runs.

use std::net::SocketAddr;

use ares_protocol::AgentId;
use ares_wid::outcome::Outcome;
use serde::Serialize;

#[derive(Debug)]
pub enum GameEvent {
    Warning(String),
    Listening(SocketAddr),
    /// The next to connect takes this seat, and needs this `ARES_SEED` to play as it would have.
    Vacant {
        id: AgentId,
        seed: u32,
        address: SocketAddr,
    },
    Joined {
        id: AgentId,
        team: String,
    },
    /// An agent that the kernel is starting.
    Waiting {
        id: AgentId,
        team: String,
    },
    /// It has read its briefing, or has failed.
    Ready(AgentId),
    /// The replay's next line, in a game that is watched.
    Line(Vec<u8>),
    /// In a game whose [`crate::Config`] follows the logs.
    Logged(LogLine),
    /// The last event of a [`crate::LiveGame`] that did not fail.
    Finished(Box<Outcome>),
}

/// One line of an agent's log. Its text is the agent's, and may hold control characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LogLine {
    pub agent: AgentId,
    /// 0 at start-up.
    pub round: u32,
    pub text: String,
    /// Whether ARES wrote it, and not the agent.
    pub is_note: bool,
}

impl GameEvent {
    /// The words for a warning, or for what a user needs in order to connect an agent.
    pub fn notice(&self) -> Option<String> {
        match self {
            Self::Warning(warning) => Some(warning.clone()),
            Self::Listening(address) => Some(format!("listening on {address}")),
            Self::Vacant { id, seed, address } => Some(format!(
                "start agent {id} yourself, with: ARES_CONNECT={address} ARES_SEED={seed} PYTHONHASHSEED=0"
            )),
            _ => None,
        }
    }
}
