//! Whose fault it is. The machine's must never become a student's zero.

use std::io::{self, ErrorKind};
use std::path::Path;

use ares_wid::Problem;

#[derive(Debug)]
pub enum Fault {
    /// In a student's words, with no path of this machine.
    Refusal(String),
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

    pub fn damaged(name: &str) -> Self {
        Self::Refusal(format!("{name} is damaged or cut short; pack it again"))
    }

    /// Judges an error met in reading `name`.
    pub fn reading(name: &str, error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::PermissionDenied => {
                Self::Refusal(format!("the permissions of {name} do not let it be read"))
            }
            // The system calls it invalid input when a damaged archive leads to a wild offset.
            kind if kind != ErrorKind::InvalidInput && error.raw_os_error().is_some() => {
                Self::Machine(error)
            }
            _ => Self::damaged(name),
        }
    }

    /// The reason of a refusal that can wait. The machine's faults cannot.
    pub fn reason(self) -> Result<String, Self> {
        match self {
            Self::Refusal(reason) => Ok(reason),
            machine => Err(machine),
        }
    }

    pub fn of_source(self, source: &Path) -> anyhow::Error {
        match self {
            Self::Refusal(cause) => Problem::new(source.display(), cause).into(),
            Self::Machine(error) => {
                anyhow::Error::new(error).context(format!("cannot take in {}", source.display()))
            }
        }
    }
}

/// The first few of `names`, for a sentence.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
