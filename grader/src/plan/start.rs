//! Adds teams to a plan, and finds how each one starts.

use std::path::{Path, PathBuf};

use ares_kernel::{Manifest, NoStart, Team, TeamSpec};
use ares_teams::kit::Sdk;
use ares_wid::{Problem, Setting};

use super::{Entry, EntryKind, Plan, Start};
use crate::submission::{Rejection, Submission, without_cure};

/// What the instructor says about how a team starts.
#[derive(Default, PartialEq)]
pub struct StartOverrides {
    /// Wins over the team's own `agent.toml`.
    pub forced: Manifest,
    /// Counts where neither of those says anything.
    pub fallback: Manifest,
}

impl Plan {
    /// The SDK for a team that was handed in without one.
    pub(crate) fn sdk(&self) -> Sdk {
        Sdk::of_course(self.rules.iter().any(|entry| entry.rules.is_path()))
    }

    pub(crate) fn add_built_in(&mut self, kind: EntryKind, name: &str) -> &mut Entry {
        let submission = Submission {
            name: TeamSpec::BuiltIn(name.to_owned()).to_string(),
            origin: String::new(),
            members: Vec::new(),
            late: false,
            handed_in: None,
            has_other_uploads: false,
            notes: Vec::new(),
            hash: Ok(String::new()),
        };
        let start = Start::BuiltIn(name.to_owned());
        self.entries.push_mut(Entry { kind, submission, start, hold: None, breach: None })
    }

    /// A team whose failures count is not held for being unable to start, either.
    pub(crate) fn count_held_starts(&mut self) {
        let is_counted =
            |entry: &&mut Entry| self.count_failures.iter().any(|it| entry.is_called(it));
        for entry in self.entries.iter_mut().filter(is_counted) {
            if let Start::Held(reason) = &entry.start {
                entry.start = Start::Failed(without_cure(reason));
            }
        }
    }

    pub(crate) fn add(
        &mut self,
        kind: EntryKind,
        submission: Submission,
        store: &Path,
        overrides: StartOverrides,
    ) -> &mut Entry {
        let start = overrides.start_of(&submission, store, &self.confinement.environment);
        self.entries.push_mut(Entry { kind, submission, start, hold: None, breach: None })
    }
}

impl StartOverrides {
    /// The commands for the cleaned copy of a submission in `store`, whatever the machine has.
    pub fn manifest_of(self, submission: &Submission, store: &Path) -> Result<Manifest, Rejection> {
        let root = store.join(submission.hash.clone()?);
        let own = match Manifest::read(&root) {
            Ok(own) => own.unwrap_or_default(),
            Err(_) if self.forced.run.is_some() => Manifest::default(),
            // The program itself may be sound.
            Err(problem) => {
                return Err(Rejection::Held(format!(
                    "{}\nTo play it, give its `run` under [teams] in the {} file.",
                    without_root(problem, &root),
                    Setting::Config
                )));
            }
        };
        // The dialect that a team's files show wins over the one for the whole class.
        let (dialect, fallback) =
            (self.fallback.dialect, Manifest { dialect: None, ..self.fallback });
        match self.forced.or(own).or(fallback).fitted_to(&root) {
            Ok(manifest) => Ok(Manifest { dialect: manifest.dialect.or(dialect), ..manifest }),
            Err(NoStart::Unclear(cure)) => Err(Rejection::Held(cure)),
            Err(none @ NoStart::NoProgram) => Err(Rejection::Refused(none.to_string())),
        }
    }

    /// How that copy starts on this machine.
    pub fn start_of(self, submission: &Submission, store: &Path, environment: &[PathBuf]) -> Start {
        let manifest = match self.manifest_of(submission, store) {
            Ok(manifest) => manifest,
            Err(Rejection::Held(reason)) => return Start::Held(reason),
            Err(Rejection::Refused(reason)) => return Start::Failed(reason),
        };
        let root = store.join(submission.hash.as_deref().unwrap_or_default());
        let mut team = Team::at(&root, &manifest);
        team.environment = environment.to_vec();
        if let Some(program) = team.missing_program() {
            return Start::Held(format!("it needs {program}, which the grading machine lacks"));
        }
        team.missing_library().map_or(Start::Files(manifest), Start::Held)
    }
}

/// What students read should speak of their files, not of this machine's folders.
fn without_root(problem: Problem, root: &Path) -> String {
    match Path::new(&problem.file).strip_prefix(root) {
        Ok(file) if file != "" => {
            Problem { file: file.display().to_string(), ..problem }.to_string()
        }
        _ => problem.cause,
    }
}
