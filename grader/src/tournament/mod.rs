//! A tournament from start to finish. Each step skips what an earlier run has done.

mod choices;
mod forecast;
pub(crate) mod games;
pub(crate) mod planning;
mod request;
pub mod score_reference;
pub mod slurm;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ares_kernel::Machine;
use ares_wid::Problem;
use ares_wid::Setting;

use crate::copies::Outside;
use crate::plan::{Plan, Scoring, Slot, Start, VERSION};
use crate::report;
use crate::report::games_csv;
use crate::results::Results;
use crate::results::builds::Build;
use crate::results::folder::{self, Folder};
use crate::results::integrity::{submissions, worlds};
use crate::results::record::{Record, Unusable};
use crate::results::stored::Stored;
use crate::settings::Settings;
use crate::tournament::games::Games;
use ares_runner::RunOptions;
pub use choices::{Changes, Choices};
use score_reference::ScoreReference;

/// Damaged games that get a warning each.
const MOST_NAMED: usize = 10;

/// Gives the ceiling or the planner for a scoring that needs one.
pub type References = fn(Scoring) -> Option<ScoreReference>;

/// Finds the teams and how each will start, and changes nothing. Stored games count as played.
pub fn dry_run(choices: Choices, references: References, options: &RunOptions<'_>) -> Result<Plan> {
    let (out, is_on_slurm) = (choices.out.clone(), choices.sbatch.is_some());
    let out = out.as_deref();
    if let Some(out) = out.filter(|_| choices.only_go_on()) {
        let stored = Stored::require(out)?;
        let plan = stored.checked_plan()?;
        choices::announce_stored(plan, options);
        options.warn(submissions::changes(&stored.folder, plan)?);
        return Ok(estimate(Some(&stored.folder), plan.clone(), is_on_slurm, options));
    }
    let mut request = choices.into_request(references, options)?;
    let stored = out.map(Stored::read).transpose()?.flatten();
    let stored = stored.as_ref();
    if request.has_new_outside(stored) {
        Outside::check(&request.settings, out)?;
    }
    let scratch = ares_files::disk::temporary_folder()?;
    let mut draft = request.draft(stored)?;
    request.enrol(&mut draft, stored, &scratch.path().canonicalize()?)?;
    options.warn(std::mem::take(&mut draft.warnings));
    options.warn(request.check_none_is_dropped(stored, &draft.plan).err().map(|it| it.to_string()));
    draft.check_teams(&request.settings)?;
    Ok(estimate(stored.map(|stored| &stored.folder), draft.plan, is_on_slurm, options))
}

/// The plan comes back with the builds that are known to fail.
fn estimate(
    folder: Option<&Folder>,
    mut plan: Plan,
    is_on_slurm: bool,
    options: &RunOptions<'_>,
) -> Plan {
    plan.release_holds();
    if let Some(folder) = folder {
        for index in 0..plan.entries.len() {
            if let Some(reason) = Build::of(folder, &plan, &plan.entries[index]).last_failure() {
                plan.entries[index].start = Start::Failed(reason);
            }
        }
    }
    let mut missing = plan.slots();
    missing.retain(|slot| folder.is_none_or(|folder| Record::load(folder, &plan, slot).is_none()));
    forecast::tell(&plan, &missing, is_on_slurm, options);
    plan
}

