//! Fuel and hydrants for a world that has none, and fires for a generated one.

use ares_protocol::{Energy, Fact, GridKind, Location};

use super::features::{HYDRANT, PLASTIC, WOOD, is_fuel};
use super::firewalls;
use crate::generator::{Recipe, RecipeError, best, random_rank};
use crate::luck::Luck;
use crate::rules::Rules;
use crate::world::World;

/// Each square of this side gets a hydrant.
const DISTRICT: i32 = 7;
const PLASTIC_PERCENT: u32 = 25;
/// With fewer buildings than this share of its free cells, a layout gets patches of fuel.
const BARE_PERCENT: usize = 10;
const PATCH: i32 = 3;
/// A generated fire starts further than this from the agents, if it can.
const HEAD_START: u32 = 3;

/// What a world lacks for fire to spread in it. One with any fuel is taken to be complete.
pub(super) fn missing_features(world: &World, seed: u64) -> Vec<Fact> {
    if has_fuel(world) {
        Vec::new()
    } else {
        fuel_and_hydrants(world, seed, |at| is_built(world, at))
    }
}

pub(super) fn add_features(
    world: &mut World,
    recipe: &Recipe,
    _: &Rules,
) -> Result<(), RecipeError> {
    let luck = Luck::named(recipe.seed, "fire.furnish");
    if !has_fuel(world) {
        let free = free_grids(world);
        let built = free.iter().filter(|&&at| is_built(world, at)).count();
        let is_bare = built * 100 < free.len() * BARE_PERCENT;
        let patch = |at: Location| luck.with(0).at((at.row / PATCH, at.col / PATCH).into());
        let burns = |at| is_built(world, at) || (is_bare && patch(at).within(0..=1) == 0);
        for feature in fuel_and_hydrants(world, recipe.seed, burns) {
            world.features.put(feature);
        }
        firewalls::raise(world, luck.with(1));
    } else {
        for at in hydrants(world, recipe.seed) {
            world.features.put(Fact::placed(HYDRANT, at));
        }
    }
    light(world, recipe, luck.with(2))
}

pub(super) fn has_fuel(world: &World) -> bool {
    world.features.iter().any(|(_, feature)| is_fuel(feature))
}

fn is_built(world: &World, at: Location) -> bool {
    !world[at].stack.is_empty() || world[at].move_cost > Energy(1)
}

/// Normal cells with no feature, where no agent starts.
fn free_grids(world: &World) -> Vec<Location> {
    let starts: std::collections::BTreeSet<_> = world.starts.iter().map(|it| it.at).collect();
    let normal = world.grids().filter(|(_, grid)| grid.kind == GridKind::Normal).map(|(at, _)| at);
    normal.filter(|&at| world.features.at(at).is_empty() && !starts.contains(&at)).collect()
}

pub(super) fn fuel_grids(world: &World) -> Vec<Location> {
    world.features.iter().filter(|(_, feature)| is_fuel(feature)).map(|(at, _)| at).collect()
}

/// Hydrants, and fuel on each other free cell that `burns`.
fn fuel_and_hydrants(world: &World, seed: u64, burns: impl Fn(Location) -> bool) -> Vec<Fact> {
    let (hydrants, luck) = (hydrants(world, seed), Luck::named(seed, "fire.material"));
    let fitting = |at| {
        let name = match luck.at(at).within(1..=100) {
            _ if hydrants.binary_search(&at).is_ok() => HYDRANT,
            _ if !burns(at) => return None,
            ..=PLASTIC_PERCENT => PLASTIC,
            _ => WOOD,
        };
        Some(Fact::placed(name, at))
    };
    free_grids(world).into_iter().filter_map(fitting).collect()
}

/// In order. They go on a street if the district has one, and nowhere if the world has its own.
fn hydrants(world: &World, seed: u64) -> Vec<Location> {
    if world.features.has(HYDRANT) {
        return Vec::new();
    }
    let luck = Luck::named(seed, "fire.hydrants");
    let district = |at: &Location| (at.row / DISTRICT, at.col / DISTRICT);
    let mut places = free_grids(world);
    places.retain(|&at| world[at].people() == 0);
    places.sort_by_cached_key(|&at| (district(&at), is_built(world, at), random_rank(luck.at(at))));
    places.dedup_by_key(|at| district(at));
    places.sort_unstable();
    places
}

pub(super) fn remove_fuel(world: &mut World, at: Location) {
    world.features.remove(at, WOOD);
    world.features.remove(at, PLASTIC);
}

/// Starts the fires among other buildings, unless the layout has started its own.
fn light(world: &mut World, recipe: &Recipe, luck: Luck) -> Result<(), RecipeError> {
    if world.grids().any(|(_, grid)| grid.kind == GridKind::Fire) {
        return Ok(());
    }
    let fuel = fuel_grids(world);
    let usual = 2 + (world.rows() * world.cols()) as u32 / 800;
    let count = recipe.amount("fire", recipe.fire, usual, fuel.len())?;
    let lit = best(fuel.iter().copied(), count, |at| {
        let is_near = world.starts.iter().any(|start| start.at.distance(at) <= HEAD_START);
        let is_lonely = world.features.near(at, 1).filter(|(_, it)| is_fuel(it)).count() < 5;
        (world[at].people() > 0, is_near, is_lonely, random_rank(luck.at(at)))
    });
    for at in lit {
        remove_fuel(world, at);
        world[at].kind = GridKind::Fire;
    }
    Ok(())
}
