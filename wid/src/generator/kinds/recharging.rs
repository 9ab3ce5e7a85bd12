//! Nobody can be reached on the energy that the agents start with.

use ares_protocol::{Energy, GridKind, Location};

use super::drawing::{Draws, people, rubble};
use crate::world::{Start, World};

/// Crossing this many cells takes more than the initial energy, even without upkeep.
const WASTE: i32 = 8;

pub(super) fn draw(draws: &mut Draws) -> World {
    let (rows, cols) = (draws.length(6..=10), WASTE + draws.length(4..=7));
    let mut world = World::rough((rows, cols), 4..=6, draws);
    world.energy = Some(Energy(draws.figure(24..=31)));
    let start = Location::new(draws.length(0..=rows - 1), 0);
    world.starts.push(Start::open(start));

    // For rules under which only these recharge.
    world[Location::new(start.row, 1)].kind = GridKind::Charging;
    for col in [WASTE / 2, WASTE - 1] {
        world[Location::new(draws.length(0..=rows - 1), col)].kind = GridKind::Charging;
    }
    let sites = draws.figure(4..=6);
    for at in draws.among(world.places().into_iter().filter(|at| at.col >= WASTE), sites) {
        let buried = people(draws.figure(2..=4), draws.figure(220..=300));
        world.pile(at, &[rubble(1, draws.figure(35..=60)), buried]);
    }
    world.description = "Tests recharging in time. The agents start with too little energy to \
        reach anybody, or to dig anybody out."
        .into();
    world
}
