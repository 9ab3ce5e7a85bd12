//! All that differs between operating systems.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod raw;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;
pub use raw::{exit_now, fork, inherit_only, receive_descriptors};

/// Of the busiest thread of a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Asleep,
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    Stopped,
    /// Waiting for a disk or the like: not done, and not computing either.
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    Blocked,
    /// Running, or waiting for a core.
    Runnable,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub threads: u64,
    pub memory_bytes: u64,
}
