//! The ways in which a user names a team.

use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ares_files::system::RealPath;
use ares_wid::Problem;

use super::old_client::OldClient;
use super::{Home, Manifest, Team, files, line, needs};
use crate::system::Conventions;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TeamSpec {
    /// `builtin:NAME`
    BuiltIn(String),
    /// `cmd:COMMAND`
    Command(String),
    /// A folder, a source file or a program. Where a team is handed in, also an archive.
    Path(PathBuf),
}

/// `[NAME=]SPEC`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSpec {
    pub name: Option<String>,
    pub spec: TeamSpec,
}

impl From<&str> for TeamSpec {
    fn from(text: &str) -> Self {
        match text.split_once(':') {
            Some(("builtin", name)) => Self::BuiltIn(name.to_owned()),
            Some(("cmd", script)) => Self::Command(script.to_owned()),
            _ => Self::Path(text.into()),
        }
    }
}

impl FromStr for NamedSpec {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let may_have_name = matches!(TeamSpec::from(text), TeamSpec::Path(path) if !path.exists());
        Ok(match text.split_once('=').filter(|(name, _)| may_have_name && !name.is_empty()) {
            Some((name, spec)) => Self { name: Some(name.to_owned()), spec: spec.into() },
            None => TeamSpec::from(text).into(),
        })
    }
}

impl From<TeamSpec> for NamedSpec {
    fn from(spec: TeamSpec) -> Self {
        Self { name: None, spec }
    }
}

impl fmt::Display for TeamSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => write!(f, "builtin:{name}"),
            Self::Command(script) => write!(f, "cmd:{script}"),
            Self::Path(path) => write!(f, "{}", path.display()),
        }
    }
}

impl fmt::Display for NamedSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name}={}", self.spec),
            None => self.spec.fmt(f),
        }
    }
}

impl Team {
    /// `built_in` lists the names of the built-in teams. An error that is about no file of the
    /// team's names `place`.
    pub fn open(spec: &TeamSpec, built_in: &[&str], place: &str) -> Result<Self, Problem> {
        let problem = |cause: String| Problem::new(place, cause);
        match spec {
            TeamSpec::BuiltIn(name) if !built_in.contains(&name.as_str()) => {
                Err(problem(format!("the built-in teams are {}", built_in.join(", "))))
            }
            TeamSpec::BuiltIn(name) => {
                let program =
                    crate::program::running().map_err(|error| problem(error.to_string()))?;
                let command = [&program.to_string_lossy(), crate::INTERNAL, "agent", name];
                Ok(Self::new(name, Home::BuiltIn, command.map(files::quoted).join(" ")))
            }
            TeamSpec::Command(script) if script.trim().is_empty() => {
                Err(problem("the command line is empty".to_owned()))
            }
            TeamSpec::Command(script) => {
                let folder =
                    Path::new(".").real_path().map_err(|error| problem(error.to_string()))?;
                let script = line::as_typed(script, Conventions::HERE);
                line::check(&script, Conventions::HERE).map_err(|it| problem(it.to_string()))?;
                let name = needs::name_of(&script).unwrap_or("command".to_owned());
                let dialect = OldClient::of_command(&script, &folder).map(|client| client.dialect);
                Ok(Self { dialect, ..Self::new(&name, Home::Current(folder), script) })
            }
            TeamSpec::Path(path) => match path.real_path() {
                Ok(path) => Ok(Self::at(
                    &path,
                    &Manifest::read(&path)?.unwrap_or_default().completed(&path)?,
                )),
                Err(_) if built_in.iter().any(|name| path == *name) => {
                    Err(problem(format!("there is no such folder; did you mean builtin:{spec}?")))
                }
                Err(error) => Err(problem(format!(
                    "{error}; give a folder, a file, builtin:NAME or cmd:COMMAND"
                ))),
            },
        }
    }

    /// Numbers the teams that would otherwise share a name, and so become one.
    pub fn tell_apart(teams: &mut [Self]) {
        for index in 1..teams.len() {
            let earlier = teams[..index].iter().map(|team| &team.name);
            teams[index].name = crate::unused_name(&teams[index].name, earlier);
        }
    }
}
