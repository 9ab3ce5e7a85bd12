//! A cumulative CPU clock for a whole job.

use std::collections::BTreeMap;
use std::time::Duration;

use super::job::Job;
use super::raw::JobHandle;
use super::table::Table;
use crate::system::MeterKind;

/// At each tick of its clock, Windows bills the whole tick to the thread that is running.
pub const TICK: Duration = Duration::from_micros(15_625);

/// One tick for the thread that plays the turn, and one for a helper thread or an interruption.
pub const METER_ROUNDING: Duration = TICK.saturating_mul(2);

pub const PROCESS_TREE_GAP: &str = "this system keeps no account of a job's CPU time, so a child \
    process that ends between two samples goes unbilled, and the time is counted in coarse ticks";

#[derive(Default)]
pub struct Meter {
    /// As last seen in the table, by id and time of creation.
    processes: BTreeMap<(u32, u64), Duration>,
    reading: Duration,
}

impl Meter {
    /// Never goes back, and keeps its last value once the job is empty.
    pub fn read(&mut self, job: &Job) -> Duration {
        let mut reading = job.cpu();
        // The job's account is quick and complete, but only its first tick shows that it is kept.
        if reading.is_zero() {
            let (members, table) = (job.members(), Table::recent());
            self.processes.extend(table.rows(&members).map(|row| ((row.id, row.created), row.cpu)));
            reading = self.processes.values().sum();
        }
        self.reading = self.reading.max(reading);
        self.reading
    }
}

/// Puts this process in a job, and computes until the job's account moves or should have moved.
pub fn best_kind() -> MeterKind {
    let Ok(job) = JobHandle::around_this_process() else { return MeterKind::ProcessTree };
    let own_cpu = || Table::recent().rows(&[std::process::id()]).next().map(|row| row.cpu);
    let before = own_cpu().unwrap_or_default();
    while job.cpu().is_zero() {
        if own_cpu().is_none_or(|now| now > before + 2 * TICK) {
            return MeterKind::ProcessTree;
        }
    }
    MeterKind::JobObject
}
