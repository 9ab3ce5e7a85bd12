//! A game under the course's own rules, which is ended once it has shown enough.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ares_kernel::{Config, GameEvent, ProtocolStats};
use ares_wid::GameSpec;
use ares_wid::outcome::{AgentOutcome, Ending, Lapse, Outcome};
use ares_wid::replay::{Header, RoundRecord, TurnRecord};

/// A slow team's game ends after this much CPU or waiting, but not before these rounds.
const CPU: (Duration, u32) = (Duration::from_secs(5), 5);
const WAITING: (Duration, u32) = (Duration::from_secs(5), 20);

pub struct Tryout {
    /// As `ares run` takes it.
    pub world: PathBuf,
    pub header: Header,
    pub rounds: Vec<RoundRecord>,
    pub outcome: Outcome,
    /// It was ended for the time that it took.
    pub was_slow: bool,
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
        let mut is_long = false;
        let (mut header, mut records, mut cpu) = (None, Vec::new(), Duration::ZERO);
        let (enough, mut began) = (Cell::new(false), Instant::now());
        let mut follow = |news| {
            let GameEvent::Line(line) = news else { return };
            if header.is_none() {
                (header, began) = (Some(serde_json::from_slice::<Header>(&line)), Instant::now());
            } else if let Ok(record) = serde_json::from_slice::<RoundRecord>(&line) {
                cpu += Duration::from_micros(record.turns.iter().map(|turn| turn.cpu_us).sum());
                is_long = [(cpu, CPU), (began.elapsed(), WAITING)]
                    .iter()
                    .any(|&(spent, (most, least))| spent >= most && record.round >= least);
                let is_cut =
                    |turn: &TurnRecord| matches!(turn.lapse, Some(Lapse::Overrun | Lapse::Stall));
                let is_done = is_long || record.round >= most_rounds;
                enough.set(is_done || record.turns.iter().any(is_cut));
                records.push(record);
            }
        };
        let (outcome, conduct) = ares_kernel::observe(spec, config, &mut follow, &|| enough.get())?;
        ensure!(!config.interrupted.load(Ordering::Relaxed), "interrupted");
        let header = header.ok_or_else(|| anyhow::anyhow!("the game did not begin"))??;
        let was_slow = is_long && outcome.ending == Ending::Interrupted;
        let world = world.clone();
        Ok(Self { world, header, rounds: records, outcome, was_slow, conduct })
    }

    pub fn was_cut_short(&self) -> bool {
        self.outcome.ending == Ending::Interrupted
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

    pub fn dialect(self) -> Option<ares_protocol::Dialect> {
        self.tryout.header.agents[self.outcome.id.index()].dialect
    }
}
