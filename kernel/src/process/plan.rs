//! What the kernel and a keeper say to each other.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

use super::private_copy::PrivateCopy;
use crate::Machine;
use crate::failure::{Cause, FailureKind};
use crate::limits::Resources;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub command: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
    pub working_folder: PathBuf,
    pub scratch: PathBuf,
    /// Made in the scratch folder.
    pub copy: Option<PrivateCopy>,
    /// The agent's private folder, which the keeper removes. A build has none.
    pub locker: Option<PathBuf>,
    pub talks_on_pipes: bool,
    pub port: Port,
    /// `None` without the sandbox.
    pub grants: Option<Vec<Grant>>,
    /// `None` if it runs as the user who runs ARES.
    pub other_user: Option<OtherUser>,
    /// Whether it may make Unix sockets, which then reach its own processes only.
    pub has_own_sockets: bool,
    pub resources: Resources,
    pub machine: Machine,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherUser {
    /// Real paths, which the keeper closes to it.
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

impl Plan {
    /// Where the team's files appear to it, or really lie.
    pub fn own_folders(&self) -> impl Iterator<Item = &Path> {
        let source = self.copy.as_ref().map(|copy| copy.source.as_path());
        [self.working_folder.as_path(), &self.scratch]
            .into_iter()
            .chain(source)
            .filter(|folder| folder.parent().is_some())
    }

    pub fn is_sandboxed(&self) -> bool {
        self.grants.is_some()
    }

    pub fn uses_namespaces(&self) -> bool {
        self.machine.namespaces && (self.is_sandboxed() || self.port == Port::Own)
    }

    pub fn scratch_in_memory(&self) -> bool {
        self.uses_namespaces() && self.locker.is_some()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Started {
    pub agent: i32,
    /// The first process of its PID namespace.
    pub init: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    KeeperLost,
}

impl Exit {
    pub fn cause(self) -> Cause {
        use FailureKind::{Crashed, Exited, Killed, OverLimit};
        let is_from_outside = |number: i32| {
            [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGINT, Signal::SIGXCPU]
                .iter()
                .any(|&signal| signal as i32 == number)
        };
        match self {
            Self::Status(status) => {
                // A shell passes on its child's signal as 128 more.
                let kind = if is_from_outside(status - 128) { Killed } else { Exited };
                kind.because(format!("exited with status {status}"))
            }
            Self::Signal(number) => match Signal::try_from(number) {
                Ok(Signal::SIGXFSZ) => {
                    OverLimit.because("wrote a file past the limit of its scratch folder")
                }
                Ok(signal) => {
                    let kind = if is_from_outside(number) { Killed } else { Crashed };
                    kind.because(format!("was killed by {signal}"))
                }
                Err(_) => Crashed.because(format!("was killed by signal {number}")),
            },
            Self::KeeperLost => Killed.because("ended when the process that kept it was killed"),
        }
    }
}
