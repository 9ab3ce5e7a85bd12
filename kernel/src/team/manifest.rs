//! `agent.toml`: how a team is built and started.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ares_files::load;
use ares_protocol::Dialect;
use ares_wid::Problem;
use ares_wid::rules::{FAMILIES, Rules};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{files, portable};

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
    run: Option<Spanned<Script>>,
    build: Option<Script>,
    dialect: Option<Dialect>,
    #[serde(default)]
    roles: BTreeMap<RoleName, Spanned<Script>>,
}

#[derive(Deserialize)]
#[serde(try_from = "Written")]
struct Script(String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a command as one string, or as a list of its words")]
enum Written {
    Line(String),
    Words(Vec<String>),
}

impl TryFrom<Written> for Script {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let line = match written {
            Written::Line(line) => Some(line.replace("\r\n", "\n")),
            Written::Words(words) => shlex::try_join(words.iter().map(String::as_str)).ok(),
        };
        line.filter(|line| !line.contains('\0')).map(Self).ok_or("a command cannot hold a NUL")
    }
}

impl Manifest {
    pub const FILE: &str = "agent.toml";

    /// Whether `name` is [`Self::FILE`] in any letter case, or with the ending that Notepad adds.
    pub fn is_name(name: &str) -> bool {
        name.strip_suffix(".txt").unwrap_or(name).eq_ignore_ascii_case(Self::FILE)
    }

    /// `None` where the `team` has no such file.
    pub fn read(team: &Path) -> Result<Option<Self>, Problem> {
        let names = team.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let names = names.filter(|name| name.to_str().is_some_and(Self::is_name));
        let Some(name) = names.min_by_key(|name| (name != Self::FILE, name.clone())) else {
            return Ok(None);
        };
        let mut source = load::text(&team.join(name))?;
        if source.text.contains('\\') {
            source.text = portable::with_slashes(&source.text, &files::list(team));
        }
        let File { run, build, dialect, roles, .. } = source.toml(Self::FILE, VERSION)?;
        let line = |script: &Spanned<Script>| script.get_ref().0.clone();
        let manifest = Self {
            run: run.as_ref().map(line),
            build: build.map(|Script(line)| line),
            dialect,
            roles: roles.iter().map(|(role, script)| (role.clone(), line(script))).collect(),
        };
        for ((key, command), script) in manifest.runs().zip(run.iter().chain(roles.values())) {
            check_run(key, command)
                .map_err(|cause| source.problem_at(script.span().start, cause))?;
        }
        Ok(Some(manifest))
    }

    /// Each command that starts an agent, with its key.
    pub fn runs(&self) -> impl Iterator<Item = (String, &String)> {
        let roles = self.roles.iter().map(|(role, run)| (format!("roles.{}", role.0), run));
        self.run.iter().map(|run| ("run".to_owned(), run)).chain(roles)
    }

    pub fn check(&self) -> Result<(), EmptyCommand> {
        self.runs().try_for_each(|(key, command)| check_run(key, command))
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
}

#[derive(Debug, thiserror::Error)]
#[error("{key} is empty")]
pub struct EmptyCommand {
    key: String,
}

fn check_run(key: String, command: &str) -> Result<(), EmptyCommand> {
    if command.trim().is_empty() { Err(EmptyCommand { key }) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Option<Manifest>, String> {
        let team = tempfile::tempdir().unwrap();
        std::fs::write(team.path().join(Manifest::FILE), text).unwrap();
        Manifest::read(team.path()).map_err(|problem| problem.to_string())
    }

    /// Every later release must read this file, so it is never edited.
    #[test]
    fn a_file_of_version_1_keeps_its_meaning() {
        let role = |name: &str, run: &str| (RoleName(name.into()), run.into());
        let meaning = Manifest {
            run: Some("./agent 'two words'".into()),
            build: Some("make\nstrip agent\n".into()),
            dialect: Some("aegis-2024".parse().unwrap()),
            roles: [
                role("ambulance", "./agent --carry"),
                role("brigade", "./agent --spray"),
                role("police", "sh clear.sh"),
                role("centre", "python3 relay.py"),
            ]
            .into(),
        };
        assert_eq!(read(include_str!("../../tests/fixtures/agent-v1.toml")), Ok(Some(meaning)));
    }

    #[test]
    fn a_refusal_names_its_cause_and_line() {
        for (text, saying) in [
            ("future = 1\nversion = 2", "agent.toml:2: this agent.toml has version 2"),
            ("build = 'make'\nrun = ' '", "agent.toml:2: run is empty"),
            ("\n\nrun = []", "agent.toml:3: run is empty"),
            (
                "run = 'a'\n[roles]\npolice = ''\ncentre = 'b'",
                "agent.toml:3: roles.police is empty",
            ),
            ("\nrun = 7", "agent.toml:2: write a command as one string"),
            ("\nrun = \"a\\u0000\"", "agent.toml:2: a command cannot hold a NUL"),
            ("\nbuild = [\"a\\u0000\"]", "agent.toml:2: a command cannot hold a NUL"),
        ] {
            let refusal = read(text).unwrap_err();
            assert!(refusal.contains(saying), "{refusal}");
        }
    }
}
