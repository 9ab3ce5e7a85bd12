//! Plays a tournament's games as Slurm job arrays. Tasks and driver meet only in the shared folder.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::batch;
use crate::folder::Folder;
use crate::means::News;
use crate::plan::Slot;
use crate::record::Record;
use crate::submission::hash_of;
use crate::venue::Venue;

/// The hidden role in which a task runs.
pub const TASK: &str = "task";
const SHELF: &str = "slurm";
const SHARES: &str = "slurm/shares.json";
const SCRIPT: &str = "slurm/task.sh";
/// Sites cap the size of an array and each user's jobs, so a task plays many games.
const MOST_TASKS: usize = 1000;
const USUAL_TASKS: usize = 100;
const GAMES_PER_TASK: usize = 10;
/// Arrays in a row that finish no game, and failures of `squeue` in a row.
const FRUITLESS_ARRAYS: u32 = 3;
const DEAF_POLLS: u32 = 20;

pub(crate) fn tasks_for(games: usize) -> usize {
    games.div_ceil(GAMES_PER_TASK).clamp(1, USUAL_TASKS)
}

pub(crate) fn play(
    venue: &Venue<'_>,
    mut missing: Vec<Slot>,
    tasks: usize,
    options: &[String],
    tell: &(dyn Fn(News) + Sync),
) -> Result<()> {
    // The name comes from the folder, so that the jobs of a driver that was killed are found again.
    let name = format!("--name=ares-{:.12}", hash_of(&[&venue.folder.root().to_string_lossy()]));
    let mut fruitless = 0;
    if venue.folder.path(SHELF).exists() && !missing.is_empty() {
        let _ = slurm_command(Command::new("scancel").arg(&name));
    }
    while !missing.is_empty() {
        let before = missing.len();
        let job =
            submit(venue.folder, &missing, tasks.min(before).min(MOST_TASKS), &name, options)?;
        if let Err(error) = follow(venue, &name, &mut missing, tell) {
            slurm_command(Command::new("scancel").arg(&job))
                .with_context(|| format!("{error}, and job {job} is still queued"))?;
            return Err(error);
        }
        fruitless = if missing.len() == before { fruitless + 1 } else { 0 };
        if fruitless == FRUITLESS_ARRAYS {
            let log = venue.folder.path(SHELF).join(format!("{job}-0.log"));
            let last_words = fs::read_to_string(&log).unwrap_or_default();
            bail!(
                "Slurm's tasks finish no game; {} ends: {}",
                log.display(),
                last_words.lines().last().unwrap_or("(nothing)")
            );
        }
        if !missing.is_empty() {
            tell(News::Warning(format!(
                "job {job} left {} games unplayed, which are submitted again",
                missing.len()
            )));
        }
    }
    Ok(())
}

/// Returns the job's id.
fn submit(
    folder: &Folder,
    slots: &[Slot],
    tasks: usize,
    name: &str,
    options: &[String],
) -> Result<String> {
    let shares: Vec<Vec<_>> =
        (0..tasks).map(|task| slots.iter().skip(task).step_by(tasks).collect()).collect();
    folder.write(SHARES, serde_json::to_vec(&shares)?)?;
    // Other machines can reach the program only by its path.
    let program = ares_kernel::program::installed()?;
    let words =
        [&program.to_string_lossy(), ares_kernel::INTERNAL, TASK, &folder.root().to_string_lossy()];
    folder.write(
        SCRIPT,
        format!("#!/bin/sh\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n", shlex::try_join(words)?),
    )?;

    let mut sbatch = Command::new("sbatch");
    sbatch.current_dir(folder.root()).arg(format!("--output={SHELF}/%A-%a.log")).args(options);
    sbatch.args([
        "--parsable",
        &name.replace("--name", "--job-name"),
        &format!("--array=0-{}", tasks - 1),
        SCRIPT,
    ]);
    let answer = slurm_command(&mut sbatch)?;
    Ok(answer
        .lines()
        .last()
        .and_then(|line| line.split(';').next())
        .context("sbatch named no job")?
        .trim()
        .to_owned())
}

/// Until the queue is empty, taking finished games out of `missing`.
fn follow(
    venue: &Venue<'_>,
    name: &str,
    missing: &mut Vec<Slot>,
    tell: &(dyn Fn(News) + Sync),
) -> Result<()> {
    let (began, mut deaf) = (Instant::now(), 0);
    loop {
        // A shared controller should not be asked often in a long run.
        let next_look = Instant::now()
            + (began.elapsed() / 10).clamp(Duration::from_millis(500), Duration::from_secs(15));
        while Instant::now() < next_look {
            ensure!(!venue.is_interrupted(), "interrupted");
            std::thread::sleep(Duration::from_millis(50));
        }
        let queue = slurm_command(Command::new("squeue").args(["--noheader", "--format=%i", name]));
        let is_played = |slot: &mut Slot| Record::load(venue.folder, venue.plan, slot).is_some();
        for _ in missing.extract_if(.., is_played) {
            tell(News::Step);
        }
        match queue {
            Ok(jobs) if jobs.trim().is_empty() => return Ok(()),
            Ok(_) => deaf = 0,
            Err(error) if deaf == DEAF_POLLS => return Err(error),
            Err(_) => deaf += 1,
        }
    }
}

fn slurm_command(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    // In a group of its own, so that Ctrl-C cannot end `sbatch` between submitting and answering.
    let output = std::os::unix::process::CommandExt::process_group(command, 0).output();
    let output =
        output.with_context(|| format!("cannot run {program}; is Slurm installed here?"))?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// One task of an array: plays its share, one game at a time.
pub fn task(out: &Path, index: usize, interrupted: &Arc<AtomicBool>) -> Result<()> {
    let (folder, plan) = Folder::open(out)?;
    let shares: Vec<Vec<Slot>> = serde_json::from_slice(&fs::read(folder.path(SHARES))?)?;
    let mut planned = plan.slots();
    planned.sort();
    let mut share = shares.into_iter().nth(index).unwrap_or_default();
    share.retain(|slot| {
        planned.binary_search(slot).is_ok() && Record::load(&folder, &plan, slot).is_none()
    });
    batch::play(&Venue { folder: &folder, plan: &plan, interrupted }, &share, 1, &|_| ())
}
