//! The kernel's handle on one agent's process tree.

mod access;
mod environment;
pub mod inherited;
pub mod job;
pub mod keeper;
mod launcher;
mod meter;
mod patrol;
mod plan;
mod private_copy;
mod scratch;
mod tree;

use std::io::{self, IoSliceMut, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use command_fds::{CommandFdExt, FdMapping};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

pub use access::real_paths;
pub use launcher::{Launcher, briefing_file};
pub use plan::{Grant, Plan, Port};

use crate::failure::{Cause, Evidence, Failure, FailureKind, Stage};
use crate::system::{self, Activity};
use meter::Meter;
use patrol::Patrol;
use plan::{Exit, Started};
use tree::Tree;

/// The longest that a process goes without being looked at.
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// More than any system call that was under way when the process was stopped would take.
const RUNAWAY: Duration = Duration::from_millis(500);

pub struct Process {
    keeper: Child,
    control: UnixStream,
    /// What the keeper has said since the start.
    report: Vec<u8>,
    tree: Tree,
    meter: Meter,
    patrol: Patrol,
    own_folders: Vec<PathBuf>,
    is_sandboxed: bool,
    /// The clock when it was stopped, and when that was last renewed.
    stopped: Option<(Duration, Duration)>,
    looked: Instant,
    ended: bool,
}

pub struct Streams {
    /// Its stdout and stdin, unless it talks over TCP.
    pub pipes: Option<(OwnedFd, OwnedFd)>,
    pub stderr: OwnedFd,
    /// Its own port 6001.
    pub port: Option<TcpListener>,
    /// The kernel's end of the connection that it inherits.
    pub connection: Option<TcpStream>,
}

impl Process {
    pub fn start(plan: &Plan) -> Result<(Self, Streams)> {
        let (mut control, theirs) = UnixStream::pair()?;
        let (stderr, log) = io::pipe()?;
        let mut command = crate::own_command("keeper")?;
        command.env_clear().fd_mappings(vec![FdMapping {
            parent_fd: theirs.into(),
            child_fd: keeper::CONTROL_FD,
        }])?;
        let mut connection = None;
        if plan.talks_on_pipes {
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
        } else if plan.port == Port::Inherited {
            let (ours, theirs) = connected_pair().context("cannot make its connection")?;
            connection = Some(ours);
            command.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?);
        } else {
            command.stdin(Stdio::null()).stdout(log.try_clone()?);
        }
        let mut keeper = command.stderr(log).spawn()?;
        drop(command);

        let (started, report, mut descriptors) = match handshake(&mut control, plan) {
            Ok(answer) => answer,
            Err(error) => {
                drop(control);
                keeper.wait()?;
                return Err(error);
            }
        };
        control.set_nonblocking(true)?;
        let port = descriptors.pop_if(|_| plan.port == Port::Own).map(TcpListener::from);
        let pipes = keeper
            .stdout
            .take()
            .zip(keeper.stdin.take())
            .map(|(from, to)| (from.into(), to.into()));
        let tree = Tree::new(Pid::from_raw(keeper.id() as i32), &started);
        let process = Self {
            keeper,
            control,
            report,
            meter: Meter::new(plan.machine.meter, descriptors),
            tree,
            patrol: Patrol::new(plan),
            own_folders: plan.own_folders().map(PathBuf::from).collect(),
            is_sandboxed: plan.is_sandboxed(),
            stopped: None,
            looked: Instant::now(),
            ended: false,
        };
        Ok((process, Streams { pipes, stderr: stderr.into(), port, connection }))
    }

    /// All the CPU time that the tree has used so far.
    pub fn cpu(&mut self) -> Duration {
        self.meter.read(&self.tree)
    }

    pub fn activity(&self) -> Activity {
        // While the keeper is at work, the agent has just ended and the news is on its way.
        self.tree.with_helpers().into_iter().map(system::activity).max().unwrap_or(Activity::Asleep)
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn is_due(&self) -> bool {
        self.looked.elapsed() >= LOOK_EVERY
    }

    pub fn stop(&mut self) {
        if self.stopped.is_none() {
            self.signal(Signal::SIGSTOP);
            let clock = self.cpu();
            self.stopped = Some((clock, clock));
        }
    }

    pub fn resume(&mut self) {
        if self.stopped.take().is_some() {
            self.signal(Signal::SIGCONT);
        }
    }

    /// The most that a patrol has seen.
    pub fn peak_memory_bytes(&self) -> u64 {
        self.patrol.peak_memory_bytes
    }

    /// Says which limit the tree has passed, if any.
    pub fn patrol(&mut self, clock: Duration) -> Option<Cause> {
        self.looked = Instant::now();
        if let Some((first, last)) = self.stopped.filter(|&(_, last)| clock > last) {
            // A timer of its own can continue a stopped process.
            self.signal(Signal::SIGSTOP);
            self.stopped = Some((first, clock.max(last)));
            if clock - first > RUNAWAY {
                return Some(FailureKind::OverLimit.because("kept running after it was stopped"));
            }
        }
        self.patrol.check(&self.tree, clock).map(|limit| FailureKind::OverLimit.because(limit))
    }

    /// `tail` is the end of its stderr, and `quoted` the lines of that which tell most.
    pub fn failure(&self, cause: Cause, stage: Stage, tail: &str, quoted: &[String]) -> Failure {
        let evidence = Evidence {
            tail,
            quoted,
            own_folders: &Vec::from_iter(self.own_folders.iter().map(PathBuf::as_path)),
            is_sandboxed: self.is_sandboxed,
        };
        Failure::new(cause, stage, &evidence)
    }

    /// How the agent's first process ended, once it has.
    pub fn exit(&mut self) -> Option<Cause> {
        self.status().map(Exit::cause)
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.status() == Some(Exit::Status(0))
    }

    pub fn owns_connection(&self, peer: SocketAddr) -> bool {
        system::owns_connection(&self.tree.members(), peer)
    }

    /// Has the keeper kill the whole tree. Dropping the process waits for that.
    pub fn end(&mut self) {
        self.signal(Signal::SIGSTOP);
        self.ended = true;
        let _ = self.control.shutdown(Shutdown::Write);
    }

    fn status(&mut self) -> Option<Exit> {
        let closed = self.control.read_to_end(&mut self.report).is_ok();
        let exit = serde_json::from_slice(&self.report).ok();
        if closed && exit.is_none() {
            self.signal(Signal::SIGKILL);
        }
        self.ended |= closed || exit.is_some();
        exit.or(closed.then_some(Exit::KeeperLost))
    }

    pub fn signal(&self, signal: Signal) {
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

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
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

/// Sends the plan. Returns the answer, whatever came after it, and the descriptors sent along.
fn handshake(control: &mut UnixStream, plan: &Plan) -> Result<(Started, Vec<u8>, Vec<OwnedFd>)> {
    let mut line = serde_json::to_vec(plan)?;
    line.push(b'\n');
    control.write_all(&line).context("its keeper ended early")?;
    let mut answer = vec![0; 4096];
    let (length, descriptors) =
        system::receive_descriptors(control.as_raw_fd(), &mut [IoSliceMut::new(&mut answer)])?;
    let end = memchr::memchr(b'\n', &answer[..length]).context("its keeper ended early")?;
    let started = serde_json::from_slice::<Result<Started, String>>(&answer[..end])?
        .map_err(|cause| anyhow!(cause))?;
    Ok((started, answer[end + 1..length].to_vec(), descriptors))
}
