//! Does independent jobs on several threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// After this many failures in a row the machine is unwell, and the rest is left undone.
const FAILURES_TOLERATED: usize = 8;

/// Returns the errors. `should_stop` is asked before each job.
pub fn each<T: Sync>(
    items: &[T],
    threads: usize,
    should_stop: impl Fn() -> bool + Sync,
    job: impl Fn(&T) -> anyhow::Result<()> + Sync,
) -> Vec<anyhow::Error> {
    let (next, failed_in_a_row) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let errors = Mutex::new(Vec::new());
    let work = || {
        while !should_stop() && failed_in_a_row.load(Ordering::Relaxed) < FAILURES_TOLERATED {
            let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) else { return };
            match job(item) {
                Ok(()) => failed_in_a_row.store(0, Ordering::Relaxed),
                Err(error) => {
                    failed_in_a_row.fetch_add(1, Ordering::Relaxed);
                    errors.lock().expect("pushing does not panic").push(error);
                }
            }
        }
    };
    std::thread::scope(|scope| (0..threads.min(items.len())).for_each(|_| drop(scope.spawn(work))));
    errors.into_inner().expect("pushing does not panic")
}
