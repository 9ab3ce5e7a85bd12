//! One task of an array, and the files through which it gets its games and reports on them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use ares_runner::RunOptions;
use serde::{Deserialize, Serialize};

use crate::plan::Slot;
use crate::results::folder::Folder;
use crate::results::integrity;
use crate::results::record::Record;
use crate::tournament::games::Games;

pub(super) const ARRAY: &str = "slurm/shares.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Array {
    /// Gives its reports names that no file system can remember as missing.
    pub id: u64,
    /// The games of each task.
    pub shares: Vec<Vec<Slot>>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Began,
    Played(Vec<Slot>),
}

impl Array {
    /// The reports of the tasks that began.
    pub fn reports(&self, folder: &Folder) -> Vec<Report> {
        (0..self.shares.len()).filter_map(|task| folder.read_json(self.report(task))).collect()
    }

    fn report(&self, task: usize) -> String {
        format!("slurm/report-{}-{task}.json", self.id)
    }
}

/// Plays the task's share, one game at a time.
pub fn task(out: &Path, index: usize, interrupted: &Arc<AtomicBool>) -> Result<()> {
    let (folder, plan) = Folder::open(out)?;
    let array: Array = serde_json::from_slice(&fs::read(folder.path(ARRAY))?)?;
    let report = |report: Report| folder.write(array.report(index), serde_json::to_vec(&report)?);
    report(Report::Began)?;

    let planned = BTreeSet::from_iter(plan.slots());
    let share = array.shares.get(index).into_iter().flatten().filter(|slot| planned.contains(slot));
    let is_played = |slot: &Slot| Record::load(&folder, &plan, slot).is_some();
    let missing = Vec::from_iter(share.clone().filter(|slot| !is_played(slot)).cloned());
    let options = RunOptions { interrupted: interrupted.clone(), ..RunOptions::quiet() };
    let games = Games { folder: &folder, plan: &plan, options: &options };
    // A job may wait in the queue for days. A task restores nothing, since others use the same files.
    let played =
        integrity::check_inputs(&folder, &plan, &missing).and_then(|()| games.play_all(&missing));
    report(Report::Played(share.filter(|slot| is_played(slot)).cloned().collect()))?;
    played
}
