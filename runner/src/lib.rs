//! From the teams and the world that a user names to games that are played.
//!
//! Internal to ARES. Every command that plays goes through here.

pub mod doctor;
mod hold;
pub mod in_process;
mod options;
mod request;
mod retry;
mod runner;
pub mod teams;

pub use hold::Hold;
pub use options::{Forecast, Progress, RunOptions, cores};
pub use request::{GameRequest, RerunRequest};
pub use runner::{Built, GameResult, GameRunner};
