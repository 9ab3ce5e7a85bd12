//! Rubble where buildings stood, and the people beneath it.

use ares_protocol::{Energy, GridKind, Layer, Location};

use super::town::{Ground, Town};
use super::{Recipe, best};
use crate::luck::{Luck, Purpose};
use crate::world::{Stacked, World};

const PEOPLE_PER_SITE: u32 = 3;

pub(super) fn bury(world: &mut World, town: &Town, reachable: &[Location], recipe: &Recipe) {
    let mut people = vec![0; recipe.area() as usize];
    for (at, count) in house(world, town, reachable, recipe) {
        people[world.offset(at)] = count;
    }
    for ((at, ground), people) in town.grounds().zip(people) {
        let luck = recipe.luck(Purpose::Stacks).at(at);
        let collapsed = ground.is_built() && world[at].kind == GridKind::Normal;
        if people == 0 && !(collapsed && luck.within(0..=2) > 0) {
            continue;
        }
        let layers = stack(ground, people, recipe.max_lift, luck);
        world[at].stack.extend(layers.into_iter().map(|layer| Stacked { layer, serial: 0 }));
    }
    world.renumber();
}

/// Where the people are: near the hearts of the busier blocks, and most of them under towers.
fn house(
    world: &World,
    town: &Town,
    reachable: &[Location],
    recipe: &Recipe,
) -> Vec<(Location, u32)> {
    let people = recipe.survivors.unwrap_or(recipe.area().div_ceil(3));
    let luck = recipe.luck(Purpose::Sites);
    let sites = best(reachable.iter().copied(), people.div_ceil(PEOPLE_PER_SITE) as usize, |at| {
        let ground = town.ground(at);
        let quiet = town.block_luck(luck.with(0), at).within(0..=12)
            + town.distance_from_heart(at)
            + luck.with(1).at(at).within(0..=10);
        (world[at].kind != GridKind::Normal, !ground.is_built(), ground != Ground::Park, quiet)
    });
    let weight = |&at: &Location| {
        let weights = if town.ground(at) == Ground::Towers { 3..=9 } else { 1..=3 };
        u64::from(luck.with(2).at(at).within(weights))
    };
    // Each site has one person. Rounding the running share of the rest makes the sum exact.
    let (rest, total) =
        (u64::from(people) - sites.len() as u64, sites.iter().map(weight).sum::<u64>());
    let (mut weighed, mut housed) = (0, 0);
    let share = |at: &Location| {
        weighed += weight(at);
        let before = std::mem::replace(&mut housed, rest * weighed / total);
        (*at, 1 + (housed - before) as u32)
    };
    sites.iter().map(share).collect()
}

/// Bottom first. A crowd lies on two floors, with the heavier rubble over the deeper one.
fn stack(ground: Ground, people: u32, max_lift: u32, luck: Luck) -> Vec<Layer> {
    let heavy = match ground {
        Ground::Towers => 2.min(max_lift)..=max_lift,
        _ => 1..=2.min(max_lift),
    };
    let deep = luck.with(0).within(heavy);
    let upper = if people > 2 { luck.with(1).within(0..=people / 2) } else { 0 };
    let floors = [(people - upper, deep), (upper, deep.div_ceil(2))];
    let mut layers = Vec::new();
    for (floor, (people, agents)) in (2..).zip(floors).take(if upper > 0 { 2 } else { 1 }) {
        let luck = luck.with(floor);
        layers.extend(buried(people, luck));
        let energy = Energy(luck.with(0).within(2..=6) + 2 * agents.min(10));
        layers.push(Layer::Rubble { agents, energy });
    }
    layers
}

fn buried(people: u32, luck: Luck) -> Option<Layer> {
    let life = luck.with(1).within(60..=260);
    match people {
        0 => None,
        1 => Some(Layer::Survivor { energy: Energy(life), damage: 0, mass: 0, mental: 0 }),
        count => Some(Layer::Group { count, energy: Energy(life * count) }),
    }
}
