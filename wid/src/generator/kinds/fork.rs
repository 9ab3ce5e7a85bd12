//! The layout of three kinds of world: a near site one way from the start, and a far site the other.
//!
//! Both lie under rubble that takes the whole team, so splitting up is no way round the choice.
//! The far people lie on several floors, which lets an observer count them by their life signals.

use ares_protocol::{Layer, Location};

use super::drawing::{Draws, WHOLE_TEAM, people, rubble};
use crate::world::{Start, World};

pub(super) struct Fork {
    world: World,
    near: Location,
    far: Location,
    lid: Layer,
    pub floors: u32,
    /// The people on each floor.
    pub party: u32,
    /// Rounds that are enough to clear the far site, and too few to save anybody there after
    /// the near one.
    pub deadline: u32,
}

impl Fork {
    pub fn new(draws: &mut Draws) -> Self {
        let to_near = draws.length(4..=6);
        let to_far = 2 * to_near + draws.length(1..=4);
        let (rows, margin) = (draws.length(5..=9), draws.length(0..=2));
        let cols = margin + to_near + to_far + draws.length(1..=3);
        let mut world = World::rough((rows, cols), 2..=3, draws);
        let start = Location::new(rows / 2, margin + to_near);
        let near = Location::new(draws.length(0..=rows - 1), margin);
        let far = Location::new(draws.length(0..=rows - 1), start.col + to_far);
        world.pave(start, near);
        world.pave(start, far);
        world.starts.push(Start::open(start));

        let (floors, party) = (draws.figure(3..=4), draws.figure(2..=4));
        let to_look_and_talk = start.distance(near) + 2;
        let deadline = to_look_and_talk + start.distance(far) + 1 + floors;
        let lid = rubble(WHOLE_TEAM, draws.figure(8..=20));
        Self { world, near, far, lid, floors, party, deadline }
    }

    /// `far_life` is that of each person at the far site.
    pub fn peopled(mut self, near: Layer, far_life: u32) -> World {
        let mut far = vec![self.lid];
        far.extend((0..self.floors).map(|_| people(self.party, far_life)));
        self.world.pile(self.near, &[self.lid, near]);
        self.world.pile(self.far, &far);
        self.world
    }
}
