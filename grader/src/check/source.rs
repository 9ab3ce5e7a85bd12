//! Finds the team that a `SPEC` names, and what the grader would make of it.

use std::path::Path;

use anyhow::Result;
use ares_files::system::RealPath;
use ares_kernel::{Manifest, Team, TeamSpec};
use ares_teams::kit::Sdk;
use itertools::Itertools;

use super::{Finding, Kind, Report, Terms, portability};
use crate::copies;
use crate::intake::{self, Hints};
use crate::plan::StartOverrides;
use crate::submission::without_cure;

const HAND_IN: &str = "Hand in one team that holds all it needs, with an agent.toml at its top \
                       that has a line such as: run = \"python3 agent.py\"";

/// `None` if it cannot start, and the report says why. `scratch` is an empty folder.
pub fn find(
    spec: &TeamSpec,
    scratch: &Path,
    terms: &Terms<'_>,
    report: &mut Report,
) -> Result<Option<Team>> {
    let team = match spec {
        TeamSpec::Path(path) if path.is_dir() || intake::is_archive(path) => {
            handed_in(path, scratch, terms, report)?
        }
        TeamSpec::Path(file) => {
            let team = ares_runner::teams::open(spec)?;
            portability::examine(&std::path::absolute(file)?, report);
            if team.entries().len() > 1 {
                let what = "this file alone: it played with the sources beside it, so hand in and \
                            check their folder";
                report.untested.push(what.to_owned());
            }
            Some(team)
        }
        _ => Some(ares_runner::teams::open(spec)?),
    };
    let Some(mut team) = team else { return Ok(None) };
    team.default_to(terms.dialect);
    team.environment.clone_from(&terms.confinement.environment);
    if let Some(program) = team.missing_program() {
        let cause = format!("The team cannot start: it needs {program}, which this machine lacks.");
        report.problem(
            Kind::Start,
            cause,
            "Install that program, or correct the command in agent.toml.",
        );
        return Ok(None);
    }
    if let Some(reason) = team.missing_library() {
        let cure = "Hand in the library with the team, or do without it.";
        report.problem(Kind::Start, format!("The team cannot be built: {reason}."), cure);
        return Ok(None);
    }
    Ok(Some(team))
}

/// The team in the grader's cleaned copy of a folder or an archive.
fn handed_in(
    path: &Path,
    scratch: &Path,
    terms: &Terms<'_>,
    report: &mut Report,
) -> Result<Option<Team>> {
    let (store, fallback) = (scratch.join("store"), terms.rules.fallback_start());
    let sdk = Some(Sdk::of_course(terms.rules.rules.is_path()));
    let hints = Hints { run: fallback.run.as_deref(), root: None, sdk };
    let submission = intake::gather_one(path, hints, &store, &scratch.join("work"))?;
    let cleaned = store.join(submission.hash.as_deref().unwrap_or_default());
    let graded = StartOverrides { fallback, ..Default::default() }.manifest_of(&submission, &store);
    let changes: String = submission.notes.iter().map(|note| format!("\n| {note}")).collect();

    if terms.rules.rules.is_path() && submission.hash.is_ok() {
        refuse_path_finder(&cleaned, report)?;
    }

    let folder = path.real_path()?;
    let own = Manifest::read(&folder).and_then(|own| own.unwrap_or_default().completed(&folder));
    let own = own.ok().filter(|_| folder.is_dir());
    portability::examine(if own.is_some() { &folder } else { &cleaned }, report);
    let theirs = match graded {
        Ok(theirs) => theirs,
        Err(rejection) => {
            let reason = without_cure(rejection.reason());
            let cause = format!("The grader would not start this team: {reason}{changes}");
            report.problem(Kind::HandIn, cause, HAND_IN);
            return Ok(None);
        }
    };
    if let Some(how) = own.as_ref().and_then(|own| difference(own, &folder, &theirs, &cleaned)) {
        let cause = format!("The grader starts this team differently: {how}{changes}");
        report.note(Kind::HandIn, cause, HAND_IN);
    } else if !changes.is_empty() {
        let cause = format!("The grader cleans this hand-in, and its copy was played:{changes}");
        let cure = "Make sure that the team needs nothing left out.".to_owned();
        let cleaning = Finding { kind: Kind::HandIn, cause, cure };
        match own {
            Some(_) => report.possible_cause = Some(cleaning),
            None => report.notes.push(cleaning),
        }
    }
    Ok(Some(Team::at(&cleaned, &theirs)))
}

/// The grader looks for it in the same cleaned copy.
fn refuse_path_finder(cleaned: &Path, report: &mut Report) -> Result<()> {
    if let Some(lines) = copies::path_finder_in(cleaned)? {
        report.problem(
            Kind::HandIn,
            format!(
                "The team has the path finder of the full SDK, in {lines}. This assignment asks \
                 you to write your own, so the grader would report it as a copy."
            ),
            "Run `ares new` in the course folder: it gives an SDK with no path finder. Move your \
             own code into that team.",
        );
    }
    Ok(())
}

fn difference(own: &Manifest, folder: &Path, theirs: &Manifest, cleaned: &Path) -> Option<String> {
    let commands = |manifest: &Manifest| {
        manifest.build.iter().chain(manifest.runs().map(|(_, run)| run)).join(" && ")
    };
    let (here, there) = (commands(own), commands(theirs));
    if here != there {
        return Some(format!("with `{there}`, where ares run uses `{here}`."));
    }
    // What a build makes need not be handed in.
    let runs = own.runs().map(|(_, run)| run).filter(|_| own.build.is_none());
    let words =
        Vec::from_iter(own.build.iter().chain(runs).filter_map(|it| shlex::split(it)).flatten());
    let is_lost = |word: &&String| folder.join(word).exists() && !cleaned.join(word).exists();
    words.iter().find(is_lost).map(|word| format!("its copy lacks {word}, which `{here}` needs."))
}
