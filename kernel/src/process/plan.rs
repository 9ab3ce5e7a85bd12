//! What the kernel and a keeper say to each other.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

use crate::Machine;
use crate::limits::Resources;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub command: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
    pub working_folder: PathBuf,
    pub scratch: PathBuf,
    /// Linked into the scratch folder, which then looks like a writable copy of the team's.
    pub links: Vec<PathBuf>,
    /// The agent's private folder, which the keeper removes. A build has none.
    pub locker: Option<PathBuf>,
    pub talks_on_pipes: bool,
    pub port: Port,
    /// `None` without the sandbox.
    pub grants: Option<Vec<Grant>>,
    pub resources: Resources,
    pub machine: Machine,
}

/// Where a framed agent finds localhost:6001.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Port {
    None,
    /// In a network namespace of its own.
    Own,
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
        let linked = self.links.first().and_then(|link| link.parent());
        [self.working_folder.as_path(), &self.scratch]
            .into_iter()
            .chain(linked)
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

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(number) => match Signal::try_from(number) {
                Ok(Signal::SIGXFSZ) => {
                    write!(f, "wrote a file past the limit of its scratch folder")
                }
                Ok(signal) => write!(f, "was killed by {signal}"),
                Err(_) => write!(f, "was killed by signal {number}"),
            },
            Self::KeeperLost => write!(f, "ended when the process that kept it was killed"),
        }
    }
}