/// Plays what `choices` ask for, in the folder that they name.
pub fn run(choices: Choices, references: References, options: &RunOptions<'_>) -> Result<Results> {
    let out = &choices
        .out
        .clone()
        .ok_or_else(|| Problem::new(Setting::Out, "name a folder for the results"))?;
    let sbatch = choices.sbatch.clone();
    if choices.only_go_on() {
        return resume(out, sbatch.as_deref(), options)
            .inspect(|it| choices::announce_stored(&it.plan, options));
    }
    let mut request = choices.into_request(references, options)?;
    // Wrong input is refused before the folder is made.
    let stored = Stored::read(out)?;
    let stored = stored.as_ref();
    let mut draft = request.draft(stored)?;
    if let Some(source) = request.submissions()? {
        check_is_apart(out, source)?;
    }
    let has_new_outside = request.has_new_outside(stored);
    if has_new_outside {
        Outside::check(&request.settings, Some(out))?;
    }
    if sbatch.is_none() {
        let sandbox = request.settings.sandbox;
        sandbox.accept(&Machine::this_one()?.sandbox_report(sandbox))?;
    }
    let (folder, _lock) = Folder::claim(out)?;
    ensure!(
        Stored::read(out)?.as_ref().map(Stored::plan) == stored.map(Stored::plan),
        "another tournament has just changed {}; give this command again",
        out.display()
    );

    let work = folder.workspace()?;
    let fresh = work.path().join(crate::tournament::request::STORE);
    if let Some(kept) = request.kept_plan(stored)? {
        // How a kept team starts is found from its copy. One that is handed in again may be lost.
        submissions::restore(&folder, kept, None, options)?;
    }
    request.enrol(&mut draft, stored, work.path())?;
    if let Err(refusal) = request.check_none_is_dropped(stored, &draft.plan) {
        drop(work);
        folder.tidy();
        bail!(refusal);
    }
    draft.check_teams(&request.settings)?;
    options.warn(draft.warnings);
    let losses = submissions::restore(&folder, &draft.plan, Some(&fresh), options)?;
    ensure!(losses.is_empty(), losses.join("\n"));
    drop(work);
    if has_new_outside {
        options.warn(Outside::store(&request.settings, &folder)?);
    }
    worlds::restore(&folder, &draft.plan, &draft.texts, options)?;
    if let Some(reference) = request.reference {
        reference.measure(&folder, &mut draft.plan, options)?;
    }
    complete(
        folder,
        draft.plan,
        Some(&request.settings_to_store(stored)),
        sbatch.as_deref(),
        options,
    )
}

/// Plays what is missing from the folder's own copies, with no need of the originals.
pub(crate) fn resume(
    out: &Path,
    sbatch: Option<&[String]>,
    options: &RunOptions<'_>,
) -> Result<Results> {
    Stored::require(out)?;
    let (folder, _lock) = Folder::claim(out)?;
    let stored = Stored::require(out)?;
    let mut plan = Plan { version: VERSION, ..stored.checked_plan()?.clone() };
    worlds::restore(&folder, &plan, &worlds::texts(&folder, &plan)?, options)?;
    let losses = submissions::restore(&folder, &plan, None, options)?;
    ensure!(losses.is_empty(), losses.join("\n"));
    if let Ok(settings) = &stored.settings {
        plan.start_held_teams(settings, &folder.submissions());
    }
    let is_edited = stored.settings_were_edited();
    if is_edited {
        options.warn([format!(
            "{} was changed, and is not used; to play by it, give it with {}",
            folder.path(folder::SETTINGS).display(),
            Setting::Config
        )]);
    }
    let settings = stored.settings.as_ref().ok().filter(|_| !is_edited);
    complete(folder, plan, settings, sbatch, options)
}

fn check_is_apart(out: &Path, submissions: &Path) -> Result<()> {
    let submissions = submissions.canonicalize().unwrap_or_default();
    let out_in_full = std::path::absolute(out)?;
    if out_in_full.ancestors().any(|above| above.canonicalize().is_ok_and(|it| it == submissions)) {
        bail!(Problem::new(
            out.display(),
            "this lies among the submissions, which are never changed; name a folder elsewhere"
        ));
    }
    Ok(())
}

