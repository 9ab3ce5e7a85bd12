//! Linux: the platform for grading.

mod counter;
mod files;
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
use nix::sys::prctl;
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

pub use procfs::*;

use crate::Machine;
use crate::machine::MeterKind;
use crate::process::{Grant, Plan, Port};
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
    Machine {
        meter: meter.map_or(MeterKind::ProcessTree, |(_, kind)| kind),
        landlock,
        landlock_scopes,
        landlock_sockets: landlock_scopes
            && wanted("landlock-sockets")
            && files::is_supported(Part::Sockets),
        other_users,
        has_low_limits: false,
        namespaces: wanted("namespaces") && namespaces::work(other_users),
        seccomp: wanted("seccomp")
            && syscalls::confine(Reach {
                port: Port::None,
                own_sockets: false,
                signals_scoped: true,
            })
            .is_ok(),
    }
}

/// Hides this process's command line from agents, and tries whether `hidden` can be closed to them.
pub fn prepare_for_other_users(hidden: &[PathBuf]) -> Result<()> {
    // Some systems let no process write its own memory in this way. The gaps tell of command lines.
    let _ = users::erase_arguments();
    Changes::default().make(&[], hidden)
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
    mounted: Vec<PathBuf>,
    own_proc: Option<File>,
    user: Option<User>,
    changes: Changes,
}

impl Enclosure {
    /// In the keeper, before the agent is forked.
    pub fn build(&mut self, plan: &Plan) -> Result<()> {
        prctl::set_child_subreaper(true)?;
        self.counter = Counter::new(plan.machine.meter).context("cannot set up its CPU meter")?;
        if let Some((other_user, grants)) = plan.other_user.as_ref().zip(plan.grants.as_ref()) {
            self.user = Some(User::take()?);
            let closed = self.changes.make(grants, &other_user.hidden);
            closed.or_else(|error| if other_user.must_close { Err(error) } else { Ok(()) })?;
        }
        if plan.uses_namespaces() {
            let failed = "cannot set up its namespaces";
            namespaces::enter(plan.machine.other_users).context(failed)?;
            if plan.port == Port::Own || plan.has_own_sockets {
                namespaces::leave_network().context(failed)?;
            }
            if plan.port == Port::Own {
                self.port = Some(namespaces::listen().context(failed)?);
            }
            if plan.scratch_in_memory() {
                namespaces::mount_scratch(&plan.scratch, &plan.resources).context(failed)?;
                self.mounted.push(plan.scratch.clone());
                if may_cover_shared_memory(plan)
                    && namespaces::mount_scratch(SHARED_MEMORY.as_ref(), &plan.resources).is_ok()
                {
                    self.mounted.push(SHARED_MEMORY.into());
                }
            }
            self.init = Some(namespaces::start_init().context(failed)?);
        }
        Ok(())
    }

    /// In the keeper, once the agent's folder is filled.
    pub fn hand_over(&self, plan: &Plan) -> Result<()> {
        let Some(user) = &self.user else { return Ok(()) };
        let own = plan.locker.as_ref().unwrap_or(&plan.scratch);
        fs::set_permissions(own, PermissionsExt::from_mode(0o700))?;
        Ok(self.mounted.iter().chain([own]).try_for_each(|folder| user.give(folder))?)
    }

    /// In the keeper, once all the agent's processes have ended.
    pub fn take_back(&self, plan: &Plan) {
        if self.user.is_some() {
            let _ = users::take_back(plan.locker.as_ref().unwrap_or(&plan.scratch));
        }
    }

    /// In the forked agent, just before it runs the team's program.
    pub fn enter(&self, plan: &Plan) -> Result<()> {
        self.counter.iter().try_for_each(Counter::join)?;
        self.user.iter().try_for_each(User::become_it)?;
        // After the change of user, which would clear it.
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        let Some(grants) = &plan.grants else { return Ok(()) };
        let machine = plan.machine;
        prctl::set_no_new_privs()?;
        if machine.landlock {
            let mounted = Vec::from_iter(self.mounted.iter().cloned().map(Grant::Write));
            files::confine(grants.iter().chain(&mounted), plan.port, machine)
                .context("Landlock")?;
        }
        for set in [CapSet::Effective, CapSet::Inheritable, CapSet::Permitted] {
            caps::clear(None, set)?;
        }
        if machine.seccomp {
            let signals_scoped =
                machine.landlock_scopes || self.init.is_some() || self.user.is_some();
            syscalls::confine(Reach {
                port: plan.port,
                own_sockets: plan.has_own_sockets,
                signals_scoped,
            })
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

/// Not if something that the agent needs lies there, as the temporary folder may.
fn may_cover_shared_memory(plan: &Plan) -> bool {
    let is_there = |grant: &Grant| match grant {
        Grant::List(path) | Grant::Read(path) | Grant::Write(path) => {
            path.starts_with(SHARED_MEMORY)
        }
    };
    let source = plan.copy.as_ref().map(|copy| Grant::Read(copy.source.clone()));
    plan.grants.as_ref().is_some_and(|grants| !grants.iter().chain(&source).any(is_there))
}

impl Drop for Enclosure {
    fn drop(&mut self) {
        // First, since the changes of rights are undone in the folders that these cover.
        for folder in &self.mounted {
            let _ = nix::mount::umount2(folder, nix::mount::MntFlags::MNT_DETACH);
        }
    }
}
