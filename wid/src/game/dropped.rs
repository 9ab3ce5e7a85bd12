//! What an agent gave that had no effect, and why. It goes to the agent's log.

use std::fmt;

use ares_protocol::Name;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// The usual cases hold no text, so that a game whose notes nobody reads stays fast.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Dropped {
    /// The action of this name, which a later action replaced.
    EarlierAction(Name),
    /// The action of this name, which a message replaced.
    ActionBeforeMessage(Name),
    /// The whole note.
    Message(String),
    /// The whole note.
    Line(String),
    TooFewDiggers {
        needed: u32,
        present: u32,
    },
    NothingToDig,
    NothingToSave,
    /// The action of this name.
    OffTheMap(Name),
    NoCharge,
    /// By a rule family, for this reason.
    Refused(Name),
    /// For this reason.
    Drawing(String),
    /// What the agent would have done after the error that it reported.
    RestOfTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DropKind {
    ReplacedAction,
    LostMessage,
    Unreadable,
    TooFewDiggers,
    NothingToDig,
    NothingToSave,
    OffTheMap,
    NoCharge,
    Refused,
    LostDrawing,
    Error,
}

pub(super) const ONE_ACTION: &str =
    "a message is an action under these rules, and only the turn's last action counts";

impl Dropped {
    pub fn kind(&self) -> DropKind {
        match self {
            Self::EarlierAction(_) | Self::ActionBeforeMessage(_) => DropKind::ReplacedAction,
            Self::Message(_) => DropKind::LostMessage,
            Self::Line(_) => DropKind::Unreadable,
            Self::TooFewDiggers { .. } => DropKind::TooFewDiggers,
            Self::NothingToDig => DropKind::NothingToDig,
            Self::NothingToSave => DropKind::NothingToSave,
            Self::OffTheMap(_) => DropKind::OffTheMap,
            Self::NoCharge => DropKind::NoCharge,
            Self::Refused(_) => DropKind::Refused,
            Self::Drawing(_) => DropKind::LostDrawing,
            Self::RestOfTurn => DropKind::Error,
        }
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EarlierAction(name) => {
                write!(f, "its {name} was dropped: only the turn's last action counts")
            }
            Self::ActionBeforeMessage(name) => write!(f, "its {name} was dropped: {ONE_ACTION}"),
            Self::Message(note) | Self::Line(note) => f.write_str(note),
            Self::TooFewDiggers { needed, present } => write!(
                f,
                "its dig did nothing: this rubble needs {needed} agents to dig in the same round, \
                 and only {present} did"
            ),
            Self::NothingToDig => f.write_str("its dig did nothing: no rubble is on top here"),
            Self::NothingToSave => f.write_str("its save did nothing: nobody is on top here"),
            Self::OffTheMap(name) => write!(f, "its {name} did nothing: that cell is off the map"),
            Self::NoCharge => {
                f.write_str("its sleep gave no energy: under these rules only a charging cell does")
            }
            Self::Refused(why) => write!(f, "its command was refused: {}", why.replace('_', " ")),
            Self::Drawing(why) => write!(f, "a drawing was dropped: {why}"),
            Self::RestOfTurn => {
                f.write_str("its own code failed, and the rest of its turn was lost")
            }
        }
    }
}

impl DropKind {
    /// Such as "3 digs had too few agents". It tells nothing that the agent wrote.
    pub fn in_words(self, count: u64) -> String {
        let (one, many) = match self {
            Self::ReplacedAction => (
                "action was replaced by a later action or message",
                "actions were replaced by a later action or message",
            ),
            Self::LostMessage => ("loss of mail", "losses of mail"),
            Self::Unreadable => ("line was no command", "lines were no commands"),
            Self::TooFewDiggers => ("dig had too few agents", "digs had too few agents"),
            Self::NothingToDig => ("dig found no rubble", "digs found no rubble"),
            Self::NothingToSave => ("save found nobody", "saves found nobody"),
            Self::OffTheMap => ("action pointed off the map", "actions pointed off the map"),
            Self::NoCharge => ("sleep gave no energy", "sleeps gave no energy"),
            Self::Refused => ("command was refused", "commands were refused"),
            Self::LostDrawing => ("drawing was dropped", "drawings were dropped"),
            Self::Error => ("turn ended with an error", "turns ended with an error"),
        };
        format!("{count} {}", if count == 1 { one } else { many })
    }

    /// Whether it points to a fault in the program. Good teams, too, sometimes dig in vain.
    pub fn is_mistake(self) -> bool {
        matches!(self, Self::ReplacedAction | Self::LostMessage | Self::Unreadable | Self::Error)
    }
}
