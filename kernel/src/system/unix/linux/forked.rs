//! A keeper's end of a warm start: its agent is a fork of `fork_server.py`, which it confines.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result, ensure};
use nix::libc;
use nix::unistd::Pid;

use super::{Isolation, cores, syscalls};
use crate::system::unix::messages::{Exit, send_bytes};
use crate::system::unix::rlimits;
use crate::system::{ProcessSpec, WarmStart};

/// The link to the fork that is the agent's parent, and at first to the agent too.
pub struct Forked(UnixStream);

impl Forked {
    /// `None` if the spec names no server, or that has ended. The agent then starts cold.
    pub fn connect(spec: &ProcessSpec) -> Option<Self> {
        UnixStream::connect(&spec.warm_start.as_ref()?.socket).ok().map(Self)
    }

    /// Returns the agent and its parent. The agent runs nothing of the team's until it is confined.
    pub fn start(&self, spec: &ProcessSpec, isolation: &mut Isolation) -> Result<(Pid, Pid)> {
        // The first gives the right to join the others.
        let names = ["user", "mnt", "pid_for_children"];
        let names = names.into_iter().chain(spec.has_own_sockets.then_some("net"));
        let namespaces = names.map(|name| File::open(format!("/proc/self/ns/{name}")));
        let namespaces = namespaces.collect::<io::Result<Vec<_>>>()?;
        self.send(&Vec::from_iter(namespaces.iter().map(File::as_raw_fd)), "\0")?;
        let agent = Pid::from_raw(self.number().context("it was not forked")?);
        let parent = super::parent(agent).context("it has ended")?;
        [agent, parent].into_iter().for_each(cores::share_cores_with);

        isolation.adopt_fork(agent).context("cannot set up its CPU meter")?;
        let ruleset = Option::<OwnedFd>::from(isolation.ruleset(spec, Some(agent))?);
        let ruleset = ruleset.context("there is no Landlock")?;
        self.send(&[0, 1, 2, ruleset.as_raw_fd()], &orders(spec, isolation)?)?;
        ensure!(self.number() == Some(0), "cannot confine it");
        Ok((agent, parent))
    }

    /// Call it once there is something to read.
    pub fn exit(&self) -> Exit {
        match self.number() {
            Some(status) if libc::WIFEXITED(status) => Exit::Status(libc::WEXITSTATUS(status)),
            Some(status) => Exit::Signal(libc::WTERMSIG(status)),
            None => Exit::KeeperLost,
        }
    }

    fn send(&self, descriptors: &[RawFd], texts: &str) -> io::Result<()> {
        send_bytes(&self.0, format!("{texts}\0").as_bytes(), descriptors)
    }

    /// Reads byte by byte, so that the next line stays where `poll` sees it.
    fn number(&self) -> Option<i32> {
        let (mut line, mut byte) = (String::new(), [0]);
        while !line.ends_with('\n') {
            (&self.0).read_exact(&mut byte).ok()?;
            line.push(byte[0].into());
        }
        line.trim_end().parse().ok()
    }
}

impl AsFd for Forked {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// What the agent must do to itself, each as a kind, a name and a value.
fn orders(spec: &ProcessSpec, isolation: &Isolation) -> Result<String> {
    let mut orders = format!("folder  {}\0", spec.working_folder.display());
    for (name, value) in spec.environment.iter().filter(|(name, _)| WarmStart::sets_late(name)) {
        write!(orders, "variable {} {}\0", name.display(), value.display())?;
    }
    for (resource, most) in rlimits::of_agent(&spec.resources, true)? {
        write!(orders, "limit {} {most}\0", resource as u32)?;
    }
    for filter in syscalls::filters(isolation.reach(spec))? {
        write!(orders, "filter {} ", filter.len())?;
        for step in &filter {
            // The bytes as they lie in memory.
            let (code, k) = (step.code.to_be(), step.k.to_be());
            write!(orders, "{code:04x}{:02x}{:02x}{k:08x}", step.jt, step.jf)?;
        }
        orders.push('\0');
    }
    Ok(orders)
}
