//! The percepts of one turn.

use std::borrow::Cow;

use crate::json::Json;
use crate::{Fact, Grid, Location, Map};

/// All that the agent is told as its turn starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    pub round: i32,
    pub energy: i32,
    pub at: Location,
    /// The turn's CPU time and the bank together, or `None` for an agent that is not metered.
    pub cpu_left_ms: Option<i32>,
    /// What came of the last turn's action, if there was one. A family's command has none.
    pub result: Option<Outcome>,
    pub mail: Vec<Mail>,
    /// What the rule families tell: how the last action went, badges, and what is in sight.
    pub facts: Vec<Fact>,
}

impl Turn {
    /// The fact of this name that has no place, such as "tank".
    pub fn badge(&self, name: &str) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.name == name && fact.at.is_none())
    }

    /// Why the last action had no effect, such as "blocked_by_wall", if it was refused.
    pub fn refused(&self) -> Option<&str> {
        self.badge("refused")?.word("why")
    }

    pub(crate) fn read(told: &Json, map: &mut Map) -> Option<Turn> {
        let round = told["round"].number();
        Some(Turn {
            round,
            energy: told["energy"].number(),
            at: Location::read(&told["at"])?,
            cpu_left_ms: told["cpu_left_ms"].as_number(),
            result: Outcome::read(&told["result"], round, map),
            mail: told["mail"].items().iter().filter_map(Mail::read).collect(),
            facts: Fact::all_of(told),
        })
    }
}

/// The result of an action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// Of moving, digging or saving, with the neighbours on the map, clockwise from the north-west.
    #[non_exhaustive]
    Surroundings { here: Grid, around: Vec<Grid> },
    /// Of observing: distorted by distance, and `None` for a place off the map.
    #[non_exhaustive]
    Observation { grid: Option<Grid> },
    /// Of sleeping.
    #[non_exhaustive]
    Slept { charged: bool },
}

impl Outcome {
    fn read(told: &Json, round: i32, map: &mut Map) -> Option<Outcome> {
        let signals = Some(told["signals"].numbers());
        match told["type"].text() {
            "move" | "dig" | "save" => {
                let here = map.learn(&told["here"], round, signals, true)?;
                let views = told["around"].items().iter();
                let around = views.filter_map(|view| map.learn(view, round, None, true)).collect();
                Some(Outcome::Surroundings { here, around })
            }
            "observe" => {
                Some(Outcome::Observation { grid: map.learn(&told["grid"], round, signals, false) })
            }
            "sleep" => {
                Some(Outcome::Slept { charged: matches!(told["charged"], Json::Bool(true)) })
            }
            _ => None,
        }
    }
}

/// A message of the last round. A broadcast has an empty `to`, and reaches its sender too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mail {
    pub sender: i32,
    pub to: Vec<i32>,
    pub payload: Vec<u8>,
}

impl Mail {
    /// The payload, read as UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.payload)
    }

    fn read(told: &Json) -> Option<Mail> {
        let payload = match (&told["payload"], &told["payload"]["hex"]) {
            (Json::String(text), _) => text.as_bytes().to_vec(),
            (_, Json::String(hex)) => {
                let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
                (0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?
            }
            _ => return None,
        };
        Some(Mail { sender: told["from"].number(), to: told["to"].numbers(), payload })
    }
}
