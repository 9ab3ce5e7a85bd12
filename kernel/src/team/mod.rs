//! A team: where its files are and how each of its agents starts.

mod aegis;
mod build;
mod c;
mod cache;
mod cargo;
mod entry;
mod files;
mod java;
mod libraries;
mod line;
mod manifest;
mod needs;
mod old_client;
mod portable;
mod spec;
mod start;
mod tokens;
mod toolchain;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ares_protocol::Dialect;
use tempfile::TempDir;
use walkdir::WalkDir;

pub use aegis::PACKAGE as AEGIS_PACKAGE;
pub use build::{BUILT, BuildError};
pub use cache::root as cache_root;
pub use entry::NoStart;
pub use line::{Surroundings, find_program, find_program_in, run_line};
pub use manifest::Manifest;
pub use portable::Unportable;
pub use spec::{NamedSpec, TeamSpec};
pub use toolchain::{Toolchain, Version};

use crate::disk::entries;
use crate::failure::{Cause, FailureKind::NoProgram};
use crate::system::Conventions;

/// One file of each SDK.
const SDK_FILES: [&str; 5] = ["ares.py", "ares.mjs", "ares.h", "ares/Game.java", "ares/lib.rs"];

#[derive(Clone, Debug, Default)]
pub struct Team {
    pub name: String,
    pub dialect: Option<Dialect>,
    /// Names its files in the replay.
    pub hash: Option<String>,
    /// The course's folders that it may read. Their programs and jars are found first.
    pub environment: Vec<PathBuf>,
    pub(crate) home: Home,
    /// A command line. Empty where only roles have one.
    command: String,
    role_commands: BTreeMap<String, String>,
    build: Option<String>,
    /// Once it is built, where it came from.
    origin: Option<PathBuf>,
    /// Keeps its build for as long as the team.
    build_dir: Option<Arc<build::BuildDir>>,
    /// Holds the Python package that plays an agent of today's AEGIS.
    pub(crate) python_library: Option<Arc<TempDir>>,
}

/// Paths here are real ones, with no links in them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Home {
    BuiltIn,
    /// A command line that needs no files.
    #[default]
    Nowhere,
    Folder(PathBuf),
    /// One program, with the sources of its language that lie beside it.
    File(PathBuf),
    /// Of a command line.
    Current(PathBuf),
}

/// The programs that commands would mean by `names`, outside any team's folder.
fn find_on<'a>(search_path: &OsStr, names: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
    let mut surroundings = Surroundings { folder: "/".into(), ..Surroundings::here() };
    surroundings.variables.push(("PATH".into(), search_path.to_owned()));
    names.into_iter().filter_map(|name| surroundings.find(name)).collect()
}

impl Team {
    /// The team in a folder or a single file. `path` has no links in it.
    pub fn at(path: &Path, manifest: &Manifest) -> Self {
        let (name, home) = match path.is_dir() {
            true => (path.file_name(), Home::Folder(path.to_owned())),
            false => (path.file_stem(), Home::File(path.to_owned())),
        };
        let command = manifest.run.clone().unwrap_or_default();
        let roles = manifest.roles.iter();
        let role_commands =
            roles.map(|(role, run)| (role.as_str().to_owned(), run.clone())).collect();
        let team = Self::new(&name.unwrap_or_default().to_string_lossy(), home, command);
        Self { build: manifest.build.clone(), dialect: manifest.dialect, role_commands, ..team }
    }

    /// A command line that reads no file of the user's.
    pub fn without_files(script: &str) -> Self {
        Self::new("team", Home::Nowhere, script.to_owned())
    }

    fn new(name: &str, home: Home, command: String) -> Self {
        // Where no temporary folder can be written, the game fails on its own folders, and says so.
        let python_library =
            aegis::is_started_by(&command).then(aegis::library).and_then(Result::ok);
        Self { name: name.to_owned(), home, command, python_library, ..Self::default() }
    }

