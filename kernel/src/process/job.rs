//! Runs a command that is no agent, such as a build, to its end and under limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Launcher, Plan, Process};
use crate::failure::{FailureKind, Stage};
use crate::limits::Resources;
use crate::seat::Log;
use crate::system::Activity;
use crate::{Confinement, Team};

const CPU_LIMIT: Duration = Duration::from_secs(300);
const IDLE_LIMIT: Duration = Duration::from_secs(20);
const TICK: Duration = Duration::from_millis(10);

/// Runs a command line as a build would be run, and returns its last lines of output.
pub fn try_command(script: &str) -> Result<Vec<String>> {
    let (team, scratch) = (Team::without_files(script), ares_files::disk::temporary_folder()?);
    let launcher = Launcher::new(&team, &Confinement::default(), Resources::BUILD)?;
    run(&launcher.build_plan(script, scratch.path(), scratch.path()), "it", &AtomicBool::new(false))
}

/// Returns its last lines of output. Its own failure is a [`crate::Failure`], whose cause starts with
/// `subject`.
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
            let limit = CPU_LIMIT.as_secs();
            break FailureKind::OverLimit
                .because(format!("used more than the limit of {limit} s of CPU"));
        } else if idle > IDLE_LIMIT {
            break FailureKind::OverLimit.because(format!(
                "waited, without computing, for more than the limit of {} s",
                IDLE_LIMIT.as_secs()
            ));
        }
    };
    if process.has_succeeded() {
        return Ok(log.last_lines());
    }
    process.end();
    let lines = log.lines_from_first_error();
    let cause = cause.kind.because(format!("{subject} {}", cause.text));
    Err(process.failure(cause, Stage::Building, "", &lines).into())
}
