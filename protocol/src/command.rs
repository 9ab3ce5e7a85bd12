//! What an agent says.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::{AgentId, Direction, Drawing, Fact, Location, Name, TeamId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Connect {
        team: Option<String>,
    },
    Act(Action),
    Send(Message),
    /// An action that the agent's own later action or message replaced. It is only logged.
    Replaced {
        action: Action,
        by_message: bool,
    },
    Draw(Drawing),
    /// Why a drawing could not be read. It must not cost the commands that came with it.
    Misdrawn(String),
    /// The agent's own code failed in this turn, and the agent plays on.
    ReportError,
    EndTurn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[serde(expecting = "expected an action, such as {\"type\":\"dig\"}")]
pub enum Action {
    Move {
        direction: Direction,
    },
    Dig,
    Save,
    Sleep,
    Observe {
        at: Location,
    },
    /// A command of a rule family.
    #[serde(untagged)]
    Family(Box<Fact>),
}

impl Action {
    /// Its `type` in JSON.
    pub fn name(&self) -> Name {
        match self {
            Self::Move { .. } => "move".into(),
            Self::Dig => "dig".into(),
            Self::Save => "save".into(),
            Self::Sleep => "sleep".into(),
            Self::Observe { .. } => "observe".into(),
            Self::Family(command) => command.name.clone(),
        }
    }
}

impl From<Fact> for Action {
    fn from(command: Fact) -> Self {
        Self::Family(Box::new(command))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// Empty for a broadcast.
    #[serde(default)]
    pub to: Vec<Address>,
    pub payload: Payload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(untagged, expecting = "an address must be an agent's id")]
pub enum Address {
    Agent(AgentId),
    /// Comes from the framed dialects. The others hear the members' ids.
    Team {
        team: TeamId,
    },
}

/// Opaque bytes. In JSON a string, or `{"hex": "0a00ff"}` for what is not UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(try_from = "PayloadForm", into = "PayloadForm")]
pub struct Payload(pub Vec<u8>);

impl From<&str> for Payload {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a payload must be a string, or an object with the key \"hex\"")]
enum PayloadForm {
    Text(String),
    Hex { hex: String },
}

impl From<Payload> for PayloadForm {
    fn from(payload: Payload) -> Self {
        match String::from_utf8(payload.0) {
            Ok(text) => Self::Text(text),
            Err(error) => Self::Hex { hex: hex::encode(error.as_bytes()) },
        }
    }
}

impl TryFrom<PayloadForm> for Payload {
    type Error = hex::FromHexError;

    fn try_from(form: PayloadForm) -> Result<Self, Self::Error> {
        match form {
            PayloadForm::Text(text) => Ok(Self(text.into_bytes())),
            PayloadForm::Hex { hex } => hex::decode(hex).map(Self),
        }
    }
}
