//! Linux: the platform for grading.

mod counter;
mod files;
mod namespaces;
mod procfs;
mod syscalls;

use std::fs::File;
use std::net::TcpStream;
use std::os::fd::OwnedFd;
use std::os::linux::net::TcpStreamExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use caps::CapSet;
use nix::sys::prctl;
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

pub use procfs::*;

use crate::Machine;
use crate::machine::MeterKind;
use crate::process::{Plan, Port};
use counter::Counter;

pub const PROCESS_TREE_GAP: &str =
    "a child process that ends between two samples, and that nobody waits for, goes unbilled";

/// Tries each feature that is `wanted`, on this very process.
pub fn probe(wanted: impl Fn(&str) -> bool) -> Machine {
    let meters = [("perf", MeterKind::Perf), ("cgroup", MeterKind::Cgroup)];
    let meter = meters.into_iter().find(|&(name, kind)| wanted(name) && Counter::works(kind));
    let landlock = wanted("landlock") && files::is_supported(false);
    Machine {
        meter: meter.map_or(MeterKind::ProcessTree, |(_, kind)| kind),
        landlock,
        landlock_scopes: landlock && wanted("landlock-scopes") && files::is_supported(true),
        namespaces: wanted("namespaces") && namespaces::work(),
        seccomp: wanted("seccomp") && syscalls::confine(Port::None, true).is_ok(),
    }
}

/// Tries something that would change this process for good.
fn works_in_a_fork(attempt: impl FnOnce() -> bool) -> bool {
    match super::fork() {
        Ok(None) => super::exit_now((!attempt()).into()),
        Ok(Some(child)) => waitpid(child, None) == Ok(WaitStatus::Exited(child, 0)),
        Err(_) => false,
    }
}

/// Leads to this program even once its file is replaced, in this process and in its forks.
pub fn running_program() -> std::io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A process started from [`running_program`] would be listed as `exe`.
pub fn restore_name() {
    let _ = prctl::set_name(c"ares");
}

/// Old clients write a command and `END_TURN` separately, and hold the second back until the
/// first is acknowledged, which the system would otherwise delay by 40 ms.
pub fn acknowledge_now(socket: &TcpStream) {
    let _ = socket.set_quickack(true);
}

/// What a keeper sets up around its agent.
#[derive(Default)]
pub struct Enclosure {
    counter: Option<Counter>,
    init: Option<Pid>,
    port: Option<OwnedFd>,
    mounted: Option<PathBuf>,
    own_proc: Option<File>,
}

impl Enclosure {
    /// In the keeper, before the agent is forked.
    pub fn build(&mut self, plan: &Plan) -> Result<()> {
        prctl::set_child_subreaper(true)?;
        self.counter = Counter::new(plan.machine.meter).context("cannot set up its CPU meter")?;
        if plan.uses_namespaces() {
            let failed = "cannot set up its namespaces";
            self.port = namespaces::enter(plan.port == Port::Own).context(failed)?;
            if plan.scratch_in_memory() {
                namespaces::mount_scratch(&plan.scratch, &plan.resources).context(failed)?;
                self.mounted = Some(plan.scratch.clone());
            }
            self.init = Some(namespaces::start_init().context(failed)?);
        }
        Ok(())
    }

    /// In the forked agent, just before it runs the team's program.
    pub fn enter(&self, plan: &Plan) -> Result<()> {
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        self.counter.iter().try_for_each(Counter::join)?;
        let Some(grants) = &plan.grants else { return Ok(()) };
        let machine = plan.machine;
        prctl::set_no_new_privs()?;
        if machine.landlock {
            files::confine(grants, plan.port, machine.landlock_scopes).context("Landlock")?;
        }
        for set in [CapSet::Effective, CapSet::Inheritable, CapSet::Permitted] {
            caps::clear(None, set)?;
        }
        if machine.seccomp {
            syscalls::confine(plan.port, machine.landlock_scopes || self.init.is_some())
                .context("seccomp")?;
        }
        Ok(())
    }

    /// In the keeper, while the forked agent waits.
    pub fn adopt(&mut self, agent: Pid) {
        self.counter.iter_mut().for_each(|counter| counter.single_out(agent));
        // Landlock knows the agent's `/proc/self` by its inode, which lasts only while it is open.
        self.own_proc = File::open(format!("/proc/{agent}")).ok();
    }

    pub fn init(&self) -> Option<Pid> {
        self.init
    }

    /// For the kernel: the meter's, then the port's.
    pub fn descriptors(&self) -> Vec<&OwnedFd> {
        self.counter.iter().flat_map(Counter::descriptors).chain(&self.port).collect()
    }
}

impl Drop for Enclosure {
    fn drop(&mut self) {
        if let Some(scratch) = &self.mounted {
            let _ = nix::mount::umount2(scratch, nix::mount::MntFlags::MNT_DETACH);
        }
    }
}
