//! Runs a command that is no agent, such as a build, to its end and under limits.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{Launcher, Log, Process};
use crate::failure::{FailureKind, Stage, Tail};
use crate::limits::Resources;
use crate::system::{Activity, ProcessSpec};
use crate::{Confinement, Team};

const CPU_LIMIT: Duration = Duration::from_secs(300);
const IDLE_LIMIT: Duration = Duration::from_secs(20);
const TICK: Duration = Duration::from_millis(10);

/// Runs a command line as a build would be run, and returns its last lines of output.
pub fn try_command(script: &str) -> Result<Vec<String>> {
    run_in(script, ares_files::disk::temporary_folder()?.path())
}

/// As [`try_command`], in `folder`, which it may write.
pub(super) fn run_in(script: &str, folder: &Path) -> Result<Vec<String>> {
    let team = Team::without_files(script);
    let launcher = Launcher::new(&team, &Confinement::default(), Resources::BUILD)?;
    run(&launcher.build_spec(script, folder, folder), "it", &AtomicBool::new(false))
}

/// Returns its last lines of output. Its own failure is a [`crate::Failure`], whose cause starts with
/// `subject`.
pub fn run(spec: &ProcessSpec, subject: &str, interrupted: &AtomicBool) -> Result<Vec<String>> {
    crate::block_on(supervise(spec, subject, interrupted))
}

async fn supervise(
    spec: &ProcessSpec,
    subject: &str,
    interrupted: &AtomicBool,
) -> Result<Vec<String>> {
    let (mut process, streams) = Process::start(spec).context("cannot start the build")?;
    let mut log = Log::of_build();
    log.follow(&process, streams.stderr);
    let mut idle = Duration::ZERO;
    let cause = loop {
        tokio::time::sleep(TICK).await;
        ensure!(!interrupted.load(Ordering::Relaxed), "interrupted");
        log.drain();
        let clock = process.tree.cpu();
        if process.tree.activity() != Activity::Runnable {
            idle += TICK;
        }
        if let Some(cause) = process.tree.exit().or_else(|| process.check_limits(clock)) {
            break cause;
        } else if clock > CPU_LIMIT {
            let limit = CPU_LIMIT.as_secs();
            break FailureKind::OverLimit
                .because(format!("used more than the limit of {limit} s of CPU"));
        } else if idle > IDLE_LIMIT {
            let limit = IDLE_LIMIT.as_secs();
            let text = format!("waited, without computing, for more than the limit of {limit} s");
            break FailureKind::OverLimit.because(text);
        }
    };
    if process.tree.has_succeeded() {
        return Ok(log.last_lines());
    }
    process.tree.kill();
    let lines = log.lines_from_first_error();
    let cause = cause.kind.because(format!("{subject} {}", cause.text));
    Err(process.failure(cause, Stage::Building, &Tail::default(), Some(&lines)).into())
}
