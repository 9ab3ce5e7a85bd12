//! Why an agent or a build failed.
//!
//! Only this folder reads what a process wrote. All other code decides by the types here.

mod blame;
mod own_code;
pub(crate) mod quoted;
mod sign;
mod stack;
mod traceback;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use ares_wid::remarks::Frame;
pub use blame::Blame;
pub use sign::Sign;
pub(crate) use stack::{Addresses, BacktraceFilter, JAVA_END};
use traceback::Located;
pub use traceback::Traceback;

/// Of a traceback's frames, a failure keeps this many.
const MOST_FRAMES: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// In the kernel's words, such as "exited with status 1".
    pub cause: String,
    /// The lines of its stderr that best show the cause.
    pub stderr: Vec<String>,
    pub traceback: Option<Traceback>,
    /// Where the team's own code stood, from the innermost call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub own_frames: Vec<Frame>,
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

/// The end of a process's stderr, long enough for a deep stack trace.
#[derive(Clone, Default)]
pub(crate) struct Tail {
    pub text: String,
    /// Where the part starts that was written in the last turn, or since.
    recent: usize,
}

/// What is known of a failed process, beside the cause.
#[derive(Default)]
pub(crate) struct Evidence<'a> {
    pub tail: Tail,
    /// The lines to quote, if they are not to be chosen from the tail.
    pub quoted: Option<&'a [String]>,
    /// See [`ShortPaths`].
    pub own_folders: &'a [&'a Path],
    pub is_sandboxed: bool,
}

impl FailureKind {
    pub(crate) fn because(self, text: impl Into<String>) -> Cause {
        Cause { kind: self, text: text.into() }
    }
}

impl Tail {
    pub fn new(earlier: &str, recent: &str) -> Self {
        Self { text: format!("{earlier}{recent}"), recent: earlier.len() }
    }

    pub fn recent(&self) -> &str {
        &self.text[self.recent..]
    }
}

/// How the path of a file in `folder` may start: as an address, and with either kind of slash.
fn spellings(folder: &str) -> [String; 4] {
    let plain = format!("{}/", folder.replace('\\', "/"));
    let encoded = |byte: u8| match byte.is_ascii_graphic() && !b"\"#%<>?`{}".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let address = String::from_iter(plain.trim_start_matches('/').bytes().map(encoded));
    [format!("file:///{address}"), format!("{folder}/"), format!("{folder}\\"), plain]
}

/// Takes a process's own folders out of paths, so that its files have the names that its author knows.
#[derive(Clone, Default)]
pub(crate) struct ShortPaths(Vec<String>);

impl ShortPaths {
    pub fn new(own_folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(
            own_folders
                .into_iter()
                .flat_map(|it| spellings(&it.as_ref().to_string_lossy()))
                .collect(),
        )
    }

    pub fn shorten(&self, text: String) -> String {
        let without = |text: String, prefix: &String| match text.contains(prefix) {
            true => text.replace(prefix, ""),
            false => text,
        };
        self.0.iter().fold(text, without)
    }
}

impl Evidence<'_> {
    fn shorten(&self, text: &str) -> String {
        ShortPaths::new(self.own_folders).shorten(text.replace("\r\n", "\n"))
    }

    /// The lines to quote from the tail, and the error that it ends in if `has_ended`.
    fn read(&self, has_ended: bool) -> (Vec<String>, Option<Traceback>) {
        let text = stack::without_backtraces(&self.shorten(&self.tail.text));
        let recent = quoted::useful_lines(&stack::without_backtraces(self.tail.recent())).len();
        let lines = quoted::useful_lines(&text);
        let error = has_ended.then(|| Located::find(&lines, recent)).flatten();
        (quoted::around(&lines, error.as_ref()), error.map(|error| error.traceback))
    }

    /// Where the code in `team_folder` stood. `look_up` gives the lines of a compiled program.
    pub fn own_frames(
        &self,
        team_folder: &Path,
        look_up: impl FnOnce(&Addresses) -> Option<String>,
    ) -> Vec<Frame> {
        let text = self.shorten(&self.tail.text);
        let (printed, addresses) = (stack::threads(&text), Addresses::in_output(&text));
        // A stack that a signal caused is newer than any traceback, which was then caught.
        let was_signalled = addresses.is_some() || !printed.is_empty();
        let is_fatal = |error: &Traceback| {
            !was_signalled || ["panic", "assertion"].contains(&error.error_type.as_str())
        };
        let error = self.read(true).1.filter(is_fatal).map(|error| error.frames);
        let compiled = std::iter::once_with(|| Some(stack::looked_up(&look_up(&addresses?)?)));
        let stacks = error.into_iter().chain(compiled.flatten()).chain(printed);
        let mut own = stacks.map(|stack| own_code::own_frames(&stack, team_folder));
        own.find(|frames| !frames.is_empty()).unwrap_or_default()
    }
}

impl Failure {
    /// It has no `own_frames` yet, which take longer to find.
    pub(crate) fn new(cause: Cause, stage: Stage, evidence: &Evidence<'_>) -> Self {
        let has_ended = matches!(cause.kind, FailureKind::Exited | FailureKind::Crashed);
        let (mut stderr, mut traceback) = evidence.read(has_ended && stage != Stage::Building);
        if let Some(lines) = evidence.quoted {
            stderr = lines.iter().map(|line| evidence.shorten(line)).collect();
        }
        traceback.iter_mut().for_each(|error| error.frames.truncate(MOST_FRAMES));
        let sign = Sign::find(&stderr, traceback.as_ref(), stage, evidence);
        let Cause { kind, text } = cause;
        Self { kind, cause: text, stderr, traceback, own_frames: Vec::new(), sign, stage }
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
        let lines = [self.cause.clone()].into_iter().chain(quoted);
        Vec::from_iter(lines.chain(Frame::sentence(&self.own_frames)).chain(advice)).join("\n")
    }
}

/// The cause, then each line of stderr after `| `, then the place and any advice.
/// Replays and results hold this.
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
pub(crate) use pattern;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_on_windows_names_its_file_as_on_linux() {
        for stderr in [
            "  File \"C:\\Zoë B\\team\\lib\\plan.x\", line 4, in f\r\n    d[1]\r\nKeyError: 1\r\n",
            "TypeError: no\r\n    at f (file:///C:/Zo%C3%AB%20B/team/lib/plan.x:4:6)\r\nNode.js v20\r\n",
            "thread 'main' panicked at lib\\plan.x:4:9:\nno\n",
        ] {
            let (tail, own_folders) = (Tail::new(stderr, ""), &[Path::new("C:\\Zoë B\\team")]);
            let evidence = Evidence { tail, own_folders, ..Evidence::default() };
            let failure = Failure::new(FailureKind::Exited.because(""), Stage::Playing, &evidence);
            let wanted = Frame { file: "lib/plan.x".to_owned(), line: 4 };
            assert_eq!(failure.traceback.unwrap().frames, [wanted], "{stderr}");
        }
    }
}
