//! How far a submission has come, as a class server says it and `ares submit` reads it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Queued,
    Playing,
    Scored,
    Refused,
}

impl State {
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Queued | Self::Playing)
    }
}
