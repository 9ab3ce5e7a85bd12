//! Each agent has work of its own that cannot wait for the team to meet.

use ares_protocol::Location;

use super::drawing::{Draws, WHOLE_TEAM, people, rubble};
use crate::world::World;

pub(super) fn draw(draws: &mut Draws) -> World {
    let centre = Location::new(draws.length(8..=10), draws.length(8..=10));
    let mut world = World::rough((2 * centre.row + 1, 2 * centre.col + 1), 1..=2, draws);
    let rim = world
        .places()
        .into_iter()
        .filter(|&at| at != centre && at.row % centre.row == 0 && at.col % centre.col == 0);
    let starts = draws.among(rim, WHOLE_TEAM);
    world.start_apart(&starts);
    for start in starts {
        let close = world.places().into_iter().filter(|at| at.distance(start) == 2);
        let at = draws.among(close, 1)[0];
        // They are dead before an agent could be back from the centre.
        let buried = people(draws.figure(4..=5), draws.figure(12..=13));
        world.pile(at, &[rubble(1, draws.figure(3..=8)), buried]);
    }
    let buried = people(3, draws.figure(100..=120));
    world.pile(centre, &[rubble(WHOLE_TEAM, draws.figure(8..=20)), buried]);
    world.rounds = Some(90);
    world.description = "Tests working apart before meeting. The agents start far from each \
        other, each near a dying group, and the rubble in the middle takes all five."
        .into();
    world
}