/// `settings` are stored with the plan.
fn complete(
    folder: Folder,
    mut plan: Plan,
    settings: Option<&Settings>,
    sbatch: Option<&[String]>,
    options: &RunOptions<'_>,
) -> Result<Results> {
    crate::course::private::hide(&mut plan, &folder);
    plan.release_holds();
    let mut missing = games_to_play(&folder, &plan, options)?;
    games::build_teams(&folder, &mut plan, &missing, options)?;
    missing.retain(|slot| slot.entries.iter().all(|&entry| plan.entries[entry].plays()));
    check_baseline(&plan)?;
    ensure!(
        missing.is_empty() || plan.engine == ares_wid::game::ENGINE,
        "this tournament was begun under other game rules, by another release; run it again from its settings"
    );
    store(&folder, &plan, settings, options)?;

    forecast::tell(&plan, &missing, sbatch.is_some(), options);
    let games = Games { folder: &folder, plan: &plan, options };
    let played = match sbatch {
        Some(sbatch) => slurm::play(
            &games,
            missing.clone(),
            forecast::jobs_for(missing.len(), true, options),
            sbatch,
        ),
        None => games.play_all(&missing),
    };
    played.context("the tournament is not finished, and no team is marked down for it; the same command goes on from here")?;

    games::hold_teams(&folder, &mut plan, &missing);
    check_baseline(&plan)?;
    folder.write_plan(&plan)?;
    for (_, entry) in plan.students().filter(|(_, entry)| entry.is_held()) {
        options.warn(
            entry.why_absent().map(|reason| format!("{} gets no mark: {reason}", entry.name())),
        );
    }

    let results = Results::gather(folder, plan)?;
    results.folder.write(folder::GAMES, games_csv::table(&results)?)?;
    report::write(&results)?;
    results.folder.write(folder::STANDINGS, ares_wid::escape::json(&results.standings)?)?;
    results.folder.tidy();
    Ok(results)
}

fn check_baseline(plan: &Plan) -> Result<(), Problem> {
    match plan.baseline().and_then(|entry| plan.entries[entry].why_absent()) {
        Some(reason) => Err(Problem::new("the baseline team", reason)),
        None => Ok(()),
    }
}

/// Those that were never played, and those that are damaged.
fn games_to_play(folder: &Folder, plan: &Plan, options: &RunOptions<'_>) -> Result<Vec<Slot>> {
    let (mut missing, mut warnings) = (Vec::new(), Vec::new());
    for slot in plan.slots() {
        let Some(why) = Record::check_and_upgrade(folder, plan, &slot)? else { continue };
        if matches!(why, Unusable::Damaged(..)) {
            warnings.push(format!("{why}; this game is played again"));
        }
        missing.push(slot);
    }
    let rest = warnings.split_off(warnings.len().min(MOST_NAMED)).len();
    options.warn(warnings);
    options.warn((rest > 0).then(|| format!("more damaged games are played again: {rest}")));
    Ok(missing)
}

/// Writes the plan and the settings. A file that someone has changed is set aside, not lost.
fn store(
    folder: &Folder,
    plan: &Plan,
    settings: Option<&Settings>,
    options: &RunOptions<'_>,
) -> Result<()> {
    let set_aside = |name: &str| {
        let aside = folder.set_aside(&folder.path(name))?;
        let aside = aside.display();
        options.warn([format!(
            "{name} was changed or damaged, and is written again; the old one is {aside}"
        )]);
        anyhow::Ok(())
    };
    if let Some(settings) = settings {
        let file = folder.path(folder::SETTINGS);
        let is_in_use =
            settings.file.as_ref().is_some_and(|it| ares_files::disk::same_file(it, &file));
        let is_as_played = Settings::as_played(folder).is_ok_and(|played| played.are_in(&file));
        if file.exists() && !(is_in_use || is_as_played || settings.are_in(&file)) {
            set_aside(folder::SETTINGS)?;
        }
        settings.store(folder)?;
    }
    if folder.path(folder::PLAN).exists() && folder.plan().is_err() {
        set_aside(folder::PLAN)?;
    }
    folder.withdraw_results();
    folder.write_plan(plan)
}
