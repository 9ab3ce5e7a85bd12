//! A tournament from start to finish. Each step skips what an earlier run has done.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ares_kernel::{Machine, Manifest};
use ares_wid::Problem;

use crate::folder::{self, Folder};
use crate::plan::{Entry, Plan, Role, Slot, Start};
use crate::planning::Draft;
use crate::playing::Venue;
use crate::record::Record;
use crate::results::Results;
use crate::settings::Settings;
use crate::yardstick::{self, Yardstick};
use crate::{pool, report, slurm, tables};

/// Where and how the games are played. None of it changes a result.
pub struct Means<'a> {
    /// Games at once, or tasks on Slurm. `None` for all cores, or as many tasks as suit.
    pub jobs: Option<usize>,
    /// Options for `sbatch`, to play on Slurm.
    pub slurm: Option<Vec<String>>,
    pub interrupted: Arc<AtomicBool>,
    pub tell: &'a (dyn Fn(News) + Sync),
}

pub enum News {
    Warning(String),
    Forecast(Forecast),
    /// A stage of this many steps begins.
    Stage(&'static str, usize),
    Step,
}

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub teams: usize,
    pub games: usize,
    pub to_play: usize,
    pub jobs: usize,
    /// If every agent used all its CPU.
    pub computing: Duration,
    /// If, in every round too, some agent waited as long as it may.
    pub waiting: Duration,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Means<'_> {
    fn jobs_for(&self, games: usize) -> usize {
        self.jobs
            .unwrap_or_else(|| if self.slurm.is_some() { slurm::tasks_for(games) } else { cores() })
    }
}

/// Finds the teams and how each will start, and changes nothing.
pub fn rehearse(settings: &Settings, means: &Means<'_>) -> Result<Plan> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().canonicalize()?;
    let mut draft = Draft::new(settings)?;
    draft.enrol(settings, submissions(settings)?, &root.join("store"), &root)?;
    draft.warnings.into_iter().for_each(|warning| (means.tell)(News::Warning(warning)));
    (means.tell)(News::Forecast(forecast(&draft.plan, &draft.plan.slots(), means)));
    Ok(draft.plan)
}

/// `yardstick` is the one that `settings.score` names, if it names one.
pub fn run(
    settings: &Settings,
    yardstick: Option<Yardstick>,
    out: &Path,
    means: &Means<'_>,
) -> Result<Results> {
    let mut draft = Draft::new(settings)?;
    let source = submissions(settings)?;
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
    draft.warnings.into_iter().for_each(|warning| (means.tell)(News::Warning(warning)));
    for (world, text) in draft.plan.worlds.iter().zip(&draft.texts) {
        folder.write(folder.world(world), text)?;
    }
    if let Some(yardstick) = yardstick {
        yardstick::measure(&folder, &mut draft.plan, yardstick, means)?;
    }
    // The instructor's own file may lie here, comments and all.
    if !Settings::load(&folder.path(folder::SETTINGS)).is_ok_and(|stored| stored == *settings) {
        folder.write(folder::SETTINGS, settings.to_toml()?)?;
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
    build_all(&folder, &mut plan, means)?;
    for entry in &plan.entries {
        match (entry.role, &entry.start) {
            (Role::Baseline, Start::Failed(reason) | Start::Held(reason)) => {
                bail!(Problem::new("the baseline team", reason))
            }
            (Role::Student, Start::Held(reason)) => {
                (means.tell)(News::Warning(format!("{} gets no mark: {reason}", entry.name())))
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
        None => play_here(&venue, &missing, jobs, means.tell),
    };
    played.context("the tournament is not finished, and no team is marked down for it; the same command goes on from here")?;

    let results = Results::gather(folder, plan)?;
    results.folder.write(folder::GAMES, tables::games(&results)?)?;
    report::write(&results)?;
    results.folder.write(folder::STANDINGS, crate::plain::json(&results.standings)?)?;
    results.folder.tidy();
    Ok(results)
}

pub(crate) fn build_all(folder: &Folder, plan: &mut Plan, means: &Means<'_>) -> Result<()> {
    let needs_build =
        |entry: &&Entry| matches!(entry.start, Start::Files(Manifest { build: Some(_), .. }));
    // Identical submissions are built once.
    let distinct: BTreeMap<_, _> = plan
        .entries
        .iter()
        .filter(needs_build)
        .map(|entry| (plan.build_key(entry), entry))
        .collect();
    let distinct = Vec::from_iter(distinct);
    (means.tell)(News::Stage("building", distinct.len()));
    let (venue, failures) =
        (Venue { folder, plan, interrupted: &means.interrupted }, Mutex::new(BTreeMap::new()));
    let threads = means.jobs.unwrap_or(usize::MAX).min(cores());
    let errors = pool::each(
        &distinct,
        threads,
        || venue.is_interrupted(),
        |(key, entry)| {
            let failure =
                venue.build(entry).with_context(|| format!("cannot build {}", entry.name()))?;
            failures
                .lock()
                .expect("inserting does not panic")
                .extend(failure.map(|reason| (key.clone(), reason)));
            (means.tell)(News::Step);
            Ok(())
        },
    );
    conclude(&venue, &errors)?;
    let failures = failures.into_inner().expect("inserting does not panic");
    for index in 0..plan.entries.len() {
        if let Some(reason) = failures.get(&plan.build_key(&plan.entries[index])) {
            plan.entries[index].start = Start::Failed(reason.clone());
        }
    }
    Ok(())
}

pub(crate) fn play_here(
    venue: &Venue<'_>,
    slots: &[Slot],
    jobs: usize,
    tell: &(dyn Fn(News) + Sync),
) -> Result<()> {
    let errors = pool::each(
        slots,
        jobs,
        || venue.is_interrupted(),
        |slot| {
            venue.play(slot).with_context(|| venue.plan.describe(slot))?;
            if !slot.is_probe {
                tell(News::Step);
            }
            Ok(())
        },
    );
    conclude(venue, &errors)
}

/// The errors become plain text, since none of them is a fault in the user's input.
fn conclude(venue: &Venue<'_>, errors: &[anyhow::Error]) -> Result<()> {
    ensure!(!venue.is_interrupted(), "interrupted");
    match errors {
        [] => Ok(()),
        [only] => Err(anyhow!("{only:#}")),
        [first, others @ ..] => Err(anyhow!("{first:#} (and {} more failed)", others.len())),
    }
}

fn forecast(plan: &Plan, to_play: &[Slot], means: &Means<'_>) -> Forecast {
    let jobs = means.jobs_for(to_play.len());
    let (mut computing, mut waiting) = (0.0, 0.0);
    for slot in to_play {
        let (entry, world) = (&plan.rules[slot.rules], &plan.worlds[slot.world]);
        let (teams, rounds) = (slot.entries.len() as f64, f64::from(entry.rounds_on(world)));
        let agents = f64::from(entry.rules.game.agents) * teams;
        let cores = if means.slurm.is_some() {
            jobs as f64
        } else {
            (cores() as f64).min(agents * jobs as f64)
        };
        computing += teams * entry.most_cpu_ms(world) / cores;
        waiting += (rounds + 4.0) * f64::from(entry.rules.turn.idle_ms) / jobs as f64;
    }
    let time = |milliseconds: f64| {
        Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or(Duration::MAX)
    };
    let counted = |slots: &[Slot]| slots.iter().filter(|slot| !slot.is_probe).count();
    Forecast {
        teams: plan.students().count(),
        games: counted(&plan.slots()),
        to_play: counted(to_play),
        jobs,
        computing: time(computing),
        waiting: time(computing + waiting),
    }
}
