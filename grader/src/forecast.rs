//! How long a tournament may take at worst.

use std::time::Duration;

use ares_kernel::most_waiting;

use crate::plan::{Plan, Slot};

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

pub(crate) fn forecast(plan: &Plan, to_play: &[Slot], jobs: usize, cores: usize) -> Forecast {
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
    Forecast {
        teams: plan.students().count(),
        games: plan.slots().len(),
        to_play: to_play.len(),
        jobs,
        computing: time(computing),
        waiting: time(computing + waiting),
    }
}
