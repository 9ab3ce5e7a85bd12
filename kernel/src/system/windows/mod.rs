//! Windows: a job object holds each process tree, so no keeper is needed. There is no sandbox.

mod activity;
mod exit;
mod files;
mod job;
mod meter;
mod pipe;
mod process_tree;
pub mod program;
mod raw;
mod streams;
mod table;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub use files::*;
pub use meter::{METER_ROUNDING, PROCESS_TREE_GAP};
pub use process_tree::ProcessTree;
pub use raw::cores;
pub use streams::{Duplex, Reader};

use super::{Core, Machine};

pub const WITHOUT_A_SANDBOX: Option<&str> = Some("Windows");

pub fn probe(_wanted: impl Fn(&str) -> bool) -> Machine {
    Machine { meter: meter::best_kind(), ..Machine::default() }
}

pub fn on_core<T>(_: Core, work: impl FnOnce() -> T) -> T {
    work()
}

pub fn keep() -> Result<()> {
    bail!("agents have no keeper on Windows")
}

pub fn prepare_for_other_users(_: &[PathBuf]) -> Result<()> {
    bail!("agents cannot run as other users on Windows")
}

/// A process inherits no such limits here.
pub fn lift_limits() -> bool {
    true
}

pub fn raise_open_file_limit() {}

/// Windows refuses memory that it lacks, and kills nobody for it.
pub fn memory_kills() -> u64 {
    0
}
