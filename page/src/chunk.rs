//! A stretch of rounds. The page unpacks one at a time, so a long game opens as fast as a short one.

use std::collections::{BTreeMap, HashMap};

use ares_protocol::{Action, AgentId, Command, Energy, Layer, Location, Payload, Shape};
use ares_wid::film::{AgentFrame, DrawnSet, Film, Sighting};
use ares_wid::outcome::Lapse;
use ares_wid::{Places, escape};
use serde::Serialize;
use serde_json::Result;
use serde_json::value::RawValue;

/// Rough sizes before packing.
const FULL_BYTES: usize = 256 << 10;
const TURN_BYTES: usize = 40;

#[derive(Default, Serialize)]
pub struct RoundChunk {
    /// Its last round.
    pub until: u32,
    rounds: Vec<Round>,
    /// Words, mail and drawings repeat from round to round, so each is kept once.
    values: Vec<Box<RawValue>>,
    #[serde(skip)]
    known: HashMap<String, Slot>,
    #[serde(skip)]
    bytes: usize,
    #[serde(skip)]
    first_round_bytes: usize,
}

/// A place in [`RoundChunk::values`].
type Slot = usize;

#[derive(Serialize)]
struct Round {
    weakening: Energy,
    turns: Vec<Turn>,
    /// The agent, the set's name and its shapes.
    drawings: Vec<(AgentId, Slot, Slot)>,
    /// The cell that an agent's command named.
    aims: BTreeMap<AgentId, Location>,
    refused: Vec<AgentId>,
}

/// Place, energy, CPU and lapse, and then commands, result, log, mail, badges and what it was told.
type Turn = (Location, Energy, u64, Option<Lapse>, Slot, Slot, Slot, Vec<Slot>, Slot, Slot);

/// What a look round or an observation showed, beyond what the true map holds.
#[derive(Serialize)]
struct Told {
    signals: Vec<Energy>,
    observed: Option<Observed>,
}

#[derive(Serialize)]
struct Observed {
    at: Location,
    cost: Energy,
    top: Option<Layer>,
}

impl RoundChunk {
    pub fn is_full(&self) -> bool {
        // Each chunk repeats the drawings of its first round, which must not fill most of it.
        self.bytes >= FULL_BYTES + 2 * self.first_round_bytes
    }

    pub fn add(
        &mut self,
        film: &Film,
        round: u32,
        (agents, sets): &(Vec<AgentFrame>, Vec<DrawnSet>),
    ) -> Result<()> {
        self.until = round;
        let turns =
            agents.iter().map(|agent| self.turn(agent, film.told(agent.id, round), film.places()));
        let turns = turns.collect::<Result<_>>()?;
        let mut drawings = Vec::new();
        for set in sets {
            let mut shapes = set.shapes.clone();
            for shape in &mut shapes {
                if let Shape::Text { text, .. } = shape {
                    *text = escape::text(text);
                }
            }
            drawings.push((set.agent, self.keep(&escape::text(&set.name))?, self.keep(&shapes)?));
        }
        self.bytes += TURN_BYTES * (1 + agents.len());
        if self.rounds.is_empty() {
            self.first_round_bytes = self.bytes;
        }
        let aim = |agent: &AgentFrame| match &agent.turn.orders.action {
            Some(Action::Family(command)) => Some((agent.id, command.at?)),
            _ => None,
        };
        let aims = agents.iter().filter_map(aim).filter(|(_, at)| film.world().contains(*at));
        let refused = agents.iter().filter(|agent| agent.is_refused).map(|agent| agent.id);
        let (aims, refused, weakening) = (aims.collect(), refused.collect(), film.weakening(round));
        self.rounds.push(Round { weakening, turns, drawings, aims, refused });
        Ok(())
    }

    fn turn(
        &mut self,
        agent: &AgentFrame,
        told: Option<(Location, Sighting)>,
        places: Places,
    ) -> Result<Turn> {
        let told =
            told.map(|(at, Sighting { move_cost: cost, top, signals, observed, .. })| Told {
                signals: signals.unwrap_or_default(),
                observed: observed.then_some(Observed { at, cost, top }),
            });
        let (turn, mut commands) = (&agent.turn, Vec::new());
        let messages = turn.orders.messages.iter().cloned().map(Command::Send);
        for command in turn.orders.action.clone().map(Command::Act).into_iter().chain(messages) {
            places.write_command(&command, &mut commands);
        }
        let mail = agent.mail.iter().map(|mail| self.keep(&(mail.from, readable(&mail.payload))));
        let mail = mail.collect::<Result<_>>()?;
        Ok((
            agent.at,
            agent.energy,
            turn.cpu_us,
            turn.lapse,
            self.keep(&escape::text(String::from_utf8_lossy(&commands).trim_end()))?,
            self.keep(&agent.result)?,
            self.keep(&escape::text(turn.log.trim_end()))?,
            mail,
            self.keep(&agent.badges)?,
            self.keep(&told)?,
        ))
    }

    fn keep(&mut self, value: &impl Serialize) -> Result<Slot> {
        let json = serde_json::value::to_raw_value(value)?;
        if let Some(&kept) = self.known.get(json.get()) {
            self.bytes += size_of::<u32>();
            return Ok(kept);
        }
        self.bytes += json.get().len();
        self.known.insert(json.get().to_owned(), self.values.len());
        self.values.push(json);
        Ok(self.values.len() - 1)
    }
}

fn readable(Payload(bytes): &Payload) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) => escape::text(text),
        Err(_) => bytes.escape_ascii().to_string(),
    }
}
