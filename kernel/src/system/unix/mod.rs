//! Linux and macOS. What differs between the two is in `os`.

mod files;
mod keeper;
mod messages;
mod meter;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod os;
mod process_tree;
pub mod program;
mod raw;
mod rlimits;
mod scratch;
mod streams;
mod tree;

pub use files::*;
pub use keeper::keep;
pub use os::{
    PROCESS_TREE_GAP, memory_kills, on_core, prepare_for_other_users, probe, temp_allows_programs,
};
pub use process_tree::ProcessTree;
pub use rlimits::{lift as lift_limits, raise_open_file_limit};
pub use streams::{Duplex, Reader};

/// These systems count CPU time exactly.
pub const METER_ROUNDING: std::time::Duration = std::time::Duration::ZERO;

/// The name of this system, if ARES has no sandbox for it.
pub const WITHOUT_A_SANDBOX: Option<&str> =
    if cfg!(target_os = "macos") { Some("macOS") } else { None };

/// All that the machine has, whatever share of them this process may use.
#[cfg(target_os = "linux")]
pub fn cores() -> usize {
    use nix::unistd::{SysconfVar, sysconf};
    sysconf(SysconfVar::_NPROCESSORS_ONLN).ok().flatten().unwrap_or(1) as usize
}

#[cfg(target_os = "macos")]
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
