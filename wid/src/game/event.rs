//! What happened in a round. With the agents' places, these are enough to watch a game.

use ares_protocol::{AgentId, Energy, Fact, GridKind, Layer, Location, Name, TeamId};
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
    /// The agent's command had no effect. This and all below come only from rule families.
    Refused {
        agent: AgentId,
        why: Name,
    },
    /// A feature appears, or takes the place of the one of its kind on that cell.
    Put {
        feature: Fact,
    },
    Removed {
        at: Location,
        feature: Name,
    },
    /// The cell is now of this kind.
    Turned {
        at: Location,
        kind: GridKind,
    },
    /// The cell's whole stack as the round ends, from the top.
    Restacked {
        at: Location,
        layers: Vec<Layer>,
    },
    /// The agent has a new badge, or a new state of one.
    Pinned {
        agent: AgentId,
        badge: Fact,
    },
    Unpinned {
        agent: AgentId,
        badge: Name,
    },
    /// The agent's team wins points for something other than a rescue.
    Scored {
        agent: AgentId,
        points: u32,
    },
    /// Of those that the sender's message of this index was for, only these hear it.
    Heard {
        from: AgentId,
        message: u32,
        by: Vec<AgentId>,
    },
}

/// The numbers are frozen, since digests depend on them. So are the words, since results store them
/// and `verify` compares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    #[strum(to_string = "ran out of energy")]
    Exhaustion = 1,
    #[strum(to_string = "stood on a fire grid")]
    Fire = 2,
    #[strum(to_string = "stood on a killer grid")]
    Killer = 3,
    #[strum(to_string = "lost its last energy to wounds")]
    Wounds = 4,
}
