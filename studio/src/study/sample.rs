//! The games on which a study compares its teams.

use std::ops::Range;
use std::path::Path;

use ares_files::load;
use ares_wid::Problem;
use ares_wid::Setting;
use ares_wid::generator::of_kind;
use ares_wid::rules::Rules;
use ares_wid::world::World;

/// Worlds of one kind, each with the seed to play it on. Each kind gets findings of its own.
pub struct Sample {
    pub name: String,
    pub games: Vec<(World, u64)>,
}

impl Sample {
    /// A new world for each seed.
    pub fn generate(kind: &str, seeds: Range<u64>, rules: &Rules) -> Result<Self, Problem> {
        let games = seeds.map(|seed| of_kind(kind, seed, rules).map(|world| (world, seed)));
        let games = games.collect::<Result<_, _>>();
        let games = games.map_err(|cause| Problem::new(Setting::Family, cause))?;
        Ok(Self { name: kind.to_owned(), games })
    }

    /// One world on every seed.
    pub fn open(world: &Path, seeds: Range<u64>) -> Result<Self, Problem> {
        let loaded = load::world(world)?;
        let games = seeds.map(|seed| (loaded.world.clone(), seed)).collect();
        Ok(Self { name: loaded.name(), games })
    }
}
