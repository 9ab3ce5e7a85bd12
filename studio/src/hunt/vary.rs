//! The worlds that a hunt tries: small towns, with the unusual cases that agents often miss.

use ares_protocol::{Energy, GridKind, Layer, Location};
use ares_teams::dice::Dice;
use ares_wid::Problem;
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::rules::Rules;
use ares_wid::world::{Stacked, Start, World};

const LONGEST_SIDE: i32 = 64;

/// A variation on `parent`, or else a fresh world.
pub fn world(
    seed: u64,
    index: u32,
    rules: &Rules,
    parent: Option<&World>,
) -> Result<World, Problem> {
    let mut dice = Dice::new(seed).with_stream(index.into());
    let max_lift = rules.heaviest_lift();
    let mut world = parent.cloned().map_or_else(|| town(&mut dice, max_lift, rules), Ok)?;
    for _ in 0..dice.within(u32::from(parent.is_some()), 6) {
        disturb(&mut world, &mut dice, max_lift);
    }
    Ok(world)
}

fn town(dice: &mut Dice, max_lift: u32, rules: &Rules) -> Result<World, Problem> {
    let (rows, cols) = (dice.within(3, 12) as i32, dice.within(3, 12) as i32);
    let (survivors, max_lift) = (Some(dice.within(1, 16)), dice.within(1, max_lift));
    let seed = dice.within(1, u32::MAX).into();
    let mut recipe = Recipe { rows, cols, seed, survivors, max_lift, ..Recipe::default() };
    // A rule family's layout, such as a dungeon's rooms, may need more room than was drawn.
    loop {
        let least = recipe.rows.min(recipe.cols) + 1;
        match generate_for(&recipe, rules) {
            Ok(mut world) => {
                (world.seed, world.description) = (Some(seed), String::new());
                return Ok(world);
            }
            Err(cause) if least > LONGEST_SIDE => {
                return Err(Problem::new("the hunt's worlds", cause));
            }
            Err(_) => (recipe.rows, recipe.cols) = (rows.max(least), cols.max(least)),
        }
    }
}

fn disturb(world: &mut World, dice: &mut Dice, max_lift: u32) {
    let mut side = |length: i32| dice.within(0, length as u32 - 1) as i32;
    let at = Location::new(side(world.rows()), side(world.cols()));
    let is_start = world.starts.iter().any(|start| start.at == at);
    let is_free = !is_start && world[at].stack.is_empty() && world.features.at(at).is_empty();
    let survivor =
        |energy| Layer::Survivor { energy: Energy(energy), damage: 0, mass: 0, mental: 0 };
    let layer = match dice.within(0, 9) {
        0 if is_free => return world[at].kind = GridKind::Fire,
        1 if is_free => return world[at].kind = GridKind::Killer,
        2 => return world[at].move_cost = Energy(dice.within(10, 600)),
        3 => return world.energy = Some(Energy(dice.within(15, 200))),
        4 if world.is_open(at) => return world.starts = vec![Start::open(at)],
        5 => survivor(0),
        6 => survivor(dice.within(5, 300)),
        7 => Layer::Group { count: dice.within(2, 6), energy: Energy(dice.within(50, 900)) },
        _ => {
            Layer::Rubble { agents: dice.within(1, max_lift), energy: Energy(dice.within(0, 200)) }
        }
    };
    if world.is_open(at) && world[at].stack.len() < 8 {
        world[at].stack.push(Stacked { layer, serial: 0 });
    }
}
