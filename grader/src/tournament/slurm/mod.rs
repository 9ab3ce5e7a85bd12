//! Plays a tournament's games as Slurm job arrays. Tasks and driver meet only in the shared folder.

mod commands;
mod task;

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

pub use task::task;

use self::commands::Queue;
use self::task::{ARRAY, Array, Report};
use crate::intake::submission::hash_of;
use crate::plan::Slot;
use crate::results::folder::Folder;
use crate::results::record::Record;
use crate::tournament::games::Games;
use ares_runner::Progress;

/// The hidden role in which a task runs.
pub const TASK: &str = "task";
const SHELF: &str = "slurm";
const SCRIPT: &str = "slurm/task.sh";
const CLUSTER: &str = "slurm/cluster";
/// Slurm's default limit on the size of an array is 1001.
const MOST_TASKS: usize = 1000;
/// Arrays in a row that finish no game, and failures of `squeue` in a row.
const FRUITLESS_ARRAYS: u32 = 3;
const DEAF_POLLS: u32 = 20;
/// By default, NFS remembers for up to 60 seconds that a file was missing.
const FILE_SYSTEM_DELAY: Duration = Duration::from_secs(70);

pub(crate) fn play(
    games: &Games<'_>,
    missing: Vec<Slot>,
    tasks: usize,
    options: &[String],
) -> Result<()> {
    // The name comes from the folder, so that the jobs of a driver that was killed are found again.
    let name = format!("ares-{:.12}", hash_of(&[&games.folder.root().to_string_lossy()]));
    let cluster = fs::read_to_string(games.folder.path(CLUSTER)).ok().filter(|it| !it.is_empty());
    let queue = Queue { name, cluster };
    if games.folder.path(SHELF).exists() && !missing.is_empty() {
        let _ = queue.cancel();
    }
    (games.options.tell)(Progress::Stage("playing", missing.len()));
    let mut driver = Driver { games, queue, missing, job: None };
    let played = driver.play(tasks, options);
    if let (Err(error), Some(job)) = (&played, &driver.job) {
        driver
            .queue
            .cancel()
            .with_context(|| format!("{error}, and job {job} may still be queued"))?;
    }
    played
}

struct Driver<'a> {
    games: &'a Games<'a>,
    queue: Queue,
    missing: Vec<Slot>,
    /// The last one that was submitted.
    job: Option<String>,
}

impl Driver<'_> {
    fn play(&mut self, tasks: usize, options: &[String]) -> Result<()> {
        let (folder, mut fruitless) = (self.games.folder, 0);
        while !self.missing.is_empty() {
            let before = self.missing.len();
            let array = deal(folder, &self.missing, tasks.min(before).min(MOST_TASKS))?;
            let options =
                [format!("--output={SHELF}/%A-%a.log")].into_iter().chain(options.to_vec());
            let job = self.queue.submit(folder.root(), options, array.shares.len(), SCRIPT)?;
            self.job = Some(job.clone());
            folder.write(CLUSTER, self.queue.cluster.as_deref().unwrap_or_default())?;
            self.await_empty_queue()?;

            let log = folder.path(SHELF).join(format!("{job}-0.log"));
            // A job that left no trace may be hidden by the file system. That is waited for once.
            let has_no_log = || !log.metadata().is_ok_and(|log| log.len() > 0);
            self.await_records(&array, || fruitless == 0 && has_no_log())?;
            fruitless = if self.missing.len() == before { fruitless + 1 } else { 0 };
            if fruitless == FRUITLESS_ARRAYS {
                let last_words = fs::read_to_string(&log).unwrap_or_default();
                bail!(
                    "Slurm's tasks finish no game; {} ends: {}",
                    log.display(),
                    last_words.lines().last().unwrap_or("(nothing)")
                );
            }
            if !self.missing.is_empty() {
                (self.games.options.tell)(Progress::Warning(format!(
                    "job {job} left {} games unplayed, which are submitted again",
                    self.missing.len()
                )));
            }
        }
        Ok(())
    }

    fn await_empty_queue(&mut self) -> Result<()> {
        let (began, mut deaf) = (Instant::now(), 0);
        loop {
            // A shared controller should not be asked often in a long run.
            let pause = began.elapsed() / 10;
            self.sleep(pause.clamp(Duration::from_millis(500), Duration::from_secs(15)))?;
            let is_empty = self.queue.is_empty();
            self.collect_records();
            match is_empty {
                Ok(true) => return Ok(()),
                Ok(false) => deaf = 0,
                Err(error) if deaf == DEAF_POLLS => return Err(error),
                Err(_) => deaf += 1,
            }
        }
    }

    /// Waits while games may have been played that this machine cannot see yet.
    fn await_records(&mut self, array: &Array, may_be_unseen: impl Fn() -> bool) -> Result<()> {
        let began = Instant::now();
        while !self.missing.is_empty() && began.elapsed() < FILE_SYSTEM_DELAY {
            let missing = BTreeSet::from_iter(&self.missing);
            let promises_more = |report: &Report| match report {
                Report::Began => true,
                Report::Played(slots) => slots.iter().any(|slot| missing.contains(slot)),
            };
            let reports = array.reports(self.games.folder);
            if !(reports.iter().any(promises_more) || reports.is_empty() && may_be_unseen()) {
                break;
            }
            self.sleep(Duration::from_secs(1))?;
            self.collect_records();
        }
        Ok(())
    }

    fn collect_records(&mut self) {
        let Games { folder, plan, .. } = self.games;
        let is_played = |slot: &mut Slot| Record::load(folder, plan, slot).is_some();
        for _ in self.missing.extract_if(.., is_played) {
            (self.games.options.tell)(Progress::Step);
        }
    }

    fn sleep(&self, pause: Duration) -> Result<()> {
        let end = Instant::now() + pause;
        while Instant::now() < end {
            ensure!(!self.games.options.is_interrupted(), "interrupted");
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }
}

/// Writes each task's games, and the script that starts a task.
fn deal(folder: &Folder, slots: &[Slot], tasks: usize) -> Result<Array> {
    let share = |task| slots.iter().skip(task).step_by(tasks).cloned().collect();
    let array = Array { id: ares_files::fresh_seed(), shares: (0..tasks).map(share).collect() };
    folder.write(ARRAY, serde_json::to_vec(&array)?)?;
    // Other machines can reach the program only by its path.
    let program = ares_kernel::program::installed()?;
    let words =
        [&program.to_string_lossy(), ares_kernel::INTERNAL, TASK, &folder.root().to_string_lossy()];
    folder.write(
        SCRIPT,
        format!("#!/bin/sh\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n", shlex::try_join(words)?),
    )?;
    Ok(array)
}
