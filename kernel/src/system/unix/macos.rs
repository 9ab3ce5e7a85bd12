//! macOS: a meter for living processes, and no sandbox.

use std::fs::Metadata;
use std::net::{SocketAddr, TcpStream};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use nix::unistd::Pid;

use super::messages::Exit;
pub use super::raw::{child_ids as children, program_path as program};
use super::raw::{nanoseconds, task_info};
use crate::system::{Activity, Core, Machine, ProcessSpec, Usage};

pub const PROCESS_TREE_GAP: &str =
    "on macOS, orphaned processes and children that end between two samples go unbilled";

pub fn probe(_wanted: impl Fn(&str) -> bool) -> Machine {
    Machine::default()
}

/// This system knows a program only by its path.
pub fn running_program() -> std::io::Result<std::path::PathBuf> {
    std::env::current_exe()
}

pub fn restore_name() {}

pub fn prepare_for_other_users(_: &[std::path::PathBuf]) -> anyhow::Result<()> {
    anyhow::bail!("agents cannot run as other users on macOS")
}

pub fn on_core<T>(_: Core, work: impl FnOnce() -> T) -> T {
    work()
}

pub fn temp_allows_programs() -> bool {
    true
}

pub fn memory_kills() -> u64 {
    0
}

pub fn cpu(pid: Pid) -> Option<Duration> {
    task_info(pid)
        .map(|task| Duration::from_nanos(nanoseconds(task.pti_total_user + task.pti_total_system)))
}

/// This is not looked up here.
pub fn is_traced(_: Pid) -> bool {
    false
}

pub fn cpu_of_dead_children(_: Pid) -> Duration {
    Duration::ZERO
}

pub fn activity(pid: Pid) -> Activity {
    if task_info(pid).is_some_and(|task| task.pti_numrunning > 0) {
        Activity::Runnable
    } else {
        Activity::Asleep
    }
}

pub fn footprint(pid: Pid) -> Usage {
    task_info(pid).map_or_else(Usage::default, |task| Usage {
        threads: task.pti_threadnum as u64,
        memory_bytes: task.pti_resident_size,
        ..Usage::default()
    })
}

pub fn share_of_memory(pid: Pid) -> u64 {
    footprint(pid).memory_bytes
}

pub fn deleted_files(_: Pid) -> Vec<Metadata> {
    Vec::new()
}

/// This system cannot tell, so it relies on only one agent connecting at a time.
pub fn owns_connection(_: &[Pid], _: SocketAddr) -> bool {
    true
}

/// This system has no such option.
pub fn acknowledge_now(_: &TcpStream) {}

#[derive(Default)]
pub struct Isolation {}

impl Isolation {
    pub fn build(&mut self, _: &ProcessSpec) -> anyhow::Result<()> {
        Ok(())
    }

    pub fn give_folders(&self, _: &ProcessSpec) -> anyhow::Result<()> {
        Ok(())
    }

    pub fn reclaim_folders(&self, _: &ProcessSpec) {}

    pub fn enter(&self, _: &ProcessSpec) -> anyhow::Result<()> {
        Ok(())
    }

    pub fn adopt(&mut self, _: Pid) {}

    pub fn init(&self) -> Option<Pid> {
        None
    }

    pub fn descriptors(&self) -> Vec<&OwnedFd> {
        Vec::new()
    }
}

/// Every agent starts cold here.
pub enum Forked {}

impl Forked {
    pub fn connect(_: &ProcessSpec) -> Option<Self> {
        None
    }

    pub fn start(&self, _: &ProcessSpec, _: &mut Isolation) -> anyhow::Result<(Pid, Pid)> {
        match *self {}
    }

    pub fn exit(&self) -> Exit {
        match *self {}
    }
}

impl AsFd for Forked {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match *self {}
    }
}
