//! What a keeper reports to the kernel, which has sent it a `ProcessSpec`. Each is a line of JSON.

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

use crate::failure::{Cause, FailureKind};

#[derive(Debug, Serialize, Deserialize)]
pub struct Started {
    pub agent: i32,
    /// The first process of its PID namespace.
    pub init: Option<i32>,
    /// After a warm start, the agent's parent, which is not below the keeper.
    pub parent: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    KeeperLost,
}

/// The last message, if the spec has a file watch: the files' names, or why they were not kept.
#[derive(Debug, Serialize, Deserialize)]
pub struct Written(pub Result<Vec<String>, String>);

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
