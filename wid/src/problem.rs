//! What is wrong with a user's input, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An error or a warning, as the caller decides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl Problem {
    pub fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.to_string() }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Refuses a file from a later release by name, before its content can confuse a reader.
    pub fn check_version(format: &str, found: i64, newest: i64) -> Result<(), VersionError> {
        let format = format.to_owned();
        match found {
            _ if found > newest => Err(VersionError::TooNew { format, found, newest }),
            ..1 => Err(VersionError::Unknown { format, found, newest }),
            _ => Ok(()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum VersionError {
    #[error(
        "this {format} has version {found}, and this release of ARES reads up to version \
             {newest}; upgrade ARES"
    )]
    TooNew { format: String, found: i64, newest: i64 },
    #[error("there is no {format} version {found}; write version = {newest}")]
    Unknown { format: String, found: i64, newest: i64 },
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}