    /// A folder of ARES's own that goes on the `PYTHONPATH` of its agents.
    pub(crate) fn python_library(&self) -> Option<&Path> {
        self.python_library.as_deref().map(TempDir::path)
    }

    /// Whether it is an agent of today's AEGIS.
    pub fn is_aegis(&self) -> bool {
        aegis::is_started_by(&self.command)
    }

    /// What starts an agent of this role, or why nothing does.
    pub(crate) fn command(&self, role: Option<&str>) -> Result<&str, Cause> {
        let command = role.and_then(|role| self.role_commands.get(role)).unwrap_or(&self.command);
        let lack = match role {
            _ if !command.is_empty() => return Ok(command),
            Some(role) => format!("neither run nor roles.{role}"),
            None => "no run, and these rules have no roles".to_owned(),
        };
        Err(NoProgram.because(format!("has no program: agent.toml has {lack}")))
    }

    fn commands(&self) -> impl Iterator<Item = &String> {
        [&self.command].into_iter().chain(self.role_commands.values())
    }

    /// Gives the dialect to a team whose files show none. Built-in teams know their own.
    pub fn default_to(&mut self, dialect: Option<Dialect>) {
        if self.home != Home::BuiltIn {
            self.dialect = self.dialect.or(dialect);
        }
    }

    /// Its name among the built-in teams, if it is one.
    pub fn built_in(&self) -> Option<&str> {
        self.command.rsplit(' ').next().filter(|_| self.home == Home::BuiltIn)
    }

    pub fn is_framed(&self) -> bool {
        self.dialect.is_some_and(Dialect::is_framed)
    }

    /// The paths that are this team's and no other's: its own, then that of its built copy.
    pub(crate) fn places(&self) -> impl Iterator<Item = &Path> {
        let home = match &self.home {
            Home::Folder(path) | Home::File(path) => Some(path),
            _ => None,
        };
        self.origin.iter().chain(home).map(PathBuf::as_path)
    }

    /// Whether hiding the real path `path` would hide the team from itself.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        self.places().chain(self.folder()).any(|own| own == path)
    }

    /// The `PATH` on which its programs are found.
    pub(crate) fn search_path(&self) -> OsString {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let course = self.environment.iter().flat_map(|folder| {
            let all = Conventions::HERE.program_folders.iter().map(|name| folder.join(name));
            all.filter(|programs| programs.is_dir())
        });
        std::env::join_paths(course.chain(std::env::split_paths(&inherited)))
            .unwrap_or(inherited.clone())
    }

    /// Those of these programs that this machine has for it.
    fn find_all<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
        find_on(&self.search_path(), names)
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.home {
            Home::BuiltIn | Home::Nowhere => None,
            Home::Folder(folder) | Home::Current(folder) => Some(folder),
            Home::File(file) => file.parent(),
        }
    }

    /// The team's own entries in its folder.
    pub fn entries(&self) -> Vec<PathBuf> {
        let all = self.folder().into_iter().flat_map(entries);
        let is_own = |path: &PathBuf| match &self.home {
            Home::File(file) => files::belongs_with(path, file),
            _ => true,
        };
        all.filter(|path| path.to_str().is_some() && is_own(path)).collect()
    }

    /// Whether it brings an SDK, whose users never see the protocol's words.
    pub fn has_sdk(&self) -> bool {
        let all = self.entries().into_iter().flat_map(|top| WalkDir::new(top).max_depth(5));
        self.is_aegis()
            || all
                .take(10_000)
                .flatten()
                .any(|it| SDK_FILES.iter().any(|sdk| it.path().ends_with(sdk)))
    }

    /// The words of its commands that could name a program.
    pub fn programs(&self) -> impl Iterator<Item = String> {
        let interpreter = match &self.home {
            Home::File(file) => entry::interpreter(file),
            _ => None,
        };
        let scripts = self.commands().cloned().chain(self.build.clone()).chain(interpreter);
        scripts.flat_map(|script| {
            shlex::split(&script).unwrap_or_default().into_iter().chain([script])
        })
    }
}
