//! What a keeper reports to the kernel, which has sent it a `ProcessSpec`. Each is a line of JSON.

use std::io::{self, IoSlice, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;

use nix::sys::signal::Signal;
use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};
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

pub fn send(to: &UnixStream, message: &impl Serialize, descriptors: &[RawFd]) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    send_bytes(to, &line, descriptors)
}

pub fn send_bytes(mut to: &UnixStream, bytes: &[u8], descriptors: &[RawFd]) -> io::Result<()> {
    let rights = (!descriptors.is_empty()).then_some(ControlMessage::ScmRights(descriptors));
    let whole = [IoSlice::new(bytes)];
    let sent = sendmsg::<()>(to.as_raw_fd(), &whole, rights.as_slice(), MsgFlags::empty(), None)?;
    to.write_all(&bytes[sent..])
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
