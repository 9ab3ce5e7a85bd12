//! What an agent hears, before any dialect words it.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::{Address, AgentId, Energy, Fact, GridKind, Layer, Location, Payload};

/// An agent's place in the game, told in answer to its `CONNECT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Welcome {
    pub id: AgentId,
    pub energy: Energy,
    pub at: Location,
}

/// Everything that an agent is told as its turn starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Turn {
    pub round: u32,
    pub energy: Energy,
    pub at: Location,
    /// The turn's budget and the bank together. `None` for an agent that is not metered.
    pub cpu_left_ms: Option<u32>,
    pub result: Option<ActionResult>,
    /// It must follow `result`, whose last key is `around`: the Python SDK cuts between the two.
    pub mail: Vec<Mail>,
    /// What the rule families tell it: how its command went, what it has and what it sees.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ActionResult {
    Move(Surroundings),
    Dig(Surroundings),
    Save(Surroundings),
    Sleep {
        charged: bool,
    },
    /// `grid` is `None` for a place off the map.
    Observe {
        grid: Option<GridView>,
        signals: Vec<Energy>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Surroundings {
    pub here: GridView,
    /// The life signal of each layer of `here`, from the top.
    pub signals: Vec<Energy>,
    /// The neighbours that are on the map, in the order of [`crate::Direction::AROUND`].
    pub around: Vec<GridView>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct GridView {
    pub at: Location,
    pub kind: GridKind,
    pub move_cost: Energy,
    /// In order of arrival.
    pub agents: Vec<AgentId>,
    pub top: Option<TopLayer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct TopLayer {
    pub id: u32,
    #[serde(flatten)]
    pub layer: Layer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Mail {
    pub from: AgentId,
    /// As the sender wrote it: empty for a broadcast.
    pub to: Vec<Address>,
    pub payload: Payload,
}
