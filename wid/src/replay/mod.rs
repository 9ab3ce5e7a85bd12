//! Replays: gzipped JSON lines. A header, a line for each round, and the result.
//!
//! A replay holds every input, so that anyone can recompute the score, and also what happened,
//! so that it can be watched after a rule is corrected.

mod memoir;
mod read;
mod verify;
mod write;

use ares_protocol::{Drawings, Energy, Fact, Location};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

pub use memoir::{Life, Lived, Memoir};
pub(crate) use read::read_header;
pub use read::{Entry, Reader};
pub use verify::{Refusal, Verified, verify};
pub use write::Writer;

use crate::game::{Event, Game, Orders};
use crate::limits;
use crate::outcome::{Entrant, Lapse, Protection};
use crate::rules::Rules;
use crate::world::World;

pub const FORMAT: &str = "ares-replay";
pub const VERSION: i64 = 1;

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
    #[serde(flatten)]
    pub protection: Protection,
}

impl Header {
    /// The game before its first round, with everyone in it.
    pub(crate) fn game(&self, world: World) -> Game {
        let mut game = Game::new(world, self.rules.clone(), self.seed);
        for entrant in &self.agents {
            game.join(&entrant.team);
        }
        game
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

/// What the kernel has to say of one agent's turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct TurnRecord {
    #[serde(flatten)]
    pub orders: Orders,
    #[serde(default)]
    pub cpu_us: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lapse: Option<Lapse>,
    /// The sets that it swapped.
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
    /// The first digits of the digest so far, to name the round in which a replay was altered.
    pub check: String,
}

#[derive(Serialize, Deserialize)]
struct LastLine<T> {
    result: T,
}
