//! The World Information Database: worlds, rules, the round, replays and the WID's own loop.
//!
//! Internal to ARES. This crate reads no file and no clock, except in `server`, the loop of its process.

#[macro_use]
pub mod rules;

pub mod escape;
pub mod families;
pub mod film;
pub mod game;
pub mod generator;
pub mod limits;
pub mod link;
mod luck;
pub mod outcome;
mod places;
mod problem;
pub mod reason;
pub mod remarks;
pub mod replay;
pub mod server;
mod session;
mod setting;
mod source;
mod spec;
pub mod world;

pub use luck::agent_seed;
pub use places::Places;
pub use problem::{Problem, VersionError};
pub use session::{PlayedRound, Session};
pub use setting::Setting;
pub use source::Source;
pub use spec::{ChosenRules, GameSpec};
