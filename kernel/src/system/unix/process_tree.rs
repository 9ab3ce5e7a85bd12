//! The kernel's handle on the processes of one agent or build, which a keeper starts for it.

use std::fs::File;
use std::io::{self, IoSliceMut, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use serde::de::DeserializeOwned;

use super::messages::{Exit, Started, Written, send};
use super::meter::Meter;
use super::streams::{Duplex, Reader};
use super::tree::Tree;
use super::{os, program, raw, scratch};
use crate::failure::Cause;
use crate::limits::Resources;
use crate::system::Streams;
use crate::system::{Activity, Port, ProcessSpec, Usage};

pub struct ProcessTree {
    keeper: Child,
    control: UnixStream,
    /// What the keeper has said since the start.
    report: Vec<u8>,
    tree: Tree,
    meter: Meter,
    /// The CPU time that its fork server took to load.
    loading_cpu: Duration,
    /// `None` where the system itself limits it.
    scratch: Option<PathBuf>,
    ended: bool,
}

impl ProcessTree {
    pub fn start(spec: &ProcessSpec) -> Result<(Self, Streams)> {
        let (control, theirs) = UnixStream::pair()?;
        let (stderr, log) = io::pipe()?;
        let mut command = program::own_command("keeper")?;
        // The agent's input is sent with the spec. To pass a fourth stream, this process would fork.
        command.env_clear().stdin(OwnedFd::from(theirs));
        let (mut connection, mut to_agent) = (None, None);
        let input: OwnedFd = if spec.talks_on_pipes {
            let (theirs, ours) = io::pipe()?;
            to_agent = Some(ours);
            command.stdout(Stdio::piped());
            theirs.into()
        } else if spec.port == Port::Inherited {
            let (ours, theirs) = connected_pair().context("cannot make its connection")?;
            connection = Some(ours);
            command.stdout(log.try_clone()?);
            theirs.into()
        } else {
            command.stdout(log.try_clone()?);
            File::open("/dev/null")?.into()
        };
        let mut keeper = command.stderr(log).spawn()?;
        drop(command);

        let (started, report, mut descriptors) = match handshake(&control, spec, input) {
            Ok(answer) => answer,
            Err(error) => {
                drop(control);
                keeper.wait()?;
                return Err(error);
            }
        };
        control.set_nonblocking(true)?;
        let port = descriptors.pop_if(|_| spec.port == Port::Own).map(TcpListener::from);
        let pipes = keeper.stdout.take().zip(to_agent);
        let tree = Tree::new(Pid::from_raw(keeper.id() as i32), &started);
        let meter = Meter::new(spec.machine.meter, descriptors);
        let scratch = (!spec.scratch_in_memory()).then(|| spec.scratch.clone());
        let warm_start = spec.warm_start.as_ref().filter(|_| started.parent.is_some());
        let loading_cpu = warm_start.map_or(Duration::ZERO, |it| it.cpu);
        let process =
            Self { keeper, control, report, tree, meter, loading_cpu, scratch, ended: false };
        let duplex = match pipes {
            Some((from, to)) => Some(Duplex::of_pipes(from.into(), to.into())?),
            None => connection.map(Duplex::of_socket).transpose()?,
        };
        Ok((process, Streams { duplex, stderr: Reader::new(stderr.into())?, port }))
    }

    /// All the CPU time that the tree has used so far.
    pub fn cpu(&mut self) -> Duration {
        self.loading_cpu + self.meter.read(&self.tree)
    }

    pub fn activity(&self) -> Activity {
        if os::activity(self.tree.leader()) == Activity::Runnable {
            return Activity::Runnable; // The usual answer, which spares the walk.
        }
        // The keeper counts too: while it runs, the agent has just ended and a report is coming.
        self.tree.with_helpers().into_iter().map(os::activity).max().unwrap_or(Activity::Asleep)
    }

    /// Measures no further once it finds one of the limits `most` passed.
    pub fn usage(&self, most: Resources) -> Usage {
        let members = self.tree.members();
        let mut usage = Usage { processes: members.len(), ..Usage::default() };
        if usage.processes > most.processes {
            return usage;
        }
        for footprint in members.iter().map(|&pid| os::footprint(pid)) {
            usage.threads += footprint.threads;
            usage.memory_bytes += footprint.memory_bytes;
        }
        // The quick sum counts pages that forks share several times, so the slow one confirms it.
        if usage.memory_bytes > most.memory_bytes && members.len() > 1 {
            usage.memory_bytes = members.iter().map(|&pid| os::share_of_memory(pid)).sum();
        }
        if usage.threads <= most.threads
            && usage.memory_bytes <= most.memory_bytes
            && let Some(folder) = &self.scratch
        {
            usage.scratch_excess = scratch::check(folder, &members, most).err();
        }
        usage
    }

    pub fn pause(&self) {
        self.signal(Signal::SIGSTOP);
    }

    pub fn resume(&self) {
        self.signal(Signal::SIGCONT);
    }

    /// How the agent's first process ended, once it has.
    pub fn exit(&mut self) -> Option<Cause> {
        self.status().map(Exit::cause)
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.status() == Some(Exit::Status(0))
    }

    /// Whether one of its processes made the connection that comes from `peer`.
    pub fn owns(&self, peer: SocketAddr) -> bool {
        os::owns_connection(&self.tree.members(), peer)
    }

    /// Has the keeper kill the whole tree. Dropping the process waits for that.
    pub fn kill(&mut self) {
        self.pause();
        self.ended = true;
        let _ = self.control.shutdown(Shutdown::Write);
    }

    /// Sends the signal on which the agent's runtime prints its stack. Says whether there was one.
    pub fn ask_for_stack(&self) -> bool {
        let signal_for = |pid| {
            let signal = match os::program(pid)?.file_name()?.to_str()? {
                // A launch script's end would end the agent too early.
                "sh" | "bash" | "dash" | "zsh" | "busybox" => return None,
                "java" => Signal::SIGQUIT,
                "node" | "nodejs" => Signal::SIGINT,
                _ => Signal::SIGABRT,
            };
            Some((pid, signal))
        };
        let members = if self.ended { Vec::new() } else { self.tree.members() };
        members.into_iter().find_map(signal_for).is_some_and(|(pid, it)| kill(pid, it).is_ok())
    }

    pub fn is_in_a_debugger(&self) -> bool {
        self.tree.members().into_iter().any(os::is_traced)
    }

    /// Kills the tree, and waits for what the spec's file watch finds.
    pub fn written_files(&mut self) -> Result<Vec<String>> {
        self.kill();
        self.control.set_nonblocking(false)?;
        // A keeper that was killed names none.
        let _ = self.control.read_to_end(&mut self.report);
        let Written(files) = self.reported().unwrap_or(Written(Ok(Vec::new())));
        files.map_err(|cause| anyhow!(cause))
    }

    fn reported<T: DeserializeOwned>(&self) -> Option<T> {
        self.report.split(|&byte| byte == b'\n').find_map(|line| serde_json::from_slice(line).ok())
    }

    fn status(&mut self) -> Option<Exit> {
        let closed = self.control.read_to_end(&mut self.report).is_ok();
        let exit = self.reported();
        if closed && exit.is_none() {
            self.signal(Signal::SIGKILL);
        }
        self.ended |= closed || exit.is_some();
        exit.or(closed.then_some(Exit::KeeperLost))
    }

    fn signal(&self, signal: Signal) {
        if self.ended {
            return;
        }
        // The group is signalled in one step, forks under way included. Without the sandbox a
        // process can leave the group, so the tree is also walked, until it has no new members.
        let _ = killpg(self.tree.leader(), signal);
        let mut signalled = Vec::new();
        for _ in 0..4 {
            let mut fresh = self.tree.members();
            fresh.retain(|pid| !signalled.contains(pid));
            for &pid in &fresh {
                let _ = kill(pid, signal);
            }
            if fresh.is_empty() || signal == Signal::SIGCONT {
                return;
            }
            signalled.append(&mut fresh);
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
        let _ = self.keeper.wait();
    }
}

/// Both ends of one TCP connection on this machine.
fn connected_pair() -> io::Result<(TcpStream, TcpStream)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let theirs = TcpStream::connect(listener.local_addr()?)?;
    loop {
        let (ours, peer) = listener.accept()?;
        if peer == theirs.local_addr()? {
            return Ok((ours, theirs));
        }
    }
}

/// Sends the spec. Returns the answer, whatever came after it, and the descriptors sent along.
fn handshake(
    control: &UnixStream,
    spec: &ProcessSpec,
    input: OwnedFd,
) -> Result<(Started, Vec<u8>, Vec<OwnedFd>)> {
    send(control, spec, &[input.as_raw_fd()]).context("its keeper ended early")?;
    let mut answer = vec![0; 4096];
    let (length, descriptors) =
        raw::receive_descriptors(control.as_raw_fd(), &mut [IoSliceMut::new(&mut answer)])?;
    let end = memchr::memchr(b'\n', &answer[..length]).context("its keeper ended early")?;
    let started = serde_json::from_slice::<Result<Started, String>>(&answer[..end])?
        .map_err(|cause| anyhow!(cause))?;
    Ok((started, answer[end + 1..length].to_vec(), descriptors))
}
