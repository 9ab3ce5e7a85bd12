//! Seeded families of worlds. Apart from the town, each tests one ability of a team.

mod equal_life;
mod fire_ring;
mod fork;
mod heavy_rubble;
mod misleading_map;
mod near_or_far;
mod recharging;
mod scattered_starts;
mod sketch;
mod weak_group;

use super::{Recipe, generate_for};
use crate::rules::Rules;
use crate::world::World;
use sketch::Draws;

/// The town, and then the test worlds.
pub const WORLD_KINDS: &[&str] = &[
    "town",
    "fire-ring",
    "near-or-far",
    "equal-life",
    "weak-group",
    "recharging",
    "heavy-rubble",
    "misleading-map",
    "scattered-starts",
];

/// The world of that seed in one of the [`WORLD_KINDS`]. Only the town follows the rules.
pub fn of_kind(name: &str, seed: u64, rules: &Rules) -> Result<World, String> {
    let recipe = Recipe { seed, ..Recipe::suiting(rules) };
    recipe.check()?;
    let sketch = match name {
        "town" => return generate_for(&recipe, rules),
        "fire-ring" => fire_ring::sketch,
        "near-or-far" => near_or_far::sketch,
        "equal-life" => equal_life::sketch,
        "weak-group" => weak_group::sketch,
        "recharging" => recharging::sketch,
        "heavy-rubble" => heavy_rubble::sketch,
        "misleading-map" => misleading_map::sketch,
        "scattered-starts" => scattered_starts::sketch,
        _ => {
            return Err(format!("{name:?} is no family; choose from {}", WORLD_KINDS.join(", ")));
        }
    };
    let mut draws = Draws::new(name, seed);
    Ok(sketch(&mut draws).turned(&mut draws))
}

#[cfg(test)]
mod tests;
