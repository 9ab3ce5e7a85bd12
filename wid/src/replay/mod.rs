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

use crate::game::{Event, Game, Orders, Played, Post};
use crate::limits;
use crate::outcome::{Entrant, Lapse, Outcome, Protection, Usage};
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

/// A game with its bookkeeping. Playing and verifying both go through it, so they cannot differ.
pub struct Match {
    game: Game,
    header: Header,
    usage: Vec<Usage>,
}

impl Match {
    /// The header's agents have joined `game`.
    pub fn new(mut game: Game, header: Header) -> Self {
        for (index, entrant) in header.agents.iter().enumerate() {
            if entrant.dialect.is_some_and(ares_protocol::Dialect::is_framed) {
                game.treat_as_framed(ares_protocol::AgentId::from_index(index));
            }
        }
        Self { usage: vec![Usage::default(); header.agents.len()], game, header }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn play(&mut self, turns: &[TurnRecord], interventions: &[Fact]) -> Played {
        let (mut played, post) = self.play_holding_mail(turns, interventions);
        post.deliver(&mut played.turns);
        played
    }

    pub(crate) fn play_holding_mail(
        &mut self,
        turns: &[TurnRecord],
        interventions: &[Fact],
    ) -> (Played, Post) {
        self.game.intervene(interventions);
        for (usage, turn) in self.usage.iter_mut().zip(turns) {
            usage.add(turn.cpu_us, turn.lapse);
        }
        self.game.play_holding_mail(turns.iter().map(|turn| &turn.orders))
    }

    /// The round that was just played.
    pub fn record(
        &self,
        turns: Vec<TurnRecord>,
        interventions: Vec<Fact>,
        events: Vec<Event>,
    ) -> RoundRecord {
        let mut check = self.game.digest();
        check.truncate(8);
        let agents = self.game.agents().iter().map(|agent| (agent.at, agent.energy)).collect();
        RoundRecord { round: self.game.round(), turns, interventions, events, agents, check }
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::new(&self.game, &self.header, &self.usage)
    }
}
