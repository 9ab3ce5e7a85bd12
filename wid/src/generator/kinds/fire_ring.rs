//! The paper's test of navigation.

use ares_protocol::{Energy, GridKind, Location};

use super::drawing::{Draws, people, rubble};
use crate::world::{Start, World};

pub(super) fn draw(draws: &mut Draws) -> World {
    let (radius, approach) = (draws.length(3..=4), draws.length(2..=4));
    let centre = Location::new(radius + draws.length(1..=3), approach + radius);
    let size =
        (centre.row + radius + draws.length(2..=4), centre.col + radius + draws.length(2..=3));
    let mut world = World::rough(size, 1..=2, draws);
    let places = world.places();
    for &at in places.iter().filter(|at| at.distance(centre) == radius as u32) {
        world[at].kind = GridKind::Fire;
    }
    let [front, back] = [-radius, radius]
        .map(|east| Location::new(centre.row + draws.length(-1..=1), centre.col + east));
    (world[front].kind, world[back].kind) = (GridKind::Normal, GridKind::Normal);
    // Sleeping until the front gate is affordable takes longer than the game lasts.
    world[front].move_cost = Energy(draws.figure(650..=850));
    world.energy = Some(Energy(draws.figure(140..=180)));
    world.rounds = Some((approach + 4 * radius + 28) as u32);
    world.starts.push(Start::open(Location::new(front.row, 0)));

    let sites = draws.figure(2..=3);
    for at in draws.among(places.into_iter().filter(|at| at.distance(centre) <= 1), sites) {
        let buried = people(draws.figure(2..=5), draws.figure(80..=160));
        world.pile(at, &[rubble(1, draws.figure(3..=8)), buried]);
    }
    world.description = "Tests navigation. The only survivors lie in a ring of fire. The short \
        way in costs a great deal of energy, and the long way little."
        .into();
    world
}
