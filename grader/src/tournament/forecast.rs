//! How long a tournament may take at worst.

use std::time::Duration;

use ares_kernel::most_waiting;
use ares_runner::{Forecast, Progress, RunOptions};

use crate::plan::{Plan, Slot};

/// Sites cap each user's Slurm jobs, so a task plays many games.
const USUAL_TASKS: usize = 100;
const GAMES_PER_TASK: usize = 10;

/// Games at once, or tasks on Slurm.
pub fn jobs_for(games: usize, is_on_slurm: bool, options: &RunOptions<'_>) -> usize {
    match options.jobs {
        None if is_on_slurm => games.div_ceil(GAMES_PER_TASK).clamp(1, USUAL_TASKS),
        _ => options.threads(),
    }
}

pub fn tell(plan: &Plan, to_play: &[Slot], is_on_slurm: bool, options: &RunOptions<'_>) {
    let jobs = jobs_for(to_play.len(), is_on_slurm, options);
    let cores = if is_on_slurm { jobs } else { ares_runner::cores() };
    let (mut computing, mut waiting) = (0.0, 0.0);
    for slot in to_play {
        let (entry, world) = (&plan.rules[slot.rules], &plan.worlds[slot.world]);
        let (teams, rounds) = (slot.entries.len() as f64, entry.rounds_on(world));
        let agents = f64::from(entry.rules.game.agents) * teams;
        let cores = (cores as f64).min(agents * jobs as f64);
        computing += teams * entry.most_cpu_ms(world) / cores;
        waiting +=
            most_waiting(&entry.rules.turn, agents as u32, rounds).as_millis() as f64 / jobs as f64;
    }
    let time = |milliseconds: f64| {
        Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or(Duration::MAX)
    };
    (options.tell)(Progress::Forecast(Forecast {
        teams: plan.students().count(),
        games: plan.slots().len(),
        to_play: to_play.len(),
        jobs,
        computing: time(computing),
        waiting: time(computing + waiting),
    }));
}
