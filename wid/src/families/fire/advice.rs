//! What would make a fire dull or unfair in a world.

use ares_protocol::GridKind;

use super::add_features;
use super::features::{BLAZE, HYDRANT, SMOKE, is_fuel};
use crate::rules::Rules;
use crate::world::World;
use crate::world::advice::{Advice, first_of};

pub(super) fn advice(world: &World, rules: &Rules) -> Vec<Advice> {
    let has = |name| world.features.has(name);
    let burns =
        world.grids().any(|(_, grid)| grid.kind == GridKind::Fire) || has(SMOKE) || has(BLAZE);
    let has_fuel = add_features::has_fuel(world);
    let can_spread = has_fuel || add_features::missing_features(world, 0).iter().any(is_fuel);
    let general = [
        (!burns, "the world has no fire cell, so nothing will burn"),
        (burns && !can_spread, "the world has no wood or plastic, so the fire cannot spread"),
        (
            burns && has_fuel && !has(HYDRANT),
            "the world has no hydrant, so no tank can be refilled",
        ),
        (rules.observe.sight == 0, "observe.sight is 0, so an agent may step into smoke unwarned"),
    ];
    let general = general.into_iter().filter(|(holds, _)| *holds);
    let walled = world.grids().filter(|&(at, grid)| {
        grid.kind == GridKind::Fire && world.features.get(at, "wall").is_some()
    });
    let walled =
        walled.map(|(at, _)| (at, format!("the fire at {at} is in a wall and stays there")));
    general.map(|(_, cause)| (None, cause.to_owned())).chain(first_of(walled)).collect()
}
