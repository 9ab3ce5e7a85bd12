//! What an agent is told about the world before the first round.

use std::collections::BTreeMap;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::{AgentId, Energy, Fact, GridKind, Location};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Briefing {
    /// Every rule in force, by its dotted key.
    pub rules: BTreeMap<String, RuleValue>,
    /// The agent's team, itself included.
    pub team: Vec<AgentId>,
    #[serde(flatten)]
    pub map: Map,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Map {
    pub rows: i32,
    pub cols: i32,
    /// Row by row.
    pub grids: Vec<MapGrid>,
    /// What the rule families add.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct MapGrid {
    pub kind: GridKind,
    /// `None` where the rules hide it.
    pub move_cost: Option<Energy>,
    /// Life energy or a percentage, as the rule `briefing.survivors` says.
    pub survivors: u32,
}

impl Map {
    pub fn located(&self) -> impl Iterator<Item = (Location, &MapGrid)> {
        let places = (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col)));
        places.map(Location::from).zip(&self.grids)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum RuleValue {
    Switch(bool),
    Number(i64),
    Word(String),
}

impl RuleValue {
    /// Reads a value written without quotes, as in a briefing or on the command line.
    pub fn from_bare(text: &str) -> Self {
        if let Ok(on) = text.to_ascii_lowercase().parse() {
            return Self::Switch(on);
        }
        text.parse().map_or_else(|_| Self::Word(text.to_owned()), Self::Number)
    }
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}
