//! Where agents can get to, taking each key that they come across.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{Direction, Location};

use super::features::lock_of;
use super::scenes::Scenes;
use crate::world::World;

/// Hunters and other families' obstacles stop nobody for good, so they do not count.
pub fn reachable(world: &World) -> Vec<Location> {
    let mut seen = vec![false; (world.rows() * world.cols()) as usize];
    let (mut reached, mut frontier) = (Vec::new(), origins(world));
    let mut keys = BTreeSet::new();
    let mut locked = BTreeMap::<u32, Vec<Location>>::new();
    frontier.retain(|&at| !std::mem::replace(&mut seen[world.offset(at)], true));
    while let Some(from) = frontier.pop() {
        reached.push(from);
        if let Some(lock) = world.features.get(from, "key").map(lock_of) {
            keys.insert(lock);
            frontier.extend(locked.remove(&lock).into_iter().flatten());
        }
        for at in around(world, from) {
            if std::mem::replace(&mut seen[world.offset(at)], true) || !is_ground(world, at) {
                continue;
            }
            match world.features.get(at, "door").map(lock_of) {
                Some(lock) if !keys.contains(&lock) => locked.entry(lock).or_default().push(at),
                _ => frontier.push(at),
            }
        }
    }
    reached.sort_unstable();
    reached
}

/// The neighbours that are on the map.
pub fn around(world: &World, at: Location) -> impl Iterator<Item = Location> {
    Direction::AROUND.into_iter().map(move |way| at.step(way)).filter(|&at| world.contains(at))
}

fn is_ground(world: &World, at: Location) -> bool {
    !world[at].kind.is_deadly() && world.features.get(at, "wall").is_none()
}

/// Without start places agents start anywhere, and most of them on the widest stretch of ground.
fn origins(world: &World) -> Vec<Location> {
    if !world.starts.is_empty() {
        return world.starts.iter().map(|start| start.at).collect();
    }
    Vec::from_iter(Scenes::within(world, |at| is_ground(world, at)).widest())
}
