//! The best ways across a world, for one who knows all of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ares_protocol::{Direction, Location};

use super::{Grid, World};

/// Dijkstra's search over the safe cells. `enter` adds a cell to the cost so far, which starts at
/// the default. Gives each cell's lowest cost by its offset, and `None` where no way leads.
pub(crate) fn costs_from<Cost: Copy + Default + Ord>(
    world: &World,
    start: Location,
    enter: impl Fn(Cost, &Grid) -> Cost,
) -> Vec<Option<Cost>> {
    let mut costs = vec![None; (world.rows() * world.cols()) as usize];
    costs[world.offset(start)] = Some(Cost::default());
    let mut queue = BinaryHeap::from([Reverse((Cost::default(), start))]);
    while let Some(Reverse((so_far, from))) = queue.pop() {
        for at in Direction::AROUND.map(|direction| from.step(direction)) {
            // A cell costs the same from every side, so the first way to reach it is the best.
            if world.is_open(at) && costs[world.offset(at)].is_none() {
                let cost = enter(so_far, &world[at]);
                costs[world.offset(at)] = Some(cost);
                queue.push(Reverse((cost, at)));
            }
        }
    }
    costs
}
