//! `agent.toml`: how a team is built and started.

use std::path::Path;

use ares_protocol::Dialect;
use ares_wid::{Problem, Source};
use serde::{Deserialize, Serialize};

use super::entry;

const VERSION: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub run: Option<String>,
    pub build: Option<String>,
    pub dialect: Option<Dialect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<i64>,
    run: Option<Script>,
    build: Option<Script>,
    dialect: Option<Dialect>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a command as one string, or as a list of its words")]
enum Script {
    Line(String),
    Words(Vec<String>),
}

impl Script {
    fn line(self) -> String {
        match self {
            Self::Line(line) => line.replace("\r\n", "\n"),
            Self::Words(words) => {
                shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
            }
        }
    }
}

impl Manifest {
    pub const FILE: &str = "agent.toml";

    /// `None` where the team at `path` has no such file.
    pub fn read(path: &Path) -> Result<Option<Self>, Problem> {
        let path = path.join(Self::FILE);
        if !path.exists() {
            return Ok(None);
        }
        let File { run, build, dialect, .. } = Source::read(&path)?.toml(Self::FILE, VERSION)?;
        let run = run.map(Script::line);
        if run.as_ref().is_some_and(|run| run.trim().is_empty()) {
            return Err(Problem::new(path.display(), "run is empty"));
        }
        Ok(Some(Self { run, build: build.map(Script::line), dialect }))
    }

    /// Takes from `other` what this one leaves open.
    pub fn or(self, other: Self) -> Self {
        Self {
            run: self.run.or(other.run),
            build: self.build.or(other.build),
            dialect: self.dialect.or(other.dialect),
        }
    }

    /// Without a `run`, takes the obvious entry point of the team at `path`.
    pub fn completed(self, path: &Path) -> Result<Self, Problem> {
        if self.run.is_some() {
            return Ok(self);
        }
        let (run, build) =
            entry::find(path).map_err(|cause| Problem::new(path.display(), cause))?;
        Ok(self.or(Self { run: Some(run), build, dialect: None }))
    }
}
