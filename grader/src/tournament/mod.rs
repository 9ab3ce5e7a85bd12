//! A tournament from start to finish. Each step skips what an earlier run has done.

mod choices;
mod environment;
mod forecast;
pub(crate) mod games;
mod last_run;
pub(crate) mod plan_builder;
pub(crate) mod provide;
mod request;
pub mod score_reference;
pub mod slurm;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ares_files::disk;
use ares_files::system::RealPath;
use ares_kernel::Machine;
use ares_runner::RunOptions;
use ares_wid::{Problem, Setting};

use crate::copies::ExtraCode;
use crate::course::private;
use crate::plan::{Plan, Slot, Start, VERSION};
use crate::report::{self, GivenMarks};
use crate::results::builds::Build;
use crate::results::folder::{self, Folder};
use crate::results::integrity::{submissions, worlds};
use crate::results::record::{Record, Unusable};
use crate::results::{Results, games_csv};
use crate::settings::{SETTINGS, Settings};
use crate::text::some_of;
pub use choices::{Changes, Choices};
use games::Games;
use last_run::LastRun;
use score_reference::References;

/// Damaged games that get a warning each.
const MOST_NAMED: usize = 10;

/// Finds the teams and how each will start, and changes nothing. Stored games count as played.
pub fn dry_run(choices: Choices, references: References, options: &RunOptions<'_>) -> Result<Plan> {
    let (out, is_on_slurm) = (choices.out.clone(), choices.sbatch.is_some());
    let out = out.as_deref();
    if let Some(out) = out.filter(|_| choices.only_go_on()) {
        let stored = LastRun::of(Folder::existing(out)?);
        let plan = stored.checked_plan()?;
        choices::announce_stored(plan, options);
        options.warn(submissions::changes(&stored.folder, plan)?);
        let texts = worlds::texts(&stored.folder, plan).ok();
        return Ok(estimate(Some(&stored.folder), plan.clone(), texts, is_on_slurm, options));
    }
    let mut request = choices.into_request(references, options)?;
    if request.has_new_extra_code() {
        ExtraCode::check(&request.settings, out)?;
    }
    let scratch = disk::temporary_folder()?;
    let mut builder = request.start_plan()?;
    request.enrol(&mut builder, &scratch.path().real_path()?, options)?;
    options.warn(std::mem::take(&mut builder.warnings));
    options.warn(builder.plan.breaches());
    options.warn(request.check_none_is_dropped(&builder.plan).err().map(|it| it.to_string()));
    builder.check_teams(&request.settings)?;
    let folder = request.stored.as_ref().map(|it| &it.folder);
    Ok(estimate(folder, builder.plan, Some(builder.texts), is_on_slurm, options))
}

/// Tells the forecast. Returns the plan, with the teams marked whose builds are known to fail.
fn estimate(
    folder: Option<&Folder>,
    mut plan: Plan,
    worlds: Option<Vec<String>>,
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
    if let Some(worlds) = worlds.filter(|_| !is_on_slurm)
        && let Err(error) = forecast::time_an_anchor(&plan, &worlds, missing.len(), options)
    {
        options.warn([format!("a trial game could not be played: {error:#}")]);
    }
    plan
}

/// Plays what `choices` ask for, in the folder that they name.
pub fn run(choices: Choices, references: References, options: &RunOptions<'_>) -> Result<Results> {
    let Some(out) = &choices.out.clone() else {
        bail!(Problem::new(Setting::Out, "name a folder for the results"))
    };
    let sbatch = choices.sbatch.clone();
    if choices.only_go_on() {
        return resume(out, sbatch.as_deref(), options)
            .inspect(|it| choices::announce_stored(&it.plan, options));
    }
    let mut request = choices.into_request(references, options)?;
    // Wrong input is refused before the folder is made.
    let mut builder = request.start_plan()?;
    if let Some(source) = request.submissions()? {
        check_is_apart(out, source)?;
    }
    let has_new_extra_code = request.has_new_extra_code();
    if has_new_extra_code {
        ExtraCode::check(&request.settings, Some(out))?;
    }
    if sbatch.is_none() {
        let sandbox = request.settings.sandbox;
        sandbox.accept(&Machine::this_one()?.sandbox_report(sandbox))?;
    }
    let (folder, _lock) = Folder::claim(out)?;
    if LastRun::read(out)?.as_ref().map(LastRun::plan) != request.stored.as_ref().map(LastRun::plan)
    {
        bail!("another tournament has just changed {}; give this command again", out.display());
    }

    let work = folder.workspace()?;
    let fresh = work.path().join(request::STORE);
    if let Some(kept) = request.kept_plan()? {
        // How a kept team starts is found from its copy. One that is handed in again may be lost.
        submissions::restore(&folder, kept, None, options)?;
    }
    request.enrol(&mut builder, work.path(), options)?;
    if let Err(refusal) = request.check_none_is_dropped(&builder.plan) {
        drop(work);
        folder.tidy();
        bail!(refusal);
    }
    builder.check_teams(&request.settings)?;
    options.warn(builder.warnings);
    let losses = submissions::restore(&folder, &builder.plan, Some(&fresh), options)?;
    ensure!(losses.is_empty(), losses.join("\n"));
    drop(work);
    if has_new_extra_code {
        options.warn(ExtraCode::store(&request.settings, &folder)?);
    }
    worlds::restore(&folder, &builder.plan, &builder.texts, options)?;
    if let Some(reference) = request.reference {
        reference.measure(&folder, &mut builder.plan, options)?;
    }
    complete(folder, builder.plan, Some(&request.settings_to_store()), sbatch.as_deref(), options)
}

