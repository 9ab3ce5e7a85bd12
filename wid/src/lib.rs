//! The World Information Database: worlds, rules, the round, replays and the WID's own loop.
//!
//! Internal to ARES. This crate knows nothing of processes, sockets or clocks beyond its pipe.

#[macro_use]
pub mod rules;

pub mod disk;
pub mod families;
pub mod film;
pub mod game;
pub mod generator;
pub mod limits;
pub mod link;
mod luck;
pub mod outcome;
pub mod plain;
mod problem;
pub mod reason;
pub mod replay;
pub mod server;
mod source;
pub mod world;

pub use luck::{agent_seed, fresh_seed};
pub use problem::Problem;
pub use source::Source;
