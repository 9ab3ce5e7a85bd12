//! The map's error grows with its largest figure, so one huge figure drowns all the others.

use super::drawing::{Draws, people, rubble};
use crate::world::{Start, World};

pub(super) fn draw(draws: &mut Draws) -> World {
    let (rows, cols) = (draws.length(9..=12), draws.length(9..=12));
    let mut world = World::rough((rows, cols), 1..=2, draws);
    let groups = draws.figure(5..=7);
    let places = draws.among(world.places(), 2 + groups);
    world.starts.push(Start::open(places[0]));
    world.pile(places[1], &[rubble(1, 5), people(1, draws.figure(200_000..=400_000))]);
    for &at in &places[2..] {
        let buried = people(draws.figure(2..=4), draws.figure(110..=150));
        world.pile(at, &[rubble(1, draws.figure(3..=8)), buried]);
    }
    // Time for one agent to see every cell, and far too little to stand on each.
    world.rounds = Some((rows * cols / 2) as u32 + 3 * groups);
    world.description = "Tests searching. One survivor has so much life energy that the map's \
        distortion hides every group, and shows people on empty grids."
        .into();
    world
}
