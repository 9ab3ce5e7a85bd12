//! The kinds of generated worlds. Apart from the town, the district and the terrain, each tests one ability of a team.

mod drawing;
mod equal_life;
mod fire_ring;
mod fork;
mod heavy_rubble;
mod misleading_map;
mod near_or_far;
mod recharging;
mod scattered_starts;
mod weak_group;

use super::{Recipe, RecipeError, district, generate_for, terrain};
use crate::rules::Rules;
use crate::world::World;
use drawing::Draws;

pub const DISTRICT: &str = "district";
pub const TERRAIN: &str = "terrain";

/// The town, the district, the terrain, and then the test worlds.
pub const WORLD_KINDS: &[&str] = &[
    "town",
    DISTRICT,
    TERRAIN,
    "fire-ring",
    "near-or-far",
    "equal-life",
    "weak-group",
    "recharging",
    "heavy-rubble",
    "misleading-map",
    "scattered-starts",
];

/// The kinds of the test worlds.
pub const PUZZLE_KINDS: &[&str] = WORLD_KINDS.split_at(3).1;

/// The world of that seed in one of the [`WORLD_KINDS`]. The test worlds do not follow the rules.
pub fn of_kind(name: &str, seed: u64, rules: &Rules) -> Result<World, RecipeError> {
    let recipe = Recipe { seed, ..Recipe::suiting(rules) };
    recipe.check()?;
    let draw = match name {
        "town" => return generate_for(&recipe, rules),
        DISTRICT => return Ok(district::generate(seed, rules)),
        TERRAIN => return Ok(terrain::generate(seed, rules)),
        "fire-ring" => fire_ring::draw,
        "near-or-far" => near_or_far::draw,
        "equal-life" => equal_life::draw,
        "weak-group" => weak_group::draw,
        "recharging" => recharging::draw,
        "heavy-rubble" => heavy_rubble::draw,
        "misleading-map" => misleading_map::draw,
        "scattered-starts" => scattered_starts::draw,
        _ => return Err(RecipeError::UnknownKind(name.to_owned())),
    };
    let mut draws = Draws::new(name, seed);
    Ok(draw(&mut draws).turned(&mut draws))
}

#[cfg(test)]
mod tests;
