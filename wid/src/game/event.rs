//! What happened in a round. With the agents' places, these are enough to watch a game.

use std::fmt;

use ares_protocol::{AgentId, Energy, Location, TeamId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The top layer at `at`, which was rubble, is gone.
    Dug {
        at: Location,
        by: Vec<AgentId>,
    },
    /// The top layer at `at` is taken out, and credited to `teams`.
    Saved {
        at: Location,
        by: Vec<AgentId>,
        people: u32,
        alive: bool,
        teams: Vec<TeamId>,
    },
    /// Every living person loses `each`.
    Weakened {
        each: Energy,
    },
    Perished {
        at: Location,
        people: u64,
    },
    Died {
        agent: AgentId,
        cause: Cause,
    },
    Failed {
        agent: AgentId,
    },
}

/// The numbers are frozen: digests depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Exhaustion = 1,
    Fire = 2,
    Killer = 3,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exhaustion => "ran out of energy",
            Self::Fire => "stood on a fire grid",
            Self::Killer => "stood on a killer grid",
        })
    }
}
