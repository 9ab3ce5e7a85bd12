//! The walls that break up the blocks of a generated world.

use ares_protocol::{Direction, Fact, Location};

use super::add_features::{fuel_grids, remove_fuel};
use super::features::is_fuel;
use crate::families::WALL;
use crate::generator::pick_at_random;
use crate::luck::Luck;
use crate::world::World;

const FUEL_PER_FIREWALL: usize = 60;
const LONGEST_FIREWALL: usize = 5;

/// Each runs across a block, as far as it can without covering anybody or cutting off a way.
pub(super) fn raise(world: &mut World, luck: Luck) {
    let fuel = fuel_grids(world);
    let mut wanted = fuel.len() / FUEL_PER_FIREWALL;
    for from in pick_at_random(fuel.iter().copied(), fuel.len(), luck) {
        if wanted == 0 {
            return;
        }
        let (ahead, behind) = match luck.at(from).with(0).within(0..=1) {
            0 => (Direction::East, Direction::West),
            _ => (Direction::South, Direction::North),
        };
        let holds_fuel = |at: &Location| world.features.at(*at).iter().any(is_fuel);
        let line = std::iter::successors(Some(from), |at| Some(at.step(ahead)));
        let line: Vec<_> = line.take_while(holds_fuel).take(LONGEST_FIREWALL).collect();
        let is_empty = line.iter().all(|&at| world[at].people() == 0);
        if line.len() < 3 || holds_fuel(&from.step(behind)) || !is_empty {
            continue;
        }
        for at in line {
            if !can_be_walked_round(world, at) {
                break;
            }
            remove_fuel(world, at);
            world.features.put(Fact::placed(WALL.form.name, at));
        }
        wanted -= 1;
    }
}

/// Whether the open cells around it are connected, so that a wall there cuts no path.
fn can_be_walked_round(world: &World, at: Location) -> bool {
    let around = Direction::AROUND.map(|direction| at.step(direction));
    let may_open = |&it: &Location| world.features.obstacle(it).is_some_and(is_no_wall);
    let mut apart: Vec<_> = around.into_iter().filter(|&it| world.is_open(it)).collect();
    let mut joined = Vec::from_iter(apart.pop());
    while let Some(from) = joined.pop() {
        joined.extend(apart.extract_if(.., |it| it.distance(from) == 1));
    }
    apart.is_empty() && !around.iter().any(may_open)
}

fn is_no_wall(obstacle: &Fact) -> bool {
    obstacle.name != WALL.form.name
}
