//! Locked doors, traps and hunters, after Oriol Pla Roma's "Agents in Anylogic - RPGame".

mod advice;
mod features;
mod floor_plan;
mod hunter;
mod hunters;
mod lay_out;
mod reach;
mod scatter;
mod scenes;
mod simulator;

use std::ops::RangeInclusive;

use super::{Family, Prize, WALL};
use crate::limits::FIGURE;
use features::{ATTACK, DOOR, GOAL, HUNTER, KEY, TRAP, WEAPON};

const MOST: u32 = 1_000_000;

section! {
    dungeon: Section {
        /// Whether there are doors, keys, traps, weapons, goals and hunters.
        on: bool = false;
        /// The scenes of a generated world.
        scenes: u32 = 7, 1..=1000;
        /// Goals scattered as a game starts, where the world has none of its own.
        goals: u32 = 10, 0..=MOST;
        /// Hunters scattered in the same way.
        hunters: u32 = 10, 0..=MOST;
        /// Traps scattered in the same way.
        traps: u32 = 16, 0..=MOST;
        /// Weapons scattered in the same way.
        weapons: u32 = 5, 0..=MOST;
        /// Points for each goal.
        goal_points: u32 = 1, 0..=MOST;
        /// Extra points for the team that takes the last goal.
        bonus: u32 = 5, 0..=MOST;
        /// The health that an agent's attack takes from a hunter, before any weapon.
        damage: u32 = 10, 1..=FIGURE;
        /// Each weapon raises its finder's damage by this share, rounded up.
        weapon_percent: u32 = 20, 0..=1000;
        /// The least health that a hunter is drawn with.
        hunter_health_min: u32 = 30, 1..=FIGURE;
        /// The most. If it is below the least, the least counts.
        hunter_health_max: u32 = 60, 1..=FIGURE;
        /// The least energy that a hunter's attack is drawn to take.
        hunter_damage_min: u32 = 10, 1..=FIGURE;
        /// The most. If it is below the least, the least counts.
        hunter_damage_max: u32 = 25, 1..=FIGURE;
        /// A hunter chases an agent that it can reach in this many moves.
        hunter_range: u32 = 8, 1..=64;
        /// The least energy that a trap is drawn to take.
        trap_damage_min: u32 = 10, 1..=FIGURE;
        /// The most. If it is below the least, the least counts.
        trap_damage_max: u32 = 40, 1..=FIGURE;
    }
}

pub static FAMILY: Family = Family {
    name: "dungeon",
    is_on: |rules| rules.dungeon.on,
    start: |game| Box::new(simulator::Dungeon::start(game)),
    features: &[WALL, DOOR, KEY, TRAP, WEAPON, GOAL, HUNTER],
    commands: &[ATTACK],
    handout: include_str!("handout.md"),
    preset: "dungeon",
    world: "catacombs",
    team: "adventurers",
    varied: &["dungeon.hunter_range=8,2", "dungeon.damage=10,3", "communication.cost=free,action"],
    suits_old_clients: false,
    points: simulator::most_points,
    prize: Some(Prize {
        noun: GOAL.form.name,
        taken: "collected",
        worth: |rules| {
            let Section { goal_points, bonus, .. } = rules.dungeon;
            format!("{goal_points} for each goal, {bonus} more for the last")
        },
    }),
    advice: advice::advice,
    gone: &[
        (KEY.form.name, "a key was taken"),
        (DOOR.form.name, "a door opened"),
        (WEAPON.form.name, "a weapon was taken"),
        (HUNTER.form.name, "a hunter was killed"),
    ],
    side: 25,
    lay_out: Some(lay_out::lay_out),
    ..Family::DEFAULT
};

/// Keys are set one at a time, so a pair of bounds may cross.
fn between(least: u32, most: u32) -> RangeInclusive<u32> {
    least..=most.max(least)
}
