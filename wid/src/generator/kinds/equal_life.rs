//! The paper's test of how a team uses the briefing.

use super::drawing::{Draws, people};
use super::fork::Fork;
use crate::world::World;

pub(super) fn draw(draws: &mut Draws) -> World {
    let fork = Fork::new(draws);
    let (rounds, far_life) = (fork.deadline, draws.figure(50..=90));
    let near = people(fork.party, far_life * fork.floors);
    let mut world = fork.peopled(near, far_life);
    world.rounds = Some(rounds);
    world.description = "Tests observing before choosing. A small group is near and a large one \
        far, with time for only one, and the map shows the same life energy for both."
        .into();
    world
}
