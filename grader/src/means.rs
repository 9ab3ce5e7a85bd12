//! What a caller lends to a long job, and what it hears of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::forecast::Forecast;
use crate::pool::cores;
use crate::slurm;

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
        self.jobs
            .unwrap_or_else(|| if self.slurm.is_some() { slurm::tasks_for(games) } else { cores() })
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
