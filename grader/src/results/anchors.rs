//! The scores of the teams that a curve names, in a finished tournament.

use anyhow::{Context, Result};
use ares_files::load;
use ares_runner::{RunOptions, in_process};
use ares_wid::GameSpec;
use itertools::{Itertools, iproduct};

use super::Results;
use crate::plan::{Slot, built_in};
use crate::scoring::played::{Played, Rescues};
use crate::scoring::standings::{self, Anchor};

impl Results {
    /// Plays a built-in team that has no games in the folder, on the same worlds and seeds. Its
    /// games are not kept.
    pub(crate) fn play_anchor(
        &self,
        name: &str,
        mark: f64,
        options: &RunOptions<'_>,
    ) -> Result<Anchor> {
        let Self { plan, folder, games, .. } = self;
        let factory = built_in(name).and_then(ares_teams::factory);
        let factory = factory.with_context(|| format!("{name} is no built-in team"))?;
        let worlds = plan.worlds.iter().map(|world| load::world(&folder.world(world)));
        let worlds: Vec<_> = worlds.try_collect()?;
        let slots = iproduct!(0..worlds.len(), 0..plan.rules.len(), 0..plan.seeds_per_world())
            .map(|(world, rules, seed)| Slot { world, rules, seed, entries: Vec::new() })
            .collect_vec();
        let own = options.stage("playing an anchor", &slots, |slot| {
            let (world, rules) = (&worlds[slot.world], plan.rules[slot.rules].chosen());
            let seed = Some(plan.seed(slot));
            let spec = GameSpec::new(&world.name(), world.world.clone(), &rules, seed);
            let outcome = in_process::play(&spec, name, factory).outcome();
            Ok(Played {
                slot: slot.clone(),
                outcome,
                sides: vec![Rescues::default()],
                history: None,
            })
        })?;
        Ok(standings::anchor_beside(plan, games, &own, name, mark))
    }
}