/// Plays what is missing from the folder's own copies, with no need of the originals.
pub(crate) fn resume(
    out: &Path,
    sbatch: Option<&[String]>,
    options: &RunOptions<'_>,
) -> Result<Results> {
    Folder::existing(out)?;
    let (folder, _lock) = Folder::claim(out)?;
    let stored = LastRun::of(folder.clone());
    let mut plan = Plan { version: VERSION, ..stored.checked_plan()?.clone() };
    worlds::restore(&folder, &plan, &worlds::texts(&folder, &plan)?, options)?;
    let losses = submissions::restore(&folder, &plan, None, options)?;
    ensure!(losses.is_empty(), losses.join("\n"));
    if let Ok(settings) = &stored.settings {
        plan.start_held_teams(settings, &folder.submissions());
    }
    let is_edited = stored.settings_were_edited();
    if is_edited {
        let cure = format!("to play by it, give it with {}", Setting::Config);
        let file = folder.path(SETTINGS);
        options.warn([format!("{} was changed, and is not used; {cure}", file.display())]);
    }
    let settings = stored.settings.as_ref().ok().filter(|_| !is_edited);
    complete(folder, plan, settings, sbatch, options)
}

fn check_is_apart(out: &Path, submissions: &Path) -> Result<()> {
    let submissions = submissions.real_path().unwrap_or_default();
    let out_in_full = std::path::absolute(out)?;
    if out_in_full.ancestors().any(|above| above.real_path().is_ok_and(|it| it == submissions)) {
        let cause =
            "this lies among the submissions, which are never changed; name a folder elsewhere";
        bail!(Problem::new(out.display(), cause));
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
    private::hide(&mut plan, &folder);
    environment::check_is_unchanged(&folder, &plan.confinement)?;
    let missing = prepare(&folder, &mut plan, options)?;
    ensure!(
        missing.is_empty() || plan.engine == ares_wid::game::ENGINE,
        "this tournament was begun under other game rules, by another release; run it again from its settings"
    );
    store(&folder, &plan, settings, options)?;

    forecast::tell(&plan, &missing, sbatch.is_some(), options);
    play(&folder, &mut plan, &missing, sbatch, options)?;
    folder.write_plan(&plan)?;
    for (_, entry) in plan.students().filter(|(_, entry)| entry.is_held()) {
        let warning = |reason| format!("{} gets no mark: {reason}", entry.name());
        options.warn(entry.why_absent().map(warning));
    }

    let results = Results::gather(folder, plan)?;
    results.folder.write(folder::GAMES, games_csv::table(&results)?)?;
    let (marks, changed) = GivenMarks::load(&results);
    report::write(&results, &marks)?;
    options.warn((!changed.is_empty()).then(|| {
        format!(
            "the results have changed since `ares grades` marked {}; these pages show no mark \
             until you run it again",
            some_of(&changed)
        )
    }));
    results.folder.write(folder::STANDINGS, ares_wid::escape::json(&results.standings)?)?;
    results.folder.tidy();
    Ok(results)
}

/// Builds the teams that have games to play, and returns those games.
pub(crate) fn prepare(
    folder: &Folder,
    plan: &mut Plan,
    options: &RunOptions<'_>,
) -> Result<Vec<Slot>> {
    plan.release_holds();
    plan.count_held_starts();
    let mut missing = games_to_play(folder, plan, options)?;
    games::build_teams(folder, plan, &missing, options)?;
    missing.retain(|slot| slot.entries.iter().all(|&entry| plan.entries[entry].plays()));
    check_references(plan)?;
    Ok(missing)
}

/// Plays games here or on Slurm, and holds the teams whose failures may not be their own.
pub(crate) fn play(
    folder: &Folder,
    plan: &mut Plan,
    slots: &[Slot],
    sbatch: Option<&[String]>,
    options: &RunOptions<'_>,
) -> Result<()> {
    let games = Games { folder, plan, options };
    let played = match sbatch {
        Some(sbatch) => slurm::play(&games, slots.to_vec(), sbatch),
        None => games.play_all(slots),
    };
    played.context("the tournament is not finished, and no team is marked down for it; the same command goes on from here")?;
    games::hold_teams(folder, plan, slots);
    Ok(check_references(plan)?)
}

/// No score or mark can be given without the baseline and the anchors.
fn check_references(plan: &Plan) -> Result<(), Problem> {
    if let Some(reason) = plan.baseline().and_then(|entry| plan.entries[entry].why_absent()) {
        return Err(Problem::new("the baseline team", reason));
    }
    for anchor in plan.anchors().map(|(entry, _)| &plan.entries[entry]) {
        if let Some(reason) = anchor.why_absent() {
            return Err(Problem::new(format!("the anchor {}", anchor.name()), reason));
        }
    }
    Ok(())
}

/// The games that were never played, and those that are damaged.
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
        let cause = format!("{name} was changed or damaged, and is written again");
        options.warn([format!("{cause}; the old one is {}", aside.display())]);
        anyhow::Ok(())
    };
    if let Some(settings) = settings {
        let file = folder.path(SETTINGS);
        let is_in_use = settings.file.as_ref().is_some_and(|it| disk::same_file(it, &file));
        let is_as_played = folder.settings().is_ok_and(|played| played.are_in(&file));
        if file.exists() && !(is_in_use || is_as_played || settings.are_in(&file)) {
            set_aside(SETTINGS)?;
        }
        folder.write_settings(settings)?;
    }
    if folder.path(folder::PLAN).exists() && folder.plan().is_err() {
        set_aside(folder::PLAN)?;
    }
    folder.withdraw_results();
    folder.write_plan(plan)
}
