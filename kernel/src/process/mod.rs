//! The kernel's handle on one agent's process tree.

mod access;
mod environment;
pub mod job;
pub mod keeper;
mod launcher;
mod meter;
mod plan;
mod scratch;
mod tree;

use std::io::{self, IoSliceMut, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use command_fds::{CommandFdExt, FdMapping};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

pub use launcher::{Launcher, briefing_file};
pub use plan::{Confinement, Grant, Plan, Port};

use crate::limits::{MIB, Resources};
use crate::system::{self, Activity};
use meter::Meter;
use plan::{Exit, Started};
use tree::Tree;

/// Memory, processes and files can only grow by using CPU, so that is what a patrol follows.
const PATROL_EVERY: Duration = Duration::from_millis(5);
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
    resources: Resources,
    /// `None` where the system itself limits it.
    scratch: Option<PathBuf>,
    /// Left out of its last words, so that they name its files as its author knows them.
    own_prefixes: Vec<String>,
    sandboxed: bool,
    /// The clock when it was stopped, and when that was last renewed.
    stopped: Option<(Duration, Duration)>,
    patrolled: Duration,
    peak_memory_bytes: u64,
    looked: Instant,
    ended: bool,
}

pub struct Streams {
    /// Its stdout and stdin, unless it talks over TCP.
    pub pipes: Option<(OwnedFd, OwnedFd)>,
    pub stderr: OwnedFd,
    /// Its own port 6001.
    pub port: Option<TcpListener>,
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
        if plan.talks_on_pipes {
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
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
            resources: plan.resources,
            scratch: (!plan.scratch_in_memory()).then(|| plan.scratch.clone()),
            own_prefixes: plan
                .own_folders()
                .map(|folder| format!("{}/", folder.display()))
                .collect(),
            sandboxed: plan.confinement.is_some(),
            stopped: None,
            patrolled: Duration::ZERO,
            peak_memory_bytes: 0,
            looked: Instant::now(),
            ended: false,
        };
        Ok((process, Streams { pipes, stderr: stderr.into(), port }))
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
        self.peak_memory_bytes
    }

    /// Says which limit the tree has passed, if any.
    pub fn patrol(&mut self, clock: Duration) -> Option<String> {
        self.looked = Instant::now();
        if let Some((first, last)) = self.stopped.filter(|&(_, last)| clock > last) {
            // A timer of its own can continue a stopped process.
            self.signal(Signal::SIGSTOP);
            self.stopped = Some((first, clock.max(last)));
            if clock - first > RUNAWAY {
                return Some("kept running after it was stopped".to_owned());
            }
        }
        if clock < self.patrolled + PATROL_EVERY {
            return None;
        }
        self.patrolled = clock;
        let (members, most) = (self.tree.members(), self.resources);
        if members.len() > most.processes {
            return Some(format!("had more than the limit of {} processes", most.processes));
        }
        let footprints: Vec<_> = members.iter().map(|&pid| system::footprint(pid)).collect();
        if footprints.iter().map(|footprint| footprint.threads).sum::<u64>() > most.threads {
            return Some(format!("had more than the limit of {} threads", most.threads));
        }
        // The quick sum counts pages that forks share several times, so the slow one confirms it.
        let mut memory: u64 = footprints.iter().map(|footprint| footprint.memory_bytes).sum();
        if memory > most.memory_bytes {
            memory = members.iter().map(|&pid| system::share_of_memory(pid)).sum();
        }
        self.peak_memory_bytes = self.peak_memory_bytes.max(memory);
        if memory > most.memory_bytes {
            return Some(format!(
                "used more than the limit of {} MiB of memory",
                most.memory_bytes / MIB
            ));
        }
        scratch::check(self.scratch.as_deref()?, &members, most).err()
    }

    /// How the agent's first process ended, once it has.
    pub fn exit(&mut self) -> Option<String> {
        self.status().map(|exit| exit.to_string())
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.status() == Some(Exit::Status(0))
    }

    pub fn owns_connection(&self, peer: SocketAddr) -> bool {
        system::owns_connection(&self.tree.members(), peer)
    }

    /// The cause of a failure, then the last lines of stderr, then any advice.
    pub fn explain(&self, cause: &str, last_lines: &[String]) -> String {
        let quoted = last_lines.iter().map(|line| {
            self.own_prefixes
                .iter()
                .fold(format!("| {line}"), |line, prefix| line.replace(prefix, ""))
        });
        let advice = self.advice(last_lines).map(str::to_owned);
        [cause.to_owned()].into_iter().chain(quoted).chain(advice).collect::<Vec<_>>().join("\n")
    }

    fn advice(&self, last_lines: &[String]) -> Option<&'static str> {
        let text = last_lines.join("\n").to_lowercase();
        let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        if mentions(&["6001", "to aegis", "to ares", "connection refused"]) {
            Some(
                "If this is an agent of the 2014 server or of AEGIS, name its dialect in agent.toml or with --dialect.",
            )
        } else if !self.sandboxed {
            None
        } else if mentions(&["no space left", "file too large"]) {
            Some("The sandbox limits the size of the scratch folder.")
        } else if mentions(&[
            "permission",
            "not permitted",
            "eacces",
            "accessdenied",
            "not implemented",
            "no module named",
            "cannot open shared",
            "cannot find module",
        ]) {
            Some(
                "The sandbox may be the cause: an agent reads only its own files and its language's, writes \
                 only to $ARES_SCRATCH, and has no network. Let it read a path with --allow PATH, or try --sandbox off.",
            )
        } else {
            None
        }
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
