//! The two things that the queue does with a submission: it checks it, and plays its games.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use ares_grader::check::{self, Kind, Report, Terms};
use ares_grader::course::STUDENTS;
use ares_grader::intake;
use ares_grader::ladder::Entrant;
use ares_kernel::TeamSpec;
use ares_runner::RunOptions;

use super::ladders::{FOR_CHECKS, Ready, keep_score};
use crate::App;
use crate::download::{self, HandIn};
use crate::store::submissions;

const FAILS_AT_ONCE: &str = "none of its agents lasted through the first round of a game";

/// What became of a step in which the server itself did not fail.
pub enum Stepped {
    /// It has games left.
    Paused(Box<Entrant>),
    Done,
    /// It cannot play, and the fault may be this machine's.
    Held(String),
}

pub struct Work<'a> {
    pub app: &'a App,
    pub ready: &'a Ready,
    pub hand_in: HandIn,
    pub options: &'a RunOptions<'a>,
}

impl Work<'_> {
    /// Refuses only what the grader would give no point. Other findings are advice.
    pub fn check(&self) -> Result<Stepped> {
        let (id, scratch) = (self.hand_in.submission, self.app.state.scratch()?);
        let mut entrant = self.enter(scratch.path())?;
        let mut refusal = entrant.refusal();
        if refusal.is_none() {
            let report = self.try_out(scratch.path())?;
            if let Some(report) = &report {
                self.app.store.write(|db| submissions::keep_report(db, id, report))?;
            }
            if entrant.hold().is_none() && !report.as_ref().is_some_and(|it| it.passed) {
                entrant.play(None, self.options)?;
            }
            let problems = report.iter().flat_map(|report| &report.problems);
            let mut own_faults = problems
                .filter(|it| matches!(it.kind, Kind::HandIn | Kind::Language | Kind::Package));
            refusal = match entrant.hold().map(|reason| (reason.to_owned(), own_faults.next())) {
                None => entrant.fails_at_once().then(|| FAILS_AT_ONCE.to_owned()),
                Some((_, Some(fault))) => Some(fault.cause.clone()),
                Some((reason, None)) => {
                    entrant.finish();
                    return Ok(Stepped::Held(reason));
                }
            };
        }
        self.app.store.write(|db| submissions::set_checked(db, id, refusal.as_deref()))?;
        if refusal.is_some() || self.ready.id == FOR_CHECKS {
            let _ = fs::remove_dir_all(self.app.state.games(self.ready.id, id));
            return Ok(Stepped::Done);
        }
        Ok(Stepped::Paused(entrant.into()))
    }

    /// `entrant` is what the last step on this submission left, if that is still at hand.
    pub fn play(&self, entrant: Option<Box<Entrant>>) -> Result<Stepped> {
        let mut entrant = match entrant {
            Some(entrant) => entrant,
            None => self.enter(self.app.state.scratch()?.path())?.into(),
        };
        // It passed its check, so whatever stops it now has changed on the server.
        let obstacle = |it: &Entrant| it.refusal().or(it.hold().map(str::to_owned));
        if obstacle(&entrant).is_none() {
            entrant.play(self.app.sbatch.as_deref(), self.options)?;
        }
        let obstacle = obstacle(&entrant);
        if obstacle.is_none() && entrant.games_left() > 0 {
            return Ok(Stepped::Paused(entrant));
        }
        entrant.finish();
        if let Some(reason) = obstacle {
            return Ok(Stepped::Held(reason));
        }
        ensure!(
            keep_score(self.app, self.ready, self.hand_in.submission)?,
            "some of its games were lost"
        );
        Ok(Stepped::Done)
    }

    fn enter(&self, download: &Path) -> Result<Entrant> {
        download::write(self.app, download, std::slice::from_ref(&self.hand_in))?;
        let out = self.app.state.games(self.ready.id, self.hand_in.submission);
        self.ready.ladder.enter(download, &out, self.options)
    }

    /// `ares check` on one practice world. `None` where the instructor says how the team starts,
    /// of which that check knows nothing.
    fn try_out(&self, download: &Path) -> Result<Option<Report>> {
        let (settings, team) = (self.ready.ladder.settings(), &self.hand_in.listed.team);
        if settings.run.is_some()
            || settings.teams.contains_key(team)
            || settings.roots.contains_key(team)
        {
            return Ok(None);
        }
        let (course, mut path) = (self.app.course.get(), self.hand_in.file_in(download));
        if !intake::is_archive(&path) {
            path.pop();
        }
        let terms = Terms {
            rules: &course.rules,
            worlds: &course.rules.practice_worlds(&[], 1, self.options)?[..1],
            dialect: settings.dialect,
            confinement: self.ready.ladder.plan().confinement.clone(),
            replays: None,
            // Students' code must stay where deleting the server's data reaches it.
            keeps_build: false,
        };
        let mut report = check::run(&TeamSpec::Path(path.clone()), &terms, self.options)?;
        for finding in report.problems.iter_mut().chain(&mut report.notes) {
            for text in [&mut finding.cause, &mut finding.cure] {
                // Students have the folder that was handed out, and not the course around it.
                *text = text
                    .replace(&*path.to_string_lossy(), "my-team")
                    .replace(&format!(" {STUDENTS}/"), " ");
            }
        }
        Ok(Some(report))
    }
}
