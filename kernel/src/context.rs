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
    /// Whether the agents' files are kept, so that they need time to write them in the end.
    pub keeps_files: bool,
    /// A warning that the front end has yet to hear.
    pub warning: Option<String>,
    has_warned: bool,
}

impl GameContext {
    pub fn new(map_source: MapSource, rules: Rules, seed: u64, rows: i32) -> Self {
        let (forms, roster, briefings) = (rules.forms(), Roster::default(), Briefings::default());
        Self {
            map_source,
            rules,
            forms,
            seed,
            rows,
            roster,
            briefings,
            open_seats: 0,
            keeps_files: false,
            warning: None,
            has_warned: false,
        }
    }

    /// One sign of a stuck agent is enough for a game.
    pub fn warn_once(&mut self, warning: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            self.warning = Some(warning.to_owned());
        }
    }

    /// What a dialect needs in order to read and write messages.
    pub fn protocol(&self) -> Context<'_> {
        Context { rows: self.rows, roster: &self.roster, forms: &self.forms }
    }

    /// In a rerun the rules' limits on CPU and sleep do not hold, since the agent is being debugged.
    pub fn is_rerun(&self) -> bool {
        matches!(self.map_source, MapSource::Recorded(_))
    }
}
