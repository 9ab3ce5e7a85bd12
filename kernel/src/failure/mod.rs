//! Why an agent or a build failed.
//!
//! Only this folder reads what a process wrote. All other code decides by the types here.

mod blame;
mod sign;
mod traceback;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use blame::Blame;
pub use sign::Sign;
pub use traceback::{Frame, Traceback};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// In the kernel's words, such as "exited with status 1".
    pub cause: String,
    /// The lines of its stderr that best show the cause.
    pub stderr: Vec<String>,
    pub traceback: Option<Traceback>,
    pub sign: Option<Sign>,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// It ended by itself.
    Exited,
    /// A signal such as SIGSEGV ended it.
    Crashed,
    /// A signal such as SIGKILL ended it, or its keeper.
    Killed,
    OverLimit,
    /// It waited, and never said `CONNECT`.
    Silent,
    BrokeProtocol,
    /// The team has no command for this agent.
    NoProgram,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Building,
    /// It has not been told anything about the world.
    Starting,
    Playing,
}

/// What the kernel saw, before it reads the process's stderr.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub kind: FailureKind,
    pub text: String,
}

/// What is known of a failed process, beside the cause.
#[derive(Default)]
pub(crate) struct Evidence<'a> {
    /// The end of its stderr, long enough for a deep stack trace.
    pub tail: &'a str,
    /// The lines to quote.
    pub quoted: &'a [String],
    /// Their paths are left out, so that its files have the names that its author knows.
    pub own_folders: &'a [&'a Path],
    pub is_sandboxed: bool,
}

impl FailureKind {
    pub(crate) fn because(self, text: impl Into<String>) -> Cause {
        Cause { kind: self, text: text.into() }
    }
}

impl Failure {
    pub(crate) fn new(cause: Cause, stage: Stage, evidence: &Evidence<'_>) -> Self {
        let prefixes = evidence.own_folders.iter().map(|folder| format!("{}/", folder.display()));
        let prefixes = Vec::from_iter(prefixes.flat_map(|path| [format!("file://{path}"), path]));
        let shorten = |text: &str| {
            prefixes.iter().fold(text.to_owned(), |text, prefix| text.replace(prefix, ""))
        };
        let stderr: Vec<_> = evidence.quoted.iter().map(|line| shorten(line)).collect();
        let has_ended = matches!(cause.kind, FailureKind::Exited | FailureKind::Crashed);
        let traceback = (has_ended && stage != Stage::Building)
            .then(|| Traceback::at_end_of(&shorten(evidence.tail)))
            .flatten();
        let sign = Sign::find(&stderr, traceback.as_ref(), stage, evidence);
        Self { kind: cause.kind, cause: cause.text, stderr, traceback, sign, stage }
    }

    /// Whether both come from one fault in the code, as far as can be seen. Figures may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        let words =
            |it: &Self| it.stderr.concat().replace(|c: char| c.is_ascii_digit() || c == '-', "");
        self.kind == other.kind
            && match (&self.traceback, &other.traceback) {
                (Some(this), Some(other)) => {
                    (&this.error_type, &this.frames) == (&other.error_type, &other.frames)
                }
                _ => words(self) == words(other),
            }
    }

    /// As its text, less the advice that only whoever runs ARES can follow.
    pub fn for_its_author(&self) -> String {
        self.with_advice(self.sign.as_ref().and_then(Sign::advice))
    }

    fn with_advice(&self, advice: impl IntoIterator<Item = String>) -> String {
        let quoted = self.stderr.iter().map(|line| format!("| {line}"));
        Vec::from_iter([self.cause.clone()].into_iter().chain(quoted).chain(advice)).join("\n")
    }
}

/// The cause, then each line of stderr after `| `, then any advice. Replays and results hold this.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = self.sign.as_ref().and_then(Sign::options);
        let advice = self.sign.as_ref().and_then(Sign::advice);
        f.write_str(&self.with_advice(advice.into_iter().chain(options)))
    }
}

/// Only a build's failure travels as an error. Any other error of a build is not the team's.
impl std::error::Error for Failure {}

/// A pattern that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("a valid pattern"));
        &*COMPILED
    }};
}
use pattern;
