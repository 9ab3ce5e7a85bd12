//! Shows on stderr how a command is getting on, with a bar where that is a terminal.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ares_runner::{Forecast, Progress, RunOptions};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::output::{self, count};

/// Does `work` with so many jobs at a time, until Ctrl-C.
pub fn during<T>(
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce(&RunOptions<'_>) -> Result<T>,
) -> Result<T> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, about {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let tell = &|progress| match progress {
        Progress::Stage(_, 0) => {}
        Progress::Stage(name, steps) => {
            bar.set_length(steps as u64);
            bar.set_message(name);
            bar.reset();
            bar.enable_steady_tick(Duration::from_secs(1));
        }
        Progress::Step => bar.inc(1),
        line if bar.length().is_some() => bar.suspend(|| print(line)),
        line => print(line),
    };
    let done = work(&RunOptions {
        jobs: jobs.map(usize::from),
        interrupted: ares_files::system::interruption()?,
        tell,
    });
    bar.finish_and_clear();
    done
}

/// For a quick command, which needs no bar.
pub fn lines() -> RunOptions<'static> {
    RunOptions { jobs: None, interrupted: Arc::default(), tell: &print }
}

fn print(progress: Progress) {
    match progress {
        Progress::Note(note) => output::progress(&output::name(&note)),
        Progress::Warning(warning) => output::warn(warning),
        Progress::Forecast(forecast) => output::progress(&describe(forecast)),
        Progress::Estimate { played, left } => output::progress(&format!(
            "Estimate: about {} more, at the pace of the first {played} games.",
            HumanDuration(left)
        )),
        Progress::Sample { team, all } => output::progress(&format!(
            "Estimate: about {} if every team is as quick as {team}, which just played one game.",
            HumanDuration(all)
        )),
        Progress::Stage(..) | Progress::Step => {}
    }
}

fn describe(Forecast { teams, games, to_play, jobs, computing, waiting }: Forecast) -> String {
    let whole = format!("{}, {}", count(teams as u64, "team"), count(games as u64, "game"));
    if to_play == 0 {
        return format!("{whole}, 0 to play.");
    }
    format!(
        "{whole}, {to_play} to play, {jobs} at a time. Worst case: {} if every agent uses all its CPU, {} if they also sleep as long as they may.",
        HumanDuration(computing),
        HumanDuration(waiting)
    )
}
