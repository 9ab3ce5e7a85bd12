//! What the kernel tells an agent's author after a game. Like a log, it changes no score, and a
//! replay does not prove it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::DropKind;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    /// One for each kind that occurred.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<DropCount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Unfinished>,
    /// How it failed after its last turn, in the form of a failure's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_last_turn: Option<String>,
    /// The first few files that it wrote, if the kernel was asked to look.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DropCount {
    pub kind: DropKind,
    pub count: u64,
    /// The round and the reason of the first. The reason may quote the agent.
    pub round: u32,
    pub why: String,
}

/// A turn that the agent never ended, as in an endless loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unfinished {
    /// The round in which the turn began, or 0 for the start-up.
    pub round: u32,
    /// Where the team's own code stood, from the innermost call. Empty if that is not known.
    pub place: Vec<Frame>,
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub file: String,
    pub line: u32,
}

impl DropCount {
    /// One count for each kind, with the earliest case.
    pub fn sum<'a>(counts: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut sums = BTreeMap::<DropKind, Self>::new();
        for next in counts {
            let sum = sums.entry(next.kind).or_insert_with(|| Self { count: 0, ..next.clone() });
            sum.count = sum.count.saturating_add(next.count);
            if next.round < sum.round {
                (sum.round, sum.why) = (next.round, next.why.clone());
            }
        }
        sums.into_values().collect()
    }
}

impl Unfinished {
    /// The end of a sentence that starts with the agent.
    pub fn in_words(&self) -> String {
        let what = match self.round {
            0 => "never finished starting".to_owned(),
            round => format!("never ended the turn of round {round}"),
        };
        Frame::sentence(&self.place).map_or(format!("{what}."), |place| format!("{what}. {place}"))
    }
}

impl Frame {
    /// `None` without frames. The innermost comes first.
    pub fn sentence(frames: &[Self]) -> Option<String> {
        let places = frames.iter().map(|Self { file, line }| format!("{file}, line {line}"));
        let places = Vec::from_iter(places).join(", called from ");
        (!frames.is_empty()).then(|| format!("Its code was at {places}."))
    }
}
