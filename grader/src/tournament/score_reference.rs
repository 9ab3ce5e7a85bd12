//! The ceiling's or the planner's points for each game, where teams are scored against those.

use anyhow::Result;
use ares_files::load;
use ares_runner::RunOptions;
use ares_wid::GameSpec;
use ares_wid::rules::Rules;

use crate::plan::{Plan, RulesEntry, Scoring};
use crate::results::folder::Folder;

/// Gives the ceiling or the planner for a scoring that needs one.
pub type References = fn(Scoring) -> Option<ScoreReference>;

/// The studio supplies these, since it builds on this crate.
#[derive(Clone, Copy)]
pub struct ScoreReference {
    /// Says why it does not apply to a rule set.
    pub suits: fn(&Rules) -> Result<(), String>,
    pub points: fn(&GameSpec) -> u64,
}

impl ScoreReference {
    /// Reads the folder's own copies of the worlds.
    pub(crate) fn measure(
        self,
        folder: &Folder,
        plan: &mut Plan,
        options: &RunOptions<'_>,
    ) -> Result<()> {
        for entry in &mut plan.worlds {
            let world = load::world(&folder.world(entry))?.world;
            for rules in plan.rules.iter().map(RulesEntry::chosen) {
                let game = |seed| GameSpec::new(&entry.name, world.clone(), &rules, Some(seed));
                let measure = |&seed: &u64| Ok((self.points)(&game(seed)));
                let points = options.stage("measuring a world", &entry.seeds, measure)?;
                entry.reference_points.push(points);
            }
        }
        Ok(())
    }
}
