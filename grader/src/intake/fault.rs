//! Why a submission cannot be used, and whose fault that is.
//! A fault of the machine must never become a student's zero.

use std::io::{self, ErrorKind};
use std::path::Path;

use ares_wid::Problem;
use zip::result::ZipError;

use crate::submission::Rejection;

/// The texts are in a student's words, with no path of this machine.
#[derive(Debug)]
pub enum Fault {
    /// Surely the team's, so it scores 0.
    Refusal(String),
    /// Perhaps not the team's, so it is held.
    Doubt(String),
    Machine(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Machine(error)
    }
}

impl Fault {
    pub fn refusal(reason: impl Into<String>) -> Self {
        Self::Refusal(reason.into())
    }

    /// The damage may come from the download or from the grader's copy.
    pub fn damaged(name: &str) -> Self {
        Self::Doubt(format!("{name} is damaged or cut short; download or pack it again"))
    }

    /// Judges an error met in reading `name`.
    pub fn reading(name: &str, error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::PermissionDenied => {
                Self::Doubt(format!("the permissions of {name} do not let it be read; change them"))
            }
            // The system calls it invalid input when a damaged archive leads to a wild offset.
            kind if kind != ErrorKind::InvalidInput && error.raw_os_error().is_some() => {
                Self::Machine(error)
            }
            _ => Self::damaged(name),
        }
    }

    pub fn of_zip(name: &str, error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => Self::reading(name, error),
            ZipError::UnsupportedArchive(why) if why.contains("crypt") => {
                Self::Doubt(format!("{name} is encrypted; pack it without a password"))
            }
            ZipError::UnsupportedArchive(_) => Self::Doubt(format!(
                "{name} is packed in a way that cannot be read; make an ordinary zip (Deflate)"
            )),
            _ => Self::damaged(name),
        }
    }

    /// A fault of one team rejects only that team. A fault of the machine stops the command.
    pub fn rejection(self) -> io::Result<Rejection> {
        match self {
            Self::Refusal(reason) => Ok(Rejection::Refused(reason)),
            Self::Doubt(reason) => Ok(Rejection::Held(reason)),
            Self::Machine(error) => Err(error),
        }
    }

    pub fn of_source(self, source: &Path) -> anyhow::Error {
        match self {
            Self::Refusal(cause) | Self::Doubt(cause) => {
                Problem::new(source.display(), cause).into()
            }
            Self::Machine(error) => {
                anyhow::Error::new(error).context(format!("cannot take in {}", source.display()))
            }
        }
    }
}
