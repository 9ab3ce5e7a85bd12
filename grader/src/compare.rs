//! "Did my change help?" A tournament of two versions of a team, in a folder that is thrown away.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ares_kernel::{Confinement, Manifest, TeamSpec};
use ares_runner::RunOptions;
use ares_wid::Problem;
use serde::Serialize;

use crate::course::{RulesInForce, private};
use crate::intake;
use crate::plan::{Entry, EntryKind, Plan, StartOverrides};
use crate::results::Results;
use crate::results::folder::Folder;
use crate::scoring::played::games_by_entry;
use crate::scoring::standings;
use crate::scoring::statistics::{Estimate, rounded};
use crate::settings::Settings;
use crate::tournament::games::{self, Games};
use crate::tournament::plan_builder::PlanBuilder;

const NAMES: [&str; 2] = ["old", "new"];

/// Scores are shares of the most that a world can give.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub version: u32,
    pub seeds: usize,
    pub worlds: Vec<String>,
    pub old: Version,
    pub new: Version,
    /// New less old.
    pub difference: f64,
    /// 95%, over paired seeds. `None` with a single seed.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

#[derive(Debug, Serialize)]
pub struct Version {
    pub score: f64,
    pub by_world: Vec<Option<f64>>,
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// Equal in every game.
    Same,
    CannotTell,
}

/// What both versions are played under.
pub struct Terms<'a> {
    pub rules: &'a RulesInForce,
    /// With none, the course's or the shipped ones are played.
    pub worlds: &'a [PathBuf],
    pub seeds: u32,
    pub confinement: Confinement,
}

/// `specs` are the old version and the new.
pub fn run(
    specs: [&TeamSpec; 2],
    terms: Terms<'_>,
    options: &RunOptions<'_>,
) -> Result<Comparison> {
    let mut settings = Settings {
        worlds: terms.rules.practice_worlds(terms.worlds, usize::MAX, options)?,
        rules: Vec::from_iter(terms.rules.file.clone()),
        set: terms.rules.set.clone(),
        seeds: terms.seeds,
        // No mark hangs on these seeds, so a number that everyone knows will do as their secret.
        secret: Some(1),
        ..Settings::default()
    };
    settings.resolve_paths(Path::new(""));
    let PlanBuilder { mut plan, texts, warnings } = PlanBuilder::new(&settings, None)?;
    // No mark is given here, so a failure is shown for what it is.
    plan.count_failures = NAMES.map(str::to_owned).into();
    plan.confinement = terms.confinement.hiding(plan.confinement.hidden);
    let scratch = ares_files::disk::temporary_folder()?;
    let (folder, _lock) = Folder::claim(scratch.path())?;
    for (name, spec) in NAMES.into_iter().zip(specs) {
        enrol(&mut plan, spec, &folder)?.submission.name = name.to_owned();
    }
    folder.write_worlds(&plan, &texts)?;
    options.warn(warnings);
    plan.confinement.hidden.extend(private::in_copies(&folder.submissions()));
    let slots = plan.slots();
    games::build_teams(&folder, &mut plan, &slots, options)?;
    for (entry, spec) in plan.entries.iter().zip(specs) {
        if let Some(reason) = entry.why_absent() {
            bail!(Problem::new(spec, reason));
        }
    }

    Games { folder: &folder, plan: &plan, options }.play_all(&slots)?;
    Ok(judge(&Results::gather(folder, plan)?))
}

fn enrol<'a>(plan: &'a mut Plan, spec: &TeamSpec, folder: &Folder) -> Result<&'a mut Entry> {
    let path = match spec {
        TeamSpec::Path(path) => path,
        TeamSpec::BuiltIn(name) => {
            ares_runner::teams::open(spec)?;
            return Ok(plan.add_built_in(EntryKind::Student, name));
        }
        TeamSpec::Command(_) => {
            let cause = "each version plays from a copy of its files, and a command line does not say which \
                         those are; name the script itself, or a folder with the command as `run` in agent.toml";
            bail!(Problem::new(spec, cause));
        }
    };
    let (store, work) = (folder.submissions(), folder.workspace()?);
    let (mut source, mut forced) = (path.to_owned(), Manifest::default());
    if !path.is_dir() && !intake::is_archive(path) {
        let team = ares_runner::teams::open(spec)?;
        // As in a single game, a program brings the sources of its language that lie beside it.
        let file = path.canonicalize().map_err(|error| Problem::new(spec, error))?;
        (source, forced) = (work.path().join("team"), forced.completed(&file)?);
        copy(&team.entries(), &source)?;
        fs::write(source.join(Manifest::FILE), "")?;
    }
    let submission = intake::gather_one(&source, None, &store, &work.path().join("work"))?;
    Ok(plan.add(
        EntryKind::Student,
        submission,
        &store,
        StartOverrides { forced, ..Default::default() },
    ))
}

fn copy(tops: &[PathBuf], to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for top in tops {
        for entry in walkdir::WalkDir::new(top).into_iter().flatten() {
            let copy = to.join(entry.path().strip_prefix(top.parent().unwrap_or(top))?);
            if entry.path().is_dir() {
                fs::create_dir(copy)?;
            } else if entry.path().is_file() {
                fs::copy(entry.path(), copy)?;
            }
        }
    }
    Ok(())
}

fn judge(results: &Results) -> Comparison {
    let Results { plan, games, standings, .. } = results;
    let [old, new] = NAMES.map(|name| {
        let found = standings.teams.iter().find(|team| team.name == name);
        let team = found.expect("both versions are in the plan").clone();
        Version { score: team.score, by_world: team.by_world, problems: team.problems }
    });
    let Estimate { mean, margin } = standings::lead(plan, games, 1, 0);
    let by_entry = games_by_entry(plan, games);
    let scores = |entry: usize| by_entry[entry].iter().map(|game| game.points());
    let verdict = match margin {
        Some(margin) if mean > margin => Verdict::Better,
        Some(margin) if mean < -margin => Verdict::Worse,
        Some(_) if scores(0).eq(scores(1)) => Verdict::Same,
        _ => Verdict::CannotTell,
    };
    Comparison {
        version: 1,
        seeds: standings.seeds,
        worlds: plan.worlds.iter().map(|world| world.name.clone()).collect(),
        old,
        new,
        difference: mean,
        interval: margin.map(|margin| [mean - margin, mean + margin].map(rounded)),
        verdict,
    }
}
