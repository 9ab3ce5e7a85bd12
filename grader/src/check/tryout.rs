//! A game under the course's own rules, which only a problem ends early.
//!
//! No clock ends it, so a busy machine plays the same rounds as an idle one.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use ares_kernel::{Config, Frame, GameEvent, ProtocolStats};
use ares_wid::outcome::{AgentOutcome, Outcome};
use ares_wid::replay::{Header, RoundRecord, TurnRecord};
use ares_wid::{GameSpec, Places};

pub struct Tryout {
    /// As `ares run` takes it.
    pub world: PathBuf,
    pub header: Header,
    pub rounds: Vec<RoundRecord>,
    pub outcome: Outcome,
    pub replay: Option<PathBuf>,
    /// Whether the team's author has never seen the protocol's words.
    pub has_sdk: bool,
    pub places: Places,
    conduct: Vec<ProtocolStats>,
}

/// One agent's part in a tryout.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub tryout: &'a Tryout,
    pub outcome: &'a AgentOutcome,
    pub conduct: &'a ProtocolStats,
}

impl Tryout {
    pub fn play(
        (world, spec): &(PathBuf, GameSpec),
        config: &Config,
        most_rounds: u32,
    ) -> Result<Self> {
        let (mut header, mut records, enough) = (None, Vec::new(), Cell::new(false));
        let mut follow = |news| {
            let GameEvent::Line(line) = news else { return };
            if header.is_none() {
                header = Some(serde_json::from_slice::<Header>(&line));
            } else if let Ok(record) = serde_json::from_slice::<RoundRecord>(&line) {
                let went_wrong =
                    |turn: &TurnRecord| turn.lapse.is_some() || turn.orders.failure.is_some();
                enough.set(record.round >= most_rounds || record.turns.iter().any(went_wrong));
                records.push(record);
            }
        };
        let (outcome, conduct) = ares_kernel::observe(spec, config, &mut follow, &|| enough.get())?;
        ensure!(!config.interrupted.load(Ordering::Relaxed), "interrupted");
        let header = header.ok_or_else(|| anyhow::anyhow!("the game did not begin"))??;
        let (world, has_sdk) = (world.clone(), config.teams[0].has_sdk());
        let replay = config.recording.file.clone();
        let places = spec.rules.places(spec.world.rows());
        Ok(Self { world, places, header, rounds: records, outcome, replay, has_sdk, conduct })
    }

    pub fn agents(&self) -> impl Iterator<Item = Agent<'_>> {
        let outcomes = self.outcome.teams.iter().flat_map(|team| &team.agents);
        outcomes.zip(&self.conduct).map(|(outcome, conduct)| Agent {
            tryout: self,
            outcome,
            conduct,
        })
    }
}

impl<'a> Agent<'a> {
    /// With their rounds, for as long as it was in the game.
    pub fn turns(self) -> impl Iterator<Item = (u32, &'a TurnRecord)> {
        let last = self.outcome.round.unwrap_or(u32::MAX);
        let rounds = self.tryout.rounds.iter().take_while(move |record| record.round <= last);
        rounds.map(move |record| (record.round, &record.turns[self.outcome.id.index()]))
    }

    /// Starts a sentence about what it did in `round`, where 0 is the start-up.
    pub fn at(self, round: u32) -> String {
        let (id, world) = (self.outcome.id, &self.tryout.outcome.world);
        match round {
            0 => format!("At the start, agent {id}"),
            _ => format!("In round {round} on {world}, agent {id}"),
        }
    }

    /// A line that says where it was stuck, with a line break before it, or nothing.
    pub fn stuck_at(self) -> String {
        let place =
            self.outcome.remarks.unfinished.as_ref().and_then(|it| Frame::sentence(&it.place));
        place.map(|place| format!("\n{place}")).unwrap_or_default()
    }

    pub fn dialect(self) -> Option<ares_protocol::Dialect> {
        self.tryout.header.agents[self.outcome.id.index()].dialect
    }
}
