//! Finds the team that a `SPEC` names, and what the grader would make of it.

use std::path::Path;

use anyhow::Result;
use ares_files::system::RealPath;
use ares_kernel::{Manifest, Team, TeamSpec};
use itertools::Itertools;

use super::{Kind, Report, Terms, portability};
use crate::plan::{Start, StartOverrides};
use crate::{copies, intake};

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
            Some(team)
        }
        _ => Some(ares_runner::teams::open(spec)?),
    };
    let Some(mut team) = team else { return Ok(None) };
    team.default_to(terms.dialect);
    team.environment.clone_from(&terms.confinement.environment);
    if let Some(program) = team.missing_program() {
        lacks(&format!("it needs {program}, which this machine lacks"), report);
        return Ok(None);
    }
    if let Some(reason) = team.missing_library() {
        let cure = "Hand in the library with the team, or do without it.";
        report.problem(Kind::Start, format!("The team cannot be built: {reason}."), cure);
        return Ok(None);
    }
    Ok(Some(team))
}

fn lacks(reason: &str, report: &mut Report) {
    let cure = "Install that program, or correct the command in agent.toml.";
    report.problem(Kind::Start, format!("The team cannot start: {reason}."), cure);
}

/// A folder is played as `ares run` plays it, and an archive as the grader does.
fn handed_in(
    path: &Path,
    scratch: &Path,
    terms: &Terms<'_>,
    report: &mut Report,
) -> Result<Option<Team>> {
    let store = scratch.join("store");
    let submission = intake::gather_one(path, None, &store, &scratch.join("work"))?;
    let cleaned = store.join(submission.hash.as_deref().unwrap_or_default());
    let graded =
        StartOverrides::default().start_of(&submission, &store, &terms.confinement.environment);
    let changes: String = submission.notes.iter().map(|note| format!("\n| {note}")).collect();

    if terms.rules.rules.is_path() && submission.hash.is_ok() {
        refuse_path_finder(&cleaned, report)?;
    }

    let folder = path.real_path()?;
    let own = Manifest::read(&folder).and_then(|own| own.unwrap_or_default().completed(&folder));
    let own = own.ok().filter(|_| folder.is_dir());
    portability::examine(if own.is_some() { &folder } else { &cleaned }, report);
    let is_unclear = || {
        Manifest::read(&cleaned).is_ok_and(|it| it.unwrap_or_default().fitted_to(&cleaned).is_err())
    };
    match (&graded, &own) {
        (Start::Failed(reason) | Start::Held(reason), _)
            if matches!(graded, Start::Failed(_)) || is_unclear() =>
        {
            let cause = format!("The grader would not start this team: {reason}{changes}");
            report.problem(Kind::HandIn, cause, HAND_IN);
        }
        (Start::Held(reason), None) => lacks(&reason.replace("the grading", "this"), report),
        (Start::Files(theirs), Some(own)) => {
            if let Some(how) = difference(own, &folder, theirs, &cleaned) {
                let cause = format!("The grader would start this team differently: {how}{changes}");
                report.note(Kind::HandIn, cause, format!("{HAND_IN}. Then check the zip itself."));
            }
        }
        (Start::Files(theirs), None) => {
            if !changes.is_empty() {
                let cause =
                    format!("The grader cleans this hand-in, and its copy was played:{changes}");
                report.note(Kind::HandIn, cause, "Make sure that the team needs nothing left out.");
            }
            return Ok(Some(Team::at(&cleaned, theirs)));
        }
        _ => {}
    }
    Ok(own.map(|own| Team::at(&folder, &own)))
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
