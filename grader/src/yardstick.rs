//! The ceiling's or the planner's points for each game, where teams are scored against those.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use ares_wid::rules::Rules;
use ares_wid::world::{Loaded, World};

use crate::folder::Folder;
use crate::plan::Plan;
use crate::pool;
use crate::tournament::{Means, News, cores};

/// The points for one world, rule set and seed. The studio has them, and it builds on this crate.
pub type Yardstick = fn(&World, &Rules, u64) -> u64;

/// Reads the folder's own copies of the worlds.
pub(crate) fn measure(
    folder: &Folder,
    plan: &mut Plan,
    yardstick: Yardstick,
    means: &Means<'_>,
) -> Result<()> {
    let seeds: usize = plan.worlds.iter().map(|world| world.seeds.len()).sum();
    (means.tell)(News::Stage("measuring the worlds", seeds * plan.rules.len()));
    let threads = means.jobs.unwrap_or(usize::MAX).min(cores());
    let is_interrupted = || means.interrupted.load(Ordering::Relaxed);
    for entry in &mut plan.worlds {
        let mut world = Loaded::open(&folder.path(folder.world(entry)))?.world;
        for rules in &plan.rules {
            world.rounds = Some(rules.rounds_on(entry));
            let games: Vec<_> = entry.seeds.iter().map(|&seed| (seed, AtomicU64::new(0))).collect();
            let errors = pool::each(&games, threads, is_interrupted, |(seed, points)| {
                points.store(yardstick(&world, &rules.rules, *seed), Ordering::Relaxed);
                (means.tell)(News::Step);
                Ok(())
            });
            errors.into_iter().next().map_or(Ok(()), Err)?;
            ensure!(!is_interrupted(), "interrupted");
            entry
                .yardstick
                .push(games.into_iter().map(|(_, points)| points.into_inner()).collect());
        }
    }
    Ok(())
}
