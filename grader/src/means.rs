//! What a caller lends to a long job, and what it hears of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::forecast::{Forecast, forecast};
use crate::plan::{Plan, Slot};
use crate::pool::cores;

/// Sites cap each user's Slurm jobs, so a task plays many games.
const USUAL_TASKS: usize = 100;
const GAMES_PER_TASK: usize = 10;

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

impl Means<'_> {
    pub(crate) fn jobs_for(&self, games: usize) -> usize {
        self.jobs.unwrap_or_else(|| match self.slurm {
            Some(_) => games.div_ceil(GAMES_PER_TASK).clamp(1, USUAL_TASKS),
            None => cores(),
        })
    }

    pub(crate) fn tell_forecast(&self, plan: &Plan, to_play: &[Slot]) {
        let jobs = self.jobs_for(to_play.len());
        let cores = if self.slurm.is_some() { jobs } else { cores() };
        (self.tell)(News::Forecast(forecast(plan, to_play, jobs, cores)));
    }

    /// For work that is done on this machine even under Slurm.
    pub(crate) fn threads(&self) -> usize {
        self.jobs.unwrap_or(usize::MAX).min(cores())
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub(crate) fn warn(&self, warnings: impl IntoIterator<Item = String>) {
        warnings.into_iter().map(News::Warning).for_each(self.tell);
    }
}
