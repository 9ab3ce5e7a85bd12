//! Runs a command that is no agent, such as a build, to its end and under limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Plan, Process};
use crate::seat::Log;
use crate::system::Activity;

const CPU_LIMIT: Duration = Duration::from_secs(300);
const IDLE_LIMIT: Duration = Duration::from_secs(20);
const TICK: Duration = Duration::from_millis(10);

/// The team's fault, where any other error of a build is ours or the machine's.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BuildFailure(pub String);

/// Returns its last lines of output. `subject` starts the sentence that tells of a failure.
pub fn run(plan: &Plan, subject: &str, interrupted: &AtomicBool) -> Result<Vec<String>> {
    crate::block_on(supervise(plan, subject, interrupted))
}

async fn supervise(plan: &Plan, subject: &str, interrupted: &AtomicBool) -> Result<Vec<String>> {
    let (mut process, streams) = Process::start(plan).context("cannot start the build")?;
    let mut log = Log::of_build();
    log.follow(streams.stderr)?;
    let mut idle = Duration::ZERO;
    let cause = loop {
        tokio::time::sleep(TICK).await;
        ensure!(!interrupted.load(Ordering::Relaxed), "interrupted");
        log.drain();
        let clock = process.cpu();
        if process.activity() != Activity::Runnable {
            idle += TICK;
        }
        if let Some(cause) = process.exit().or_else(|| process.patrol(clock)) {
            break cause;
        } else if clock > CPU_LIMIT {
            break format!("used more than the limit of {} s of CPU", CPU_LIMIT.as_secs());
        } else if idle > IDLE_LIMIT {
            break format!(
                "waited, without computing, for more than the limit of {} s",
                IDLE_LIMIT.as_secs()
            );
        }
    };
    if process.has_succeeded() {
        return Ok(log.last_lines());
    }
    process.end();
    let lines = log.lines_from_first_error();
    Err(BuildFailure(process.last_words.explain(&format!("{subject} {cause}"), &lines)).into())
}
