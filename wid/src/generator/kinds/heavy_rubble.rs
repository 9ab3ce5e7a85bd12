//! Every rescue takes the whole team, and each agent starts beside a different one.

use ares_protocol::Location;

use super::drawing::{Draws, WHOLE_TEAM, people, rubble};
use crate::world::World;

/// The map is three blocks by three, and at most one site lies in each.
const BLOCKS: i32 = 3;

pub(super) fn draw(draws: &mut Draws) -> World {
    let (height, width) = (draws.length(4..=5), draws.length(4..=5));
    let mut world = World::rough((BLOCKS * height, BLOCKS * width), 1..=3, draws);
    let corner = |block| Location::new(block / BLOCKS * height, block % BLOCKS * width);
    let sites = draws.figure(6..=8);
    let mut starts = Vec::new();
    for corner in draws.among((0..BLOCKS * BLOCKS).map(corner), sites) {
        let row = corner.row + draws.length(1..=height - 2);
        let col = corner.col + draws.length(1..=width - 2);
        let buried = people(draws.figure(2..=5), draws.figure(120..=200));
        world.pile(Location::new(row, col), &[rubble(WHOLE_TEAM, draws.figure(8..=20)), buried]);
        starts.push(Location::new(row, col - 1));
    }
    world.start_apart(&starts[..WHOLE_TEAM as usize]);
    world.rounds = Some(12 * sites);
    world.description = "Tests gathering. All rubble takes five agents, and each agent starts \
        beside a different heap."
        .into();
    world
}
