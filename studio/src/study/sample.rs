//! The games on which a study compares its teams.

use std::ops::Range;
use std::path::Path;

use ares_wid::Problem;
use ares_wid::generator::of_family;
use ares_wid::rules::Rules;
use ares_wid::world::{Loaded, World};

/// Worlds of one kind, each with the seed to play it on. Each kind gets findings of its own.
pub struct Sample {
    pub name: String,
    pub games: Vec<(World, u64)>,
}

impl Sample {
    /// A new world for each seed.
    pub fn generate(family: &str, seeds: Range<u64>, rules: &Rules) -> Result<Self, Problem> {
        let games = seeds.map(|seed| of_family(family, seed, rules).map(|world| (world, seed)));
        let games = games.collect::<Result<_, _>>();
        let games = games.map_err(|cause| Problem::new("--family", cause))?;
        Ok(Self { name: family.to_owned(), games })
    }

    /// One world on every seed.
    pub fn open(world: &Path, seeds: Range<u64>) -> Result<Self, Problem> {
        let loaded = Loaded::open(world)?;
        let games = seeds.map(|seed| (loaded.world.clone(), seed)).collect();
        Ok(Self { name: loaded.name(), games })
    }

    /// Each rule set's `game.rounds` then counts, whatever the worlds say.
    pub fn forget_rounds(&mut self) {
        self.games.iter_mut().for_each(|(world, _)| world.rounds = None);
    }
}
