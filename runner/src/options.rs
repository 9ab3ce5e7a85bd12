//! How a batch of work is spread over threads, stopped, and reported on. None of it changes a result.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use ares_kernel::{Core, ForkServers, on_core};

/// After this many errors in a row the machine is at fault, and the rest of a batch is left undone.
const MOST_ERRORS_IN_A_ROW: usize = 8;

#[derive(Clone)]
pub struct RunOptions<'a> {
    /// Games at once. `None` for one on each core.
    pub jobs: Option<usize>,
    pub interrupted: Arc<AtomicBool>,
    pub tell: &'a (dyn Fn(Progress) + Sync),
}

/// What the user may want to hear before the result.
pub enum Progress {
    Note(String),
    Warning(String),
    Forecast(Forecast),
    /// The time that is left, at the pace of the games played so far.
    Estimate {
        played: usize,
        left: Duration,
    },
    /// The time that all games would take, at the pace of one game of this team.
    Sample {
        team: String,
        all: Duration,
    },
    /// A stage of this many steps begins.
    Stage(&'static str, usize),
    Step,
}

/// How long a tournament may take at worst.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub teams: usize,
    pub games: usize,
    pub to_play: usize,
    pub jobs: usize,
    /// If every agent used all its CPU.
    pub computing: Duration,
    /// If every agent also slept as long as it may.
    pub waiting: Duration,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl RunOptions<'_> {
    /// One job at a time, of which nobody is told.
    pub fn quiet() -> Self {
        Self { jobs: Some(1), interrupted: Arc::default(), tell: &|_| () }
    }

    pub fn threads(&self) -> usize {
        self.jobs.unwrap_or_else(cores)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn note(&self, note: String) {
        (self.tell)(Progress::Note(note));
    }

    pub fn warn(&self, warnings: impl IntoIterator<Item = impl ToString>) {
        for warning in warnings {
            (self.tell)(Progress::Warning(warning.to_string()));
        }
    }

    /// As [`Self::map`], with each job as a step of a stage of this name.
    pub fn stage<T: Sync, R: Send>(
        &self,
        name: &'static str,
        items: &[T],
        job: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        (self.tell)(Progress::Stage(name, items.len()));
        self.map(items, |item| job(item).inspect(|_| (self.tell)(Progress::Step)))
    }

    /// Begins the jobs in their order, so that an interrupted tournament is still even, and returns
    /// their results in that order. An error becomes plain text: it is no fault of the user's input.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        job: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let _kept_between_games = ForkServers::shared();
        let (next, errors_in_a_row) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let workers = self.threads().min(items.len());
        let work = |worker| {
            let mut done = Vec::new();
            while !self.is_interrupted()
                && errors_in_a_row.load(Ordering::Relaxed) < MOST_ERRORS_IN_A_ROW
            {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                // The last jobs may use the cores that fall idle.
                let is_last = index + workers >= items.len();
                let core = if is_last { Core::Any } else { Core::Own { worker, workers } };
                let result = on_core(core, || job(item));
                if result.is_ok() {
                    errors_in_a_row.store(0, Ordering::Relaxed);
                } else {
                    errors_in_a_row.fetch_add(1, Ordering::Relaxed);
                }
                done.push((index, result));
            }
            done
        };
        let mut done: Vec<_> = std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..workers).map(|it| scope.spawn(move || work(it))));
            threads.into_iter().flat_map(|thread| thread.join().expect("a job panicked")).collect()
        });
        ensure!(!self.is_interrupted(), "interrupted");
        done.sort_by_key(|&(index, _)| index);
        let errors = done.iter().filter(|(_, result)| result.is_err()).count();
        done.into_iter().map(|(_, result)| result).collect::<Result<_>>().map_err(|first| {
            match errors {
                1 => anyhow!("{first:#}"),
                _ => anyhow!("{first:#} (and {} more failed)", errors - 1),
            }
        })
    }
}
