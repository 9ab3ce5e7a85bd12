//! Linux: the platform for grading.

mod cores;
mod counter;
mod files;
mod forked;
mod namespaces;
mod permissions;
mod procfs;
mod syscalls;
mod users;

use std::fs::{self, File};
use std::net::TcpStream;
use std::os::fd::OwnedFd;
use std::os::linux::net::TcpStreamExt;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use caps::CapSet;
use landlock::RulesetCreated;
use nix::sys::prctl;
use nix::sys::signal::Signal;
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

pub use cores::on_core;
pub use forked::Forked;
pub use procfs::*;

use super::raw;
use crate::system::{Grant, Machine, MeterKind, Port, ProcessSpec};
use counter::Counter;
use files::Part;
use permissions::Changes;
use syscalls::Reach;
use users::User;

pub const PROCESS_TREE_GAP: &str =
    "a child process that ends between two samples, and that nobody waits for, goes unbilled";

/// Where programs keep the locks and memory that their processes share.
const SHARED_MEMORY: &str = "/dev/shm";

/// Tries each feature that is `wanted`, on this very process.
pub fn probe(wanted: impl Fn(&str) -> bool) -> Machine {
    let meters = [("perf", MeterKind::Perf), ("cgroup", MeterKind::Cgroup)];
    let meter = meters.into_iter().find(|&(name, kind)| wanted(name) && Counter::works(kind));
    let landlock = wanted("landlock") && files::is_supported(Part::Files);
    let landlock_scopes =
        landlock && wanted("landlock-scopes") && files::is_supported(Part::Scopes);
    let other_users = !landlock && wanted("users") && users::work();
    let strictest = Reach { port: Port::None, own_sockets: false, signals_scoped: true };
    let namespaces = wanted("namespaces") && namespaces::work(other_users);
    let seccomp = wanted("seccomp") && syscalls::confine(strictest).is_ok();
    Machine {
        meter: meter.map_or(MeterKind::ProcessTree, |(_, kind)| kind),
        landlock,
        landlock_scopes,
        landlock_sockets: landlock_scopes
            && wanted("landlock-sockets")
            && files::is_supported(Part::Sockets),
        other_users,
        has_low_limits: false,
        namespaces,
        seccomp,
        warm_starts: wanted("warm-starts") && landlock && namespaces && seccomp,
    }
}

/// Hides this process's command line from agents, and tries whether `hidden` can be closed to them.
pub fn prepare_for_other_users(hidden: &[PathBuf]) -> Result<()> {
    // Some systems let no process write its own memory in this way. The sandbox report says so.
    let _ = users::erase_arguments();
    Changes::default().make(&[], hidden)
}

