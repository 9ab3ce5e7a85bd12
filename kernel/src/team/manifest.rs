//! `agent.toml`: how a team is built and started.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ares_protocol::Dialect;
use ares_wid::rules::{FAMILIES, Rules};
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
    /// What each of these roles runs in place of `run`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<RoleName, String>,
}

/// A role that some family of rules has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoleName(String);

impl TryFrom<String> for RoleName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let presets = FAMILIES.iter().flat_map(|family| Rules::preset(family.preset));
        let known: BTreeSet<_> = presets.flat_map(|rules| rules.roles()).collect();
        if known.contains(name.as_str()) {
            return Ok(Self(name));
        }
        let known = Vec::from_iter(known).join(", ");
        Err(format!(
            "there is no role {:.40}; the roles are {known}",
            name.escape_debug().to_string()
        ))
    }
}

impl RoleName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<i64>,
    run: Option<Script>,
    build: Option<Script>,
    dialect: Option<Dialect>,
    #[serde(default)]
    roles: BTreeMap<RoleName, Script>,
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
        let File { run, build, dialect, roles, .. } =
            Source::read(&path)?.toml(Self::FILE, VERSION)?;
        let roles = roles.into_iter().map(|(role, script)| (role, script.line())).collect();
        let (run, build) = (run.map(Script::line), build.map(Script::line));
        let manifest = Self { run, build, dialect, roles };
        manifest.check().map_err(|cause| Problem::new(path.display(), cause))?;
        Ok(Some(manifest))
    }

    /// Each command that starts an agent, with its key.
    pub fn runs(&self) -> impl Iterator<Item = (String, &String)> {
        let roles = self.roles.iter().map(|(role, run)| (format!("roles.{}", role.0), run));
        self.run.iter().map(|run| ("run".to_owned(), run)).chain(roles)
    }

    pub fn check(&self) -> Result<(), String> {
        let empty = self.runs().find(|(_, run)| run.trim().is_empty());
        empty.map_or(Ok(()), |(key, _)| Err(format!("{key} is empty")))
    }

    /// Takes from `other` what this one leaves open. A `run` leaves no role open.
    pub fn or(self, other: Self) -> Self {
        let open = other.roles.into_iter().filter(|_| self.run.is_none());
        Self {
            roles: open.chain(self.roles).collect(),
            run: self.run.or(other.run),
            build: self.build.or(other.build),
            dialect: self.dialect.or(other.dialect),
        }
    }

    /// Without a `run` or any role, takes the obvious entry point of the team at `path`.
    pub fn completed(self, path: &Path) -> Result<Self, Problem> {
        if self.runs().next().is_some() {
            return Ok(self);
        }
        let (run, build) =
            entry::find(path).map_err(|cause| Problem::new(path.display(), cause))?;
        Ok(self.or(Self { run: Some(run), build, ..Self::default() }))
    }
}
