//! Replays: gzipped JSON lines. A header, a line for each round, and the result.
//!
//! A replay holds every input, so that anyone can recompute the score, and also what happened,
//! so that it can be watched after a rule is corrected.

mod drawings;
mod percept_log;
mod read;
mod verify;
mod version_1;
mod write;

use ares_protocol::{Drawings, Energy, Fact, Location, Roster};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

pub use drawings::DrawingBuffer;
pub use percept_log::{AgentLog, LoggedTurn, LoggedTurns, PerceptLog};
pub(crate) use read::read_header;
pub use read::{Entry, Reader};
pub use verify::{Refusal, Verified, verify};
pub(crate) use version_1::Scorer;
pub use write::Writer;

use crate::game::{Event, Orders};
use crate::outcome::{Entrant, Lapse, Protection};
use crate::rules::Rules;
use crate::world::{ParsedWorld, World};
use crate::{Problem, limits};

pub const FORMAT: &str = "ares-replay";
pub const VERSION: i64 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub version: i64,
    pub engine: u32,
    /// Seconds since 1970.
    pub date: u64,
    pub seed: u64,
    pub world_name: String,
    /// In the native format.
    pub world: String,
    pub rules: Rules,
    pub agents: Vec<Entrant>,
    #[serde(default)]
    pub start: RoundZero,
    #[serde(flatten)]
    pub protection: Protection,
}

/// The game before its first round, so that a viewer needs no rule to show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundZero {
    /// How the rules changed the header's world, and the badges that they gave.
    pub events: Vec<Event>,
    /// Each agent's place and energy.
    pub agents: Vec<(Location, Energy)>,
    /// By team.
    pub scores: Vec<u64>,
    /// The most points that the rule families give a team, rescues aside.
    pub most_bonus: u64,
}

impl Header {
    /// The world as it was before the rules changed it.
    pub(crate) fn read_world(&self) -> Result<World, Problem> {
        Ok(ParsedWorld::from_bytes("its world", self.world.as_bytes())?.world)
    }

    pub(crate) fn roster(&self) -> Roster {
        let mut roster = Roster::default();
        for entrant in &self.agents {
            roster.join(&entrant.team);
        }
        roster
    }

    /// Refuses a round that does not list this many turns and places.
    pub(crate) fn check_head_count(&self, turns: usize, places: usize) -> Result<(), String> {
        let agents = self.agents.len();
        if (turns, places) == (agents, agents) {
            return Ok(());
        }
        Err(format!("this round does not have the header's {agents} agents"))
    }
}

/// The version of a line in this `format`. It is read first, since a newer one may hold anything.
fn version_of(line: &[u8], format: &str) -> Option<i64> {
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
        version: i64,
    }
    let stamp: Stamp = serde_json::from_slice(line).ok()?;
    (stamp.format == format).then_some(stamp.version)
}

pub(crate) fn check_length(rounds: u32) -> Result<(), String> {
    match rounds {
        ..=limits::ROUNDS => Ok(()),
        _ => Err(format!("it has more than the limit of {} rounds", limits::ROUNDS)),
    }
}

/// One agent's turn: its orders, its CPU time and its output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct TurnRecord {
    #[serde(flatten)]
    pub orders: Orders,
    #[serde(default)]
    pub cpu_us: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lapse: Option<Lapse>,
    /// The sets of drawings that it changed.
    #[serde(default, skip_serializing_if = "Drawings::is_empty")]
    pub drawings: Drawings,
    /// The start of what it logged.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundRecord {
    pub round: u32,
    /// By agent.
    pub turns: Vec<TurnRecord>,
    /// The features that a person dropped in before this round.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interventions: Vec<Fact>,
    pub events: Vec<Event>,
    /// Each agent's place and energy after the round.
    pub agents: Vec<(Location, Energy)>,
    /// By team, after the round.
    #[serde(default)]
    pub scores: Vec<u64>,
    /// The first digits of the digest so far, to name the round in which a replay was altered.
    pub check: String,
}

#[derive(Serialize, Deserialize)]
struct LastLine<T> {
    result: T,
}
