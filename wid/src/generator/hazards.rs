//! Chasms and fires. They spare the streets, which is what keeps the town in one piece.

use ares_protocol::{GridKind, Location};

use super::town::{Ground, Town};
use super::{Recipe, RecipeError, best};
use crate::luck::{Luck, Purpose};
use crate::world::World;

/// Killer cells turn the rivers into chasms, and any further ones are sinkholes.
pub(super) fn open_chasms(
    world: &mut World,
    town: &Town,
    recipe: &Recipe,
) -> Result<(), RecipeError> {
    let open = open_ground(world, town);
    let river = open.iter().filter(|&&at| town.ground(at) == Ground::River).count() as u32;
    let usual = river.max(recipe.area() / 40);
    let count = recipe.amount("killer", recipe.killer, usual, open.len())?;
    let luck = recipe.luck(Purpose::Sinkholes);
    let rank = |at| (town.ground(at) != Ground::River).then(|| patch_rank(town, luck, at));
    ruin(world, &best(open, count, rank), GridKind::Killer);
    Ok(())
}

pub(super) fn light_fires(
    world: &mut World,
    town: &Town,
    recipe: &Recipe,
) -> Result<(), RecipeError> {
    let open = open_ground(world, town);
    let count = recipe.amount("fire", recipe.fire, recipe.area() / 25, open.len())?;
    let luck = recipe.luck(Purpose::Fires);
    let rank = |at| (!town.ground(at).is_built(), patch_rank(town, luck, at));
    ruin(world, &best(open, count, rank), GridKind::Fire);
    Ok(())
}

fn open_ground(world: &World, town: &Town) -> Vec<Location> {
    let open = town.grounds().filter(|&(at, ground)| {
        !ground.is_street() && at != town.start && world[at].kind == GridKind::Normal
    });
    open.map(|(at, _)| at).collect()
}

fn ruin(world: &mut World, places: &[Location], kind: GridKind) {
    places.iter().for_each(|&at| world[at].kind = kind);
}

/// Lowest at the heart of a few blocks and rising outwards, so that the lowest form ragged patches.
fn patch_rank(town: &Town, luck: Luck, at: Location) -> u32 {
    let block = town.block_luck(luck.with(0), at).within(0..=99);
    block + 4 * town.distance_from_heart(at) + luck.with(1).at(at).within(0..=8)
}
