//! How long a tournament may take at worst, and how long it is likely to take.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use ares_files::disk;
use ares_kernel::{TeamSpec, most_waiting};
use ares_runner::{Forecast, GameRunner, Progress, RunOptions};
use ares_wid::GameSpec;
use ares_wid::world::ParsedWorld;
use itertools::Itertools;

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

/// A dry run starts no student's code, so it times one game of the last anchor, if there is one.
/// `texts` are the plan's worlds.
pub fn time_an_anchor(
    plan: &Plan,
    texts: &[String],
    games: usize,
    options: &RunOptions<'_>,
) -> Result<()> {
    let Some((entry, _)) = plan.anchors().last().filter(|_| games > 0) else { return Ok(()) };
    let (team, first) = (plan.entries[entry].name().to_owned(), &plan.worlds[0]);
    let world = ParsedWorld::from_bytes(&first.name, texts[0].as_bytes())?.world;
    let spec = GameSpec::new(&first.name, world, &plan.rules[0].chosen(), Some(first.seeds[0]));
    let teams = [ares_runner::teams::open(&TeamSpec::from(team.as_str()))?];
    let runner = GameRunner { confinement: plan.confinement.clone(), options };
    let (scratch, began) = (disk::temporary_folder()?, Instant::now());
    runner.play(&spec, &teams, Some(scratch.path()))?;
    let all = began.elapsed().mul_f64(games.div_ceil(options.threads()) as f64);
    (options.tell)(Progress::Sample { team, all });
    Ok(())
}

/// Times the first games, and tells once how long the rest will take at that pace.
pub struct Pace<'a> {
    began: Instant,
    played: AtomicUsize,
    sample: usize,
    games: usize,
    options: &'a RunOptions<'a>,
}

impl<'a> Pace<'a> {
    /// Teams differ more than worlds do. Games are played world by world, so the sample is long
    /// enough to have a game of each team.
    pub fn start(to_play: &[Slot], options: &'a RunOptions<'a>) -> Self {
        let teams = to_play.iter().flat_map(|slot| &slot.entries).unique().count();
        let sample = teams.max(2 * options.threads());
        Self { began: Instant::now(), played: 0.into(), sample, games: to_play.len(), options }
    }

    pub fn count_a_game(&self) {
        let played = self.played.fetch_add(1, Ordering::Relaxed) + 1;
        if played == self.sample && 2 * played <= self.games {
            let left = self.began.elapsed().mul_f64((self.games - played) as f64 / played as f64);
            (self.options.tell)(Progress::Estimate { played, left });
        }
    }
}
