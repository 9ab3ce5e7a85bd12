//! Does independent jobs on several threads. Unlike rayon, it begins them in their order.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

/// After this many failures in a row the machine is unwell, and the rest is left undone.
const FAILURES_TOLERATED: usize = 8;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The results of the jobs that were begun, in their order. `should_stop` is asked before each.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    should_stop: impl Fn() -> bool + Sync,
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Vec<Result<R>> {
    let (next, failed_in_a_row) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut done = Vec::new();
        while !should_stop() && failed_in_a_row.load(Ordering::Relaxed) < FAILURES_TOLERATED {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(result) = items.get(index).map(&job) else { break };
            if result.is_ok() {
                failed_in_a_row.store(0, Ordering::Relaxed);
            } else {
                failed_in_a_row.fetch_add(1, Ordering::Relaxed);
            }
            done.push((index, result));
        }
        done
    };
    let mut done: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.min(items.len())).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a job panicked")).collect()
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
