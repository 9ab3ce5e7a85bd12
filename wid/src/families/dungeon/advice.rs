//! What would keep a team from finishing a dungeon.

use std::collections::BTreeSet;

use super::features::lock_of;
use super::reach::reachable;
use super::simulator::goals;
use crate::rules::Rules;
use crate::world::World;
use crate::world::advice::{Advice, first_of};

pub fn advice(world: &World, rules: &Rules) -> Vec<Advice> {
    let reached = reachable(world);
    let is_cut_off = |at| reached.binary_search(&at).is_err();
    let cut_off = |kind| {
        let lost = world.features.named(kind).filter(|&(at, _)| is_cut_off(at));
        first_of(lost.map(|(at, _)| (at, format!("no agent can reach the {kind} at {at}"))))
    };
    let keys: BTreeSet<_> = world.features.named("key").map(|(_, key)| lock_of(key)).collect();
    let locks = world.features.named("door").map(|(at, door)| (at, lock_of(door)));
    let keyless = locks
        .filter(|(_, lock)| !keys.contains(lock))
        .map(|(at, lock)| (at, format!("the door at {at} has lock {lock}, and no key has")));

    let (wanted, goals) = (rules.dungeon.goals as usize, goals(world, rules));
    let is_cramped = world.scatter && goals < wanted && !world.features.has("goal");
    let cramped = is_cramped.then(|| {
        (None, format!("dungeon.goals is {wanted}, and agents can reach room for only {goals}"))
    });
    [first_of(keyless), cut_off("key"), cut_off("goal"), cramped].into_iter().flatten().collect()
}
