//! Shows a tournament's news on stderr, with a bar where that is a terminal.

use std::time::Duration;

use ares_grader::forecast::Forecast;
use ares_grader::means::News;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::output::{self, count};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, about {eta} left");
        Self(ProgressBar::no_length().with_style(style.expect("the template is valid")))
    }

    pub fn show(&self, news: News) {
        match news {
            News::Warning(warning) => self.0.suspend(|| output::warn(warning)),
            News::Forecast(forecast) => self.0.suspend(|| output::progress(&describe(forecast))),
            News::Stage(_, 0) => {}
            News::Stage(name, steps) => {
                self.0.set_length(steps as u64);
                self.0.set_message(name);
                self.0.reset();
                self.0.enable_steady_tick(Duration::from_secs(1));
            }
            News::Step => self.0.inc(1),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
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
