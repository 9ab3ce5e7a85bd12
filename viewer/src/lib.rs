//! The terminal viewer, the world builder and the replay page.
//!
//! Internal to ARES. Viewers get frames from the WID's crate and know no rules.

pub mod builder;
pub mod camera;
pub mod features;
mod help;
pub mod map;
pub mod page;
pub mod player;
mod prompt;
mod system;
pub mod terminal;
pub mod theme;
pub mod tiles;

/// Why a replay cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("the game has no agents")]
    NoAgents,
    #[error("{0}")]
    Damaged(String),
    #[error("cannot pack the page's data: {0}")]
    Packing(#[from] serde_json::Error),
}

impl From<String> for ReplayError {
    fn from(damage: String) -> Self {
        Self::Damaged(damage)
    }
}
