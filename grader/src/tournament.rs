//! A tournament from start to finish. Each step skips what an earlier run has done.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ares_kernel::Machine;
use ares_wid::Problem;

use crate::builds::Build;
use crate::copies::Outside;
use crate::folder::{self, Folder};
use crate::forecast::forecast;
use crate::means::{Means, News};
use crate::plan::{Plan, Role, Start};
use crate::planning::Draft;
use crate::record::Record;
use crate::results::Results;
use crate::settings::Settings;
use crate::venue::Venue;
use crate::yardstick::Yardstick;
use crate::{batch, games_csv, report, slurm};

/// Finds the teams and how each will start, and changes nothing. Games in `out` count as played.
pub fn rehearse(
    settings: &Settings,
    yardstick: Option<Yardstick>,
    out: Option<&Path>,
    means: &Means<'_>,
) -> Result<Plan> {
    Outside::check(settings, out)?;
    let scratch = ares_wid::disk::temporary_folder()?;
    let root = scratch.path().canonicalize()?;
    let mut draft = Draft::new(settings, yardstick)?;
    draft.enrol(settings, submissions(settings)?, &root.join("store"), &root)?;
    means.warn(draft.warnings);
    let begun = out.filter(|out| out.join(folder::PLAN).exists()).map(Folder::open).transpose()?;
    Ok(foretell(begun.as_ref().map(|(folder, _)| folder), draft.plan, means))
}

/// Is to [`resume`] what [`rehearse`] is to [`run`].
pub fn rehearse_resuming(out: &Path, means: &Means<'_>) -> Result<Plan> {
    let (folder, plan) = Folder::open(out)?;
    Ok(foretell(Some(&folder), plan, means))
}

/// The plan comes back with the builds that are known to fail.
fn foretell(folder: Option<&Folder>, mut plan: Plan, means: &Means<'_>) -> Plan {
    if let Some(folder) = folder {
        for index in 0..plan.entries.len() {
            if let Some(reason) = Build::of(folder, &plan, &plan.entries[index]).last_failure() {
                plan.entries[index].start = Start::Failed(reason);
            }
        }
    }
    let mut missing = plan.slots();
    missing.retain(|slot| folder.is_none_or(|folder| Record::load(folder, &plan, slot).is_none()));
    (means.tell)(News::Forecast(forecast(&plan, &missing, means)));
    plan
}

/// `yardstick` is the one that `settings.score` names, if it names one.
pub fn run(
    settings: &Settings,
    yardstick: Option<Yardstick>,
    out: &Path,
    means: &Means<'_>,
) -> Result<Results> {
    let mut draft = Draft::new(settings, yardstick)?;
    let source = submissions(settings)?;
    Outside::check(settings, Some(out))?;
    if std::path::absolute(out)?
        .ancestors()
        .filter_map(|above| above.canonicalize().ok())
        .any(|above| above == source.canonicalize().unwrap_or_default())
    {
        bail!(Problem::new(
            out.display(),
            "this lies among the submissions, which are never changed; name a folder elsewhere"
        ));
    }
    if means.slurm.is_none() {
        settings.sandbox.accept(&Machine::this_one()?.sandbox_report(settings.sandbox, false))?;
    }
    let (folder, _lock) = Folder::claim(out)?;
    draft.enrol(settings, source, &folder.submissions(), folder.workspace()?.path())?;
    means.warn(draft.warnings);
    means.warn(Outside::store(settings, &folder)?);
    folder.write_worlds(&draft.plan, &draft.texts)?;
    if let Some(yardstick) = yardstick {
        yardstick.measure(&folder, &mut draft.plan, means)?;
    }
    // The instructor's own file may lie here, comments and all.
    let (stored, text) = (Settings::load(&folder.path(folder::SETTINGS)), settings.to_toml()?);
    if !stored.is_ok_and(|stored| stored.to_toml().is_ok_and(|stored| stored == text)) {
        folder.write(folder::SETTINGS, text)?;
    }
    complete(folder, draft.plan, means)
}

/// Plays what is missing from the folder's own copies, with no need of the originals.
pub fn resume(out: &Path, means: &Means<'_>) -> Result<Results> {
    let (_, plan) = Folder::open(out)?;
    let (folder, _lock) = Folder::claim(out)?;
    complete(folder, plan, means)
}

fn submissions(settings: &Settings) -> Result<&Path, Problem> {
    let path = settings
        .submissions
        .as_deref()
        .ok_or_else(|| Problem::new("SUBMISSIONS", "name the folder or zip to grade"))?;
    path.metadata()
        .map(|_| path)
        .map_err(|error| Problem::new(path.display(), format!("cannot read it: {error}")))
}

fn complete(folder: Folder, mut plan: Plan, means: &Means<'_>) -> Result<Results> {
    crate::course::private::hide(&mut plan, &folder);
    batch::build(&folder, &mut plan, means)?;
    for entry in &plan.entries {
        match (entry.role, entry.why_absent()) {
            (Role::Baseline, Some(reason)) => bail!(Problem::new("the baseline team", reason)),
            (Role::Student, Some(reason)) if entry.is_held() => {
                means.warn([format!("{} gets no mark: {reason}", entry.name())])
            }
            _ => {}
        }
    }
    folder.withdraw_results();
    folder.write(folder::PLAN, serde_json::to_string_pretty(&plan)?)?;

    let mut missing = plan.slots();
    missing.retain(|slot| Record::load(&folder, &plan, slot).is_none());
    ensure!(
        missing.is_empty() || plan.engine == ares_wid::game::ENGINE,
        "this tournament was begun under other game rules, by another release; run it again from its settings"
    );
    let forecast = forecast(&plan, &missing, means);
    (means.tell)(News::Forecast(forecast));
    (means.tell)(News::Stage("playing", forecast.to_play));
    let venue = Venue { folder: &folder, plan: &plan, interrupted: &means.interrupted };
    let jobs = means.jobs_for(missing.len());
    let played = match &means.slurm {
        Some(options) => slurm::play(&venue, missing, jobs, options, means.tell),
        None => batch::play(&venue, &missing, jobs, means.tell),
    };
    played.context("the tournament is not finished, and no team is marked down for it; the same command goes on from here")?;

    let results = Results::gather(folder, plan)?;
    results.folder.write(folder::GAMES, games_csv::table(&results)?)?;
    report::write(&results)?;
    results.folder.write(folder::STANDINGS, crate::plain::json(&results.standings)?)?;
    results.folder.tidy();
    Ok(results)
}
