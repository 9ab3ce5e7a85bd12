//! The ceiling's or the planner's points for each game, where teams are scored against those.

use anyhow::{Result, ensure};
use ares_wid::rules::Rules;
use ares_wid::world::{Loaded, World};

use crate::folder::Folder;
use crate::means::{Means, News};
use crate::plan::Plan;
use crate::pool;

/// The studio supplies these, since it builds on this crate.
#[derive(Clone, Copy)]
pub struct Yardstick {
    /// Says why it does not apply to a rule set.
    pub suits: fn(&Rules) -> Result<(), String>,
    /// For one world, rule set and seed.
    pub points: fn(&World, &Rules, u64) -> u64,
}

impl Yardstick {
    /// Reads the folder's own copies of the worlds.
    pub(crate) fn measure(self, folder: &Folder, plan: &mut Plan, means: &Means<'_>) -> Result<()> {
        let games = plan.worlds.len() * plan.rules.len() * plan.seeds_per_world();
        (means.tell)(News::Stage("measuring the worlds", games));
        for entry in &mut plan.worlds {
            let mut world = Loaded::open(&folder.world(entry))?.world;
            for rules in &plan.rules {
                world.rounds = Some(rules.rounds_on(entry));
                let measure = |&seed: &u64| {
                    let points = (self.points)(&world, &rules.rules, seed);
                    (means.tell)(News::Step);
                    Ok(points)
                };
                let points =
                    pool::map(&entry.seeds, means.threads(), || means.is_interrupted(), measure);
                ensure!(!means.is_interrupted(), "interrupted");
                entry.yardstick.push(points.into_iter().collect::<Result<_>>()?);
            }
        }
        Ok(())
    }
}
