//! Plays a tournament's games as Slurm job arrays. Tasks report only through the shared folder.

mod commands;
mod task;

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ares_runner::Progress;

use super::forecast::jobs_for;
use super::games::Games;
use crate::hash::hash_of;
use crate::plan::Slot;
use crate::results::folder::Folder;
use crate::results::record::Record;
use commands::Queue;
pub use task::task;
use task::{ARRAY, Array, Report};

/// The hidden subcommand that a task runs.
pub const TASK: &str = "task";
const FOLDER: &str = "slurm";
const SCRIPT: &str = "slurm/task.sh";
const CLUSTER: &str = "slurm/cluster";
/// Slurm's default limit on the size of an array is 1001.
const MOST_TASKS: usize = 1000;
/// Arrays in a row that finish no game, and failures of `squeue` in a row.
const MOST_IDLE_ARRAYS: u32 = 3;
const MOST_FAILED_POLLS: u32 = 20;
/// By default, NFS remembers for up to 60 seconds that a file was missing.
const FILE_SYSTEM_DELAY: Duration = Duration::from_secs(70);

pub(crate) fn play(games: &Games<'_>, missing: Vec<Slot>, options: &[String]) -> Result<()> {
    let tasks = jobs_for(missing.len(), true, games.options);
    // The name comes from the folder, so that the jobs of a submitter that was killed are found again.
    let name = format!("ares-{:.12}", hash_of(&[&games.folder.root().to_string_lossy()]));
    let cluster = fs::read_to_string(games.folder.path(CLUSTER)).ok().filter(|it| !it.is_empty());
    let queue = Queue { name, cluster };
    if games.folder.path(FOLDER).exists() && !missing.is_empty() {
        let _ = queue.cancel();
    }
    (games.options.tell)(Progress::Stage("playing", missing.len()));
    let mut submitter = Submitter { games, queue, missing, job: None };
    let played = submitter.play(tasks, options);
    if let (Err(error), Some(job)) = (&played, &submitter.job) {
        let warning = || format!("{error}, and job {job} may still be queued");
        submitter.queue.cancel().with_context(warning)?;
    }
    played
}

struct Submitter<'a> {
    games: &'a Games<'a>,
    queue: Queue,
    missing: Vec<Slot>,
    /// The last one that was submitted.
    job: Option<String>,
}

impl Submitter<'_> {
    fn play(&mut self, tasks: usize, options: &[String]) -> Result<()> {
        let (folder, mut idle) = (self.games.folder, 0);
        while !self.missing.is_empty() {
            let before = self.missing.len();
            let array = write_array(folder, &self.missing, tasks.min(before).min(MOST_TASKS))?;
            let options =
                [format!("--output={FOLDER}/%A-%a.log")].into_iter().chain(options.to_vec());
            let job = self.queue.submit(folder.root(), options, array.shares.len(), SCRIPT)?;
            self.job = Some(job.clone());
            folder.write(CLUSTER, self.queue.cluster.as_deref().unwrap_or_default())?;
            self.await_empty_queue()?;

            let log = folder.path(FOLDER).join(format!("{job}-0.log"));
            // A job that left no trace may be hidden by the file system. That is waited for once.
            let has_no_log = || !log.metadata().is_ok_and(|log| log.len() > 0);
            self.await_records(&array, || idle == 0 && has_no_log())?;
            idle = if self.missing.len() == before { idle + 1 } else { 0 };
            if idle == MOST_IDLE_ARRAYS {
                let text = fs::read_to_string(&log).unwrap_or_default();
                let last_line = text.lines().last().unwrap_or("(nothing)");
                bail!("Slurm's tasks finish no game; {} ends: {last_line}", log.display());
            }
            if !self.missing.is_empty() {
                let left = format!("job {job} left {} games unplayed", self.missing.len());
                self.games.options.warn([format!("{left}, which are submitted again")]);
            }
        }
        Ok(())
    }

    fn await_empty_queue(&mut self) -> Result<()> {
        let (began, mut failed) = (Instant::now(), 0);
        loop {
            // A shared controller should not be asked often in a long run.
            let pause = began.elapsed() / 10;
            self.sleep(pause.clamp(Duration::from_millis(500), Duration::from_secs(15)))?;
            let is_empty = self.queue.is_empty();
            self.collect_records();
            match is_empty {
                Ok(true) => return Ok(()),
                Ok(false) => failed = 0,
                Err(error) if failed == MOST_FAILED_POLLS => return Err(error),
                Err(_) => failed += 1,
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
fn write_array(folder: &Folder, slots: &[Slot], tasks: usize) -> Result<Array> {
    let share = |task| slots.iter().skip(task).step_by(tasks).cloned().collect();
    let array = Array { id: ares_files::fresh_seed(), shares: (0..tasks).map(share).collect() };
    folder.write(ARRAY, serde_json::to_vec(&array)?)?;
    // Other machines can reach the program only by its path.
    let program = ares_kernel::program::installed()?;
    let words =
        [&program.to_string_lossy(), ares_kernel::INTERNAL, TASK, &folder.root().to_string_lossy()];
    let command = shlex::try_join(words)?;
    folder.write(SCRIPT, format!("#!/bin/sh\nexec {command} \"$SLURM_ARRAY_TASK_ID\"\n"))?;
    Ok(array)
}
