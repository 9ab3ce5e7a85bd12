//! A team: where its files are and how each of its agents starts.

mod build;
mod entry;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ares_protocol::Dialect;
use ares_wid::{Problem, Source};
use serde::Deserialize;
use tempfile::TempDir;

const MANIFEST: &str = "agent.toml";
const MANIFEST_VERSION: i64 = 1;

#[derive(Clone, Debug)]
pub struct Team {
    pub name: String,
    pub dialect: Option<Dialect>,
    pub(crate) home: Home,
    pub(crate) command: Vec<String>,
    build: Option<String>,
    /// Once it is built: where it came from, and the copy, which lasts as long as the team.
    built: Option<(PathBuf, Arc<TempDir>)>,
}

/// Paths here are real ones, with no links in them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    BuiltIn,
    /// A command line that needs no files.
    Nowhere,
    Folder(PathBuf),
    /// One program, with the sources of its language that lie beside it.
    File(PathBuf),
    /// Of a command line.
    Current(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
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

pub(crate) fn shell(script: &str) -> Vec<String> {
    ["/bin/sh", "-c", script].map(str::to_owned).into()
}

/// Plain words are run directly, which spares each agent a shell process.
fn command_for(script: &str) -> Vec<String> {
    let plain = |c: char| c.is_alphanumeric() || " -_./+,:@".contains(c);
    let words: Vec<_> = script.split_whitespace().map(str::to_owned).collect();
    let is_program = |word: &String| word.contains('/') || which::which(word).is_ok();
    if script.chars().all(plain) && words.first().is_some_and(is_program) {
        words
    } else {
        shell(script)
    }
}

impl Team {
    /// Reads `[NAME=]SPEC`. `built_in` lists the names that `builtin:` takes.
    pub fn from_spec(argument: &str, built_in: &[&str]) -> Result<Self, Problem> {
        let named = argument.split_once('=').filter(|(name, _)| {
            !name.is_empty() && !name.starts_with("cmd:") && !Path::new(argument).exists()
        });
        let spec = named.map_or(argument, |(_, spec)| spec);
        let problem = |cause: String| Problem::new(format!("--team {argument}"), cause);
        let mut team = if let Some(name) = spec.strip_prefix("builtin:") {
            if !built_in.contains(&name) {
                return Err(problem(format!("the built-in teams are {}", built_in.join(", "))));
            }
            let program = std::env::current_exe().map_err(|error| problem(error.to_string()))?;
            let command =
                [&program.to_string_lossy(), crate::INTERNAL, "agent", name].map(str::to_owned);
            Self::new(name, Home::BuiltIn, command.into())
        } else if let Some(script) = spec.strip_prefix("cmd:") {
            if script.trim().is_empty() {
                return Err(problem("the command line is empty".to_owned()));
            }
            let folder =
                Path::new(".").canonicalize().map_err(|error| problem(error.to_string()))?;
            Self::new("team", Home::Current(folder), command_for(script))
        } else {
            let path =
                Path::new(spec).canonicalize().map_err(|error| match built_in.contains(&spec) {
                    true => {
                        problem(format!("there is no such folder; did you mean builtin:{spec}?"))
                    }
                    false => problem(format!(
                        "{error}; give a folder, a file, builtin:NAME or cmd:COMMAND"
                    )),
                })?;
            Self::at(&path)?
        };
        if let Some((name, _)) = named {
            name.clone_into(&mut team.name);
        }
        Ok(team)
    }

    /// The team in a folder or a single file. `path` has no links in it.
    pub fn at(path: &Path) -> Result<Self, Problem> {
        let manifest_file = path.join(MANIFEST);
        let manifest = match manifest_file.exists() {
            true => Source::read(&manifest_file)?.toml(MANIFEST, MANIFEST_VERSION)?,
            false => Manifest { _version: None, run: None, build: None, dialect: None },
        };
        let (run, build) = match manifest.run.map(Script::line) {
            Some(run) if run.trim().is_empty() => {
                return Err(Problem::new(manifest_file.display(), "run is empty"));
            }
            Some(run) => (run, None),
            None => entry::find(path).map_err(|cause| Problem::new(path.display(), cause))?,
        };
        let (name, home) = match path.is_dir() {
            true => (path.file_name(), Home::Folder(path.to_owned())),
            false => (path.file_stem(), Home::File(path.to_owned())),
        };
        let team = Self::new(&name.unwrap_or_default().to_string_lossy(), home, command_for(&run));
        Ok(Self {
            build: manifest.build.map(Script::line).or(build),
            dialect: manifest.dialect,
            ..team
        })
    }

    pub(crate) fn without_files(script: &str) -> Self {
        Self::new("team", Home::Nowhere, shell(script))
    }

    fn new(name: &str, home: Home, command: Vec<String>) -> Self {
        Self { name: name.to_owned(), dialect: None, home, command, build: None, built: None }
    }

    /// Numbers the teams that would otherwise share a name, and so become one.
    pub fn tell_apart(teams: &mut [Self]) {
        for index in 1..teams.len() {
            let (earlier, rest) = teams.split_at_mut(index);
            let wanted = rest[0].name.clone();
            for number in 2.. {
                if earlier.iter().all(|team| team.name != rest[0].name) {
                    break;
                }
                rest[0].name = format!("{wanted}-{number}");
            }
        }
    }

    /// Gives the dialect to a team that names none. Built-in teams know their own.
    pub fn default_to(&mut self, dialect: Option<Dialect>) {
        if self.home != Home::BuiltIn {
            self.dialect = self.dialect.or(dialect);
        }
    }

    pub fn is_framed(&self) -> bool {
        self.dialect.is_some_and(Dialect::is_framed)
    }

    /// The paths that are this team's and no other's: its own, then that of its built copy.
    pub(crate) fn places(&self) -> impl Iterator<Item = &Path> {
        let places = match (&self.built, &self.home) {
            (Some((origin, workshop)), _) => vec![origin.as_path(), workshop.path()],
            (None, Home::Folder(path) | Home::File(path)) => vec![path.as_path()],
            (None, _) => Vec::new(),
        };
        places.into_iter()
    }

    /// Whether hiding the real path `path` would hide the team from itself.
    pub(crate) fn lies_in(&self, path: &Path) -> bool {
        self.places().chain(self.folder()).any(|own| own.starts_with(path))
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.home {
            Home::BuiltIn | Home::Nowhere => None,
            Home::Folder(folder) | Home::Current(folder) => Some(folder),
            Home::File(file) => file.parent(),
        }
    }

    /// The team's own entries in its folder.
    pub(crate) fn entries(&self) -> Vec<PathBuf> {
        let all = self
            .folder()
            .and_then(|folder| fs::read_dir(folder).ok())
            .into_iter()
            .flatten()
            .flatten();
        let is_own = |path: &PathBuf| match &self.home {
            Home::File(file) => entry::belongs_with(path, file),
            _ => true,
        };
        all.map(|entry| entry.path())
            .filter(|path| path.to_str().is_some() && is_own(path))
            .collect()
    }

    /// The words of its commands that could name a program.
    pub(crate) fn programs(&self) -> impl Iterator<Item = String> {
        let interpreter = match &self.home {
            Home::File(file) => entry::interpreter(file),
            _ => None,
        };
        let scripts = self.command.iter().cloned().chain(self.build.clone()).chain(interpreter);
        scripts.flat_map(|script| {
            shlex::split(&script).unwrap_or_default().into_iter().chain([script])
        })
    }
}
