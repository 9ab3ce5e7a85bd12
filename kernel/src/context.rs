//! What all the seats of one game share.

use ares_protocol::{Context, Form, Roster};
use ares_wid::rules::Rules;

use crate::briefings::Briefings;
use crate::wid::MapSource;

pub struct GameContext {
    pub map_source: MapSource,
    pub rules: Rules,
    /// The commands that the rules add.
    forms: Vec<Form>,
    pub seed: u64,
    rows: i32,
    pub roster: Roster,
    pub briefings: Briefings,
    /// Agents that are still to connect by themselves.
    pub open_seats: u32,
}

impl GameContext {
    pub fn new(map_source: MapSource, rules: Rules, seed: u64, rows: i32) -> Self {
        let (forms, roster, briefings) = (rules.forms(), Roster::default(), Briefings::default());
        Self { map_source, rules, forms, seed, rows, roster, briefings, open_seats: 0 }
    }

    /// What a dialect needs in order to read and write messages.
    pub fn protocol(&self) -> Context<'_> {
        Context { rows: self.rows, roster: &self.roster, forms: &self.forms }
    }

    /// In a rerun an agent has no limit on CPU or sleep, since it may stop at a breakpoint.
    pub fn is_rerun(&self) -> bool {
        matches!(self.map_source, MapSource::Recorded(_))
    }
}
