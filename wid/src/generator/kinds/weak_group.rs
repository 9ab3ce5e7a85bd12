//! The case in which the paper's super-agent was beaten.

use super::drawing::{Draws, people};
use super::fork::Fork;
use crate::world::World;

pub(super) fn draw(draws: &mut Draws) -> World {
    let fork = Fork::new(draws);
    let weak_life = fork.deadline;
    let strong = people(1, weak_life * fork.party * fork.floors);
    let mut world = fork.peopled(strong, weak_life);
    world.rounds = Some(3 * weak_life);
    world.description = "Tests saving the weak first. One strong survivor is near. Further off \
        lies a group with the same life energy in all, who die if they are kept waiting."
        .into();
    world
}
