//! Whole games through the binary, with real agent processes.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

#[path = "../common/mod.rs"]
mod common;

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
mod stage;
mod team_specs;
mod turns;
