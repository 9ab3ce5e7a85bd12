//! Starts the processes of an agent or a build, and holds them to their limits.

mod access;
pub mod environment;
mod installations;
pub mod job;
mod launcher;
mod lines;
mod log;
mod symbols;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use access::real_paths;
pub use environment::{library_paths, rustup_home, variables_for_build};
pub use launcher::{Launcher, briefing_file};
pub use log::Log;

use crate::failure::{Cause, Evidence, Failure, FailureKind, Frame, Stage, Tail};
use crate::limits::{MIB, Resources};
use crate::system::{ProcessSpec, ProcessTree, Streams};

/// The longest that a process goes without a check.
const CHECK_EVERY: Duration = Duration::from_millis(10);
/// In CPU time, since memory, processes and files can only grow by using CPU.
const MEASURE_EVERY: Duration = Duration::from_millis(5);
/// More than any system call that was under way when the process was paused would take.
const RUNAWAY: Duration = Duration::from_millis(500);

/// What an agent that has failed for its memory may add while it prints its stack.
const STACK_MEMORY: u64 = 64 * MIB;

pub struct Process {
    pub tree: ProcessTree,
    /// The most that was measured.
    pub peak_memory_bytes: u64,
    resources: Resources,
    own_folders: Vec<PathBuf>,
    /// Where the team's files lie, which no agent in the sandbox can change.
    team_folder: Option<PathBuf>,
    pub is_sandboxed: bool,
    has_file_watch: bool,
    /// The CPU clock when it was paused, and when that was last renewed.
    paused: Option<(Duration, Duration)>,
    /// The CPU clock when its usage was last measured.
    measured: Duration,
    checked: Instant,
}

impl Process {
    pub fn start(spec: &ProcessSpec) -> Result<(Self, Streams)> {
        let (tree, streams) = ProcessTree::start(spec)?;
        let process = Self {
            tree,
            peak_memory_bytes: 0,
            resources: spec.resources,
            own_folders: spec.own_folders().map(PathBuf::from).collect(),
            team_folder: spec.team_folder().map(PathBuf::from),
            is_sandboxed: spec.is_sandboxed(),
            has_file_watch: spec.file_watch.is_some(),
            paused: None,
            measured: Duration::ZERO,
            checked: Instant::now(),
        };
        Ok((process, streams))
    }

    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    pub fn is_due(&self) -> bool {
        self.checked.elapsed() >= CHECK_EVERY
    }

    pub fn pause(&mut self) {
        if self.paused.is_none() {
            self.tree.pause();
            let clock = self.tree.cpu();
            self.paused = Some((clock, clock));
        }
    }

    pub fn resume(&mut self) {
        if self.paused.take().is_some() {
            self.tree.resume();
        }
    }

    /// Pauses it for good, but for [`Self::ask_for_stack`].
    pub fn halt(&mut self) {
        self.pause();
        if self.is_over_memory() {
            self.resources.memory_bytes = self.peak_memory_bytes + STACK_MEMORY;
        }
    }

    pub fn is_over_memory(&self) -> bool {
        self.peak_memory_bytes > self.resources.memory_bytes
    }

    /// Makes it print where it stands, which ends most programs. Says whether it could be asked.
    pub fn ask_for_stack(&mut self) -> bool {
        let was_asked = self.tree.ask_for_stack();
        if was_asked {
            self.resume();
        }
        was_asked
    }

    /// Ends it, and names the first few files that it wrote.
    pub fn written_files(&mut self) -> Result<Vec<String>> {
        if self.has_file_watch { self.tree.written_files() } else { Ok(Vec::new()) }
    }

    /// Says which limit the tree has passed, if any.
    pub fn check_limits(&mut self, clock: Duration) -> Option<Cause> {
        self.checked = Instant::now();
        if let Some((first, _)) = self.paused.filter(|&(_, last)| clock > last) {
            // A timer of its own can resume a paused process.
            self.tree.pause();
            self.paused = Some((first, clock));
            if clock - first > RUNAWAY {
                return Some(FailureKind::OverLimit.because("kept running after it was stopped"));
            }
        }
        if clock < self.measured + MEASURE_EVERY {
            return None;
        }
        self.measured = clock;
        self.check_usage().map(|text| FailureKind::OverLimit.because(text))
    }

    fn check_usage(&mut self) -> Option<String> {
        let (most, usage) = (self.resources, self.tree.usage(self.resources));
        self.peak_memory_bytes = self.peak_memory_bytes.max(usage.memory_bytes);
        if usage.processes > most.processes {
            Some(format!("had more than the limit of {} processes", most.processes))
        } else if usage.threads > most.threads {
            Some(format!("had more than the limit of {} threads", most.threads))
        } else if usage.memory_bytes > most.memory_bytes {
            Some(format!("used more than the limit of {} MiB of memory", most.memory_bytes / MIB))
        } else {
            usage.scratch_excess
        }
    }

    /// `quoted` are the lines to show, if they are not to be chosen from `tail`.
    pub fn failure(
        &self,
        cause: Cause,
        stage: Stage,
        tail: &Tail,
        quoted: Option<&[String]>,
    ) -> Failure {
        self.with_evidence(tail, |evidence| {
            Failure::new(cause, stage, &Evidence { quoted, ..evidence })
        })
    }

    /// Where the team's own code stood, by the error or the stack in `tail`. It may start a tool.
    pub fn own_frames(&self, tail: &Tail) -> Vec<Frame> {
        let Some(folder) = &self.team_folder else { return Vec::new() };
        self.with_evidence(tail, |evidence| {
            // Where the tool is missing, the failure is told without its place.
            evidence.own_frames(folder, |addresses| symbols::look_up(folder, addresses).ok())
        })
    }

    fn with_evidence<T>(&self, tail: &Tail, read: impl FnOnce(Evidence<'_>) -> T) -> T {
        let own_folders = &Vec::from_iter(self.own_folders.iter().map(PathBuf::as_path));
        let is_sandboxed = self.is_sandboxed;
        read(Evidence { tail: tail.clone(), quoted: None, own_folders, is_sandboxed })
    }
}