/// Tries something that would change this process for good.
fn works_in_a_fork(attempt: impl FnOnce() -> bool) -> bool {
    match raw::fork() {
        Ok(None) => raw::exit_now((!attempt()).into()),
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

pub fn temp_allows_programs() -> bool {
    !statvfs(&std::env::temp_dir()).is_ok_and(|disk| disk.flags().contains(FsFlags::ST_NOEXEC))
}

/// Old clients write a command and `END_TURN` separately, and hold the second back until the
/// first is acknowledged, which the system would otherwise delay by 40 ms.
pub fn acknowledge_now(socket: &TcpStream) {
    let _ = socket.set_quickack(true);
}

/// What a keeper sets up around its agent.
#[derive(Default)]
pub struct Isolation {
    counter: Option<Counter>,
    init: Option<Pid>,
    port: Option<OwnedFd>,
    mounted: Vec<PathBuf>,
    own_proc: Option<File>,
    user: Option<User>,
    changes: Changes,
}

impl Isolation {
    /// In the keeper, before the agent is forked.
    pub fn build(&mut self, spec: &ProcessSpec) -> Result<()> {
        prctl::set_child_subreaper(true)?;
        self.counter = Counter::new(spec.machine.meter).context("cannot set up its CPU meter")?;
        if let Some((other_user, grants)) = spec.other_user.as_ref().zip(spec.grants.as_ref()) {
            self.user = Some(User::take()?);
            let closed = self.changes.make(grants, &other_user.hidden);
            closed.or_else(|error| if other_user.must_close { Err(error) } else { Ok(()) })?;
        }
        if spec.uses_namespaces() {
            let failed = "cannot set up its namespaces";
            namespaces::enter(spec.machine.other_users).context(failed)?;
            if spec.port == Port::Own || spec.has_own_sockets {
                namespaces::leave_network().context(failed)?;
            }
            if spec.port == Port::Own {
                self.port = Some(namespaces::listen().context(failed)?);
            }
            if spec.scratch_in_memory() {
                namespaces::mount_scratch(&spec.scratch, &spec.resources).context(failed)?;
                self.mounted.push(spec.scratch.clone());
                if may_cover_shared_memory(spec)
                    && namespaces::mount_scratch(SHARED_MEMORY.as_ref(), &spec.resources).is_ok()
                {
                    self.mounted.push(SHARED_MEMORY.into());
                }
            }
            self.init = Some(namespaces::start_init().context(failed)?);
        }
        Ok(())
    }

    /// In the keeper, once the agent's folder is filled.
    pub fn give_folders(&self, spec: &ProcessSpec) -> Result<()> {
        let Some(user) = &self.user else { return Ok(()) };
        let own = spec.agent_dir.as_ref().unwrap_or(&spec.scratch);
        fs::set_permissions(own, PermissionsExt::from_mode(0o700))?;
        Ok(self.mounted.iter().chain([own]).try_for_each(|folder| user.give(folder))?)
    }

    /// In the keeper, once all the agent's processes have ended.
    pub fn reclaim_folders(&self, spec: &ProcessSpec) {
        if self.user.is_some() {
            let _ = users::reclaim_folders(spec.agent_dir.as_ref().unwrap_or(&spec.scratch));
        }
    }

    /// In the forked agent, just before it runs the team's program.
    pub fn enter(&self, spec: &ProcessSpec) -> Result<()> {
        self.counter.iter().try_for_each(Counter::join)?;
        self.user.iter().try_for_each(User::become_it)?;
        // After the change of user, which would clear it.
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        if !spec.is_sandboxed() {
            return Ok(());
        }
        prctl::set_no_new_privs()?;
        if spec.machine.landlock {
            self.ruleset(spec, None).and_then(files::confine).context("Landlock")?;
        }
        for set in [CapSet::Effective, CapSet::Inheritable, CapSet::Permitted] {
            caps::clear(None, set)?;
        }
        if spec.machine.seccomp {
            syscalls::confine(self.reach(spec)).context("seccomp")?;
        }
        Ok(())
    }

    /// For the process `agent`, or else for this one.
    fn ruleset(&self, spec: &ProcessSpec, agent: Option<Pid>) -> Result<RulesetCreated> {
        let own_proc = agent.map_or("/proc/self".to_owned(), |agent| format!("/proc/{agent}"));
        let mut more = Vec::from_iter(self.mounted.iter().cloned().map(Grant::Write));
        more.push(Grant::Read(own_proc.into()));
        files::ruleset(spec.grants.iter().flatten().chain(&more), spec.port, spec.machine)
    }

    fn reach(&self, spec: &ProcessSpec) -> Reach {
        let signals_scoped =
            spec.machine.landlock_scopes || self.init.is_some() || self.user.is_some();
        Reach { port: spec.port, own_sockets: spec.has_own_sockets, signals_scoped }
    }

    /// In the keeper, while the forked agent waits.
    pub fn adopt(&mut self, agent: Pid) {
        self.counter.iter_mut().for_each(|counter| counter.count_leader(agent));
        self.hold_proc(agent);
    }

    /// As [`Self::adopt`], for an agent that a fork server made.
    fn adopt_fork(&mut self, agent: Pid) -> std::io::Result<()> {
        self.hold_proc(agent);
        self.counter.iter_mut().try_for_each(|counter| counter.count_fork(agent))
    }

    /// Landlock knows the agent's `/proc/self` by its inode, which lasts only while it is open.
    fn hold_proc(&mut self, agent: Pid) {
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

/// Not if something that the agent needs lies there, as the temporary folder may.
fn may_cover_shared_memory(spec: &ProcessSpec) -> bool {
    let is_there = |grant: &Grant| match grant {
        Grant::List(path) | Grant::Read(path) | Grant::Write(path) => {
            path.starts_with(SHARED_MEMORY)
        }
    };
    let source = spec.copy.as_ref().map(|copy| Grant::Read(copy.source.clone()));
    spec.grants.as_ref().is_some_and(|grants| !grants.iter().chain(&source).any(is_there))
}

impl Drop for Isolation {
    fn drop(&mut self) {
        // First, since the changes of rights are undone in the folders that these cover.
        for folder in &self.mounted {
            let _ = nix::mount::umount2(folder, nix::mount::MntFlags::MNT_DETACH);
        }
    }
}
