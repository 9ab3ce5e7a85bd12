//! Whole games through the binary, with real agent processes.

mod aegis;
mod agents;
mod commands;
#[cfg(target_os = "linux")]
mod endings;
#[cfg(target_os = "linux")]
mod metering;
mod remarks;
mod replays;
mod sockets;
pub mod stage;
mod team_specs;
mod turns;
