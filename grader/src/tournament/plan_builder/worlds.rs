//! The worlds of a plan, with their seeds and weights.

use std::path::Path;

use ares_files::load;
use ares_kernel::unused_name;
use ares_wid::world::Labels;
use ares_wid::{Problem, Setting, limits};
use itertools::Itertools;

use super::PlanBuilder;
use crate::hash::hash_of;
use crate::plan::{WorldEntry, draw_seeds};
use crate::settings::Settings;

impl PlanBuilder {
    pub(super) fn add_world(&mut self, file: &Path, settings: &Settings) -> Result<(), Problem> {
        let mut loaded = load::world(file)?;
        // What no game depends on stays out of the world's hash, from which its seeds are drawn.
        if !self.plan.rules.iter().any(|entry| Labels::matter_under(&entry.rules)) {
            loaded.world.labels = Labels::default();
        }
        let name = unused_name(&loaded.name(), self.plan.worlds.iter().map(|world| &world.name));
        let mut warnings = Vec::new();
        for entry in &self.plan.rules {
            for advice in loaded.advice_under(&entry.chosen()) {
                // The results outlive the file, so they name the world and not its path.
                warnings.push(format!("{name} under {}: {}", entry.name, advice.cause));
                let warning = advice.to_string();
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
        let secret = settings.secret.unwrap_or_default();
        if !file.exists() && secret == 0 {
            self.warnings.push(warnings.push_mut(known_seeds(&name)).clone());
        }
        let teams = if settings.head_to_head { 2 } else { 1 };
        for entry in &self.plan.rules {
            let agents = teams * u64::from(entry.rules.game.agents);
            if let Err(cause) =
                limits::check_briefings(agents, loaded.world.rows(), loaded.world.cols())
            {
                let cure = "play fewer agents or a smaller world";
                let cause = format!("under the rules {}, {cause}; {cure}", entry.name);
                return Err(Problem::new(file.display(), cause));
            }
        }
        let text = loaded.world.to_readable_toml(file.display())?;
        let hash = hash_of(&[&name, &text]);
        self.plan.worlds.push(WorldEntry {
            seeds: draw_seeds(&hash, secret, settings.seeds),
            name,
            hash,
            weight: 1.0,
            people: loaded.world.census().people(),
            bonuses: WorldEntry::bonuses(&loaded.world, &self.plan.rules),
            rounds: loaded.world.rounds,
            reference_points: Vec::new(),
            warnings,
        });
        self.texts.push(text);
        Ok(())
    }

    pub(super) fn weigh(&mut self, settings: &Settings) -> Result<(), Problem> {
        let names = self.plan.worlds.iter().map(|world| &world.name).join(", ");
        for (name, &weight) in &settings.weights {
            let problem = |cause: &str| Problem::new(format!("the weight of {name}"), cause);
            let is_named = |world: &&mut WorldEntry| {
                world.name == *name
                    || Path::new(name).file_stem().is_some_and(|stem| *stem == *world.name)
            };
            let world = self.plan.worlds.iter_mut().find(is_named);
            let world = world.ok_or_else(|| {
                problem(&format!("there is no such world; the worlds are {names}"))
            })?;
            if !(0.0..=1e6).contains(&weight) {
                return Err(problem("the limit is from 0 to 1000000"));
            }
            world.weight = weight;
        }
        if self.plan.worlds.iter().all(|world| world.weight == 0.0) {
            let cause = "name at least one world, with a weight above 0";
            return Err(Problem::new(Setting::Worlds, cause));
        }
        Ok(())
    }
}

/// The warning for a shipped world that is played with no secret.
pub(super) fn known_seeds(name: &str) -> String {
    format!(
        "students have the world {name} and can work out its seeds; for marks, add {} N",
        Setting::Secret
    )
}
