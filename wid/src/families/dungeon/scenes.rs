//! The parts into which walls and doors divide a world. They stay as they are when a door opens.

use ares_protocol::Location;

use super::reach::around;
use crate::world::World;

pub struct Scenes {
    /// Beside each cell of the world: its place in `all`, or `None` for a wall.
    numbers: Vec<Option<u32>>,
    all: Vec<Scene>,
}

struct Scene {
    first: Location,
    grids: usize,
    is_doorway: bool,
}

impl Scenes {
    pub fn of(world: &World) -> Self {
        Self::within(world, |at| world.features.get(at, "wall").is_none())
    }

    pub fn within(world: &World, is_ground: impl Fn(Location) -> bool) -> Self {
        let is_door = |at| is_ground(at).then(|| world.features.get(at, "door").is_some());
        let doors: Vec<_> = world.grids().map(|(at, _)| is_door(at)).collect();
        let (mut numbers, mut all) = (vec![None; doors.len()], Vec::new());
        for (offset, (first, _)) in world.grids().enumerate() {
            let (Some(is_doorway), None) = (doors[offset], numbers[offset]) else { continue };
            let (number, mut frontier, mut grids) = (Some(all.len() as u32), vec![first], 0);
            numbers[offset] = number;
            while let Some(from) = frontier.pop() {
                grids += 1;
                for at in around(world, from) {
                    let next = world.offset(at);
                    if doors[next] == Some(is_doorway) && numbers[next].is_none() {
                        numbers[next] = number;
                        frontier.push(at);
                    }
                }
            }
            all.push(Scene { first, grids, is_doorway });
        }
        Self { numbers, all }
    }

    pub fn number(&self, world: &World, at: Location) -> Option<u32> {
        self.numbers[world.offset(at)]
    }

    /// Whoever stands in a doorway is in the scenes on both sides, so it is no safe place.
    pub fn holding(&self, world: &World, at: Location) -> impl Iterator<Item = u32> {
        let own = self.number(world, at);
        let is_doorway = own.is_some_and(|number| self.all[number as usize].is_doorway);
        let sides = around(world, at).filter(move |_| is_doorway);
        own.into_iter().chain(sides.filter_map(|side| self.number(world, side)))
    }

    /// A cell of the largest scene.
    pub fn widest(&self) -> Option<Location> {
        let scenes = self.all.iter().filter(|scene| !scene.is_doorway);
        scenes.max_by_key(|scene| scene.grids).map(|scene| scene.first)
    }
}
