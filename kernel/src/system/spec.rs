//! The types that the kernel and every system share: what to start, and what is measured.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::limits::Resources;
use crate::team_copy::TeamCopy;
use crate::written_files::FileWatch;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProcessSpec {
    pub command: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
    pub working_folder: PathBuf,
    pub scratch: PathBuf,
    /// Made in the scratch folder.
    pub copy: Option<TeamCopy>,
    /// The agent's private folder, which is removed when it ends. A build has none.
    pub agent_dir: Option<PathBuf>,
    pub talks_on_pipes: bool,
    pub port: Port,
    /// `None` without the sandbox.
    pub grants: Option<Vec<Grant>>,
    /// `None` if it runs as the user who runs ARES.
    pub other_user: Option<OtherUser>,
    /// Whether it may make Unix sockets, which then reach its own processes only.
    pub has_own_sockets: bool,
    pub file_watch: Option<FileWatch>,
    /// `None` for a cold start, and wherever the machine has no warm ones.
    pub warm_start: Option<WarmStart>,
    pub resources: Resources,
    pub machine: Machine,
}

/// The agent is forked from a server, which already runs the command with the environment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WarmStart {
    pub socket: PathBuf,
    /// What the server took to load. Each agent is billed for that, as after a cold start.
    pub cpu: Duration,
}

impl WarmStart {
    /// Whether a variable is for one agent alone, so that the server never has it.
    pub fn sets_late(name: &OsStr) -> bool {
        name.as_encoded_bytes().starts_with(b"ARES_")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherUser {
    /// Real paths, which are closed to it.
    pub hidden: Vec<PathBuf>,
    /// Whether it must not start if one of them stays open.
    pub must_close: bool,
}

/// Where a framed agent finds localhost:6001.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Port {
    None,
    /// In a network namespace of its own.
    Own,
    /// Its standard input is a connection already, and stands for any TCP socket that it makes.
    Inherited,
    /// On the machine's loopback.
    Shared,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grant {
    /// The names in a folder and below it.
    List(PathBuf),
    Read(PathBuf),
    Write(PathBuf),
}

impl ProcessSpec {
    /// Where the team's files appear to it, or really lie.
    pub fn own_folders(&self) -> impl Iterator<Item = &Path> {
        let source = self.copy.as_ref().map(|copy| copy.source.as_path());
        [self.working_folder.as_path(), &self.scratch]
            .into_iter()
            .chain(source)
            .filter(|folder| folder.parent().is_some())
    }

    /// Where the team's files really lie. `None` for a team without any.
    pub fn team_folder(&self) -> Option<&Path> {
        let own = Some(self.working_folder.as_path()).filter(|folder| *folder != self.scratch);
        self.copy.as_ref().map(|copy| copy.source.as_path()).or(own)
    }

    pub fn is_sandboxed(&self) -> bool {
        self.grants.is_some()
    }

    #[cfg(unix)]
    pub fn uses_namespaces(&self) -> bool {
        self.machine.namespaces && (self.is_sandboxed() || self.port == Port::Own)
    }

    #[cfg(unix)]
    pub fn scratch_in_memory(&self) -> bool {
        self.uses_namespaces() && self.agent_dir.is_some()
    }
}

/// What this machine can meter and enforce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub meter: MeterKind,
    pub landlock: bool,
    /// Landlock can also confine signals and TCP ports.
    pub landlock_scopes: bool,
    /// Landlock can also confine Unix sockets.
    pub landlock_sockets: bool,
    pub seccomp: bool,
    pub namespaces: bool,
    /// There is no Landlock, and agents run as other users in its place.
    pub other_users: bool,
    /// A fork of a running Python can be given the whole sandbox.
    pub warm_starts: bool,
    /// ARES was started with hard limits that are too low for some agents, and may not raise them.
    pub has_low_limits: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MeterKind {
    Perf,
    Cgroup,
    JobObject,
    #[default]
    ProcessTree,
}

/// Of the busiest thread of a process tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(target_os = "macos", allow(dead_code))]
pub enum Activity {
    Asleep,
    Paused,
    /// Waiting for a disk or the like: not done, and not computing either.
    Blocked,
    /// Running, or waiting for a core.
    Runnable,
}

#[derive(Default)]
pub struct Usage {
    pub processes: usize,
    pub threads: u64,
    pub memory_bytes: u64,
    /// Says which limit of the scratch folder is passed.
    pub scratch_excess: Option<String>,
}
