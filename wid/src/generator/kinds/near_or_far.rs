//! The paper's test of decision making.

use super::drawing::{Draws, people};
use super::fork::Fork;
use crate::world::World;

pub(super) fn draw(draws: &mut Draws) -> World {
    let fork = Fork::new(draws);
    let (rounds, life) = (fork.deadline, draws.figure(80..=160));
    let near = people(fork.party, life);
    let mut world = fork.peopled(near, life);
    world.rounds = Some(rounds);
    world.description = "Tests decision making. A small group is near and a large one far, and \
        the round limit leaves time for only one."
        .into();
    world
}
