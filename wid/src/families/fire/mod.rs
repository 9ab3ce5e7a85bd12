//! Spreading fire, after Bertinshaw, Teutenberg and Skinner. `docs/fire.md` has the rules.

mod add_features;
mod advice;
mod burning_cell;
mod features;
mod firewalls;
mod fuel_map;
pub mod physics;
mod rays;
mod simulator;

use ares_protocol::{Energy, Form};

pub use burning_cell::Contents;

use super::{Family, People};
use crate::limits::FIGURE;

section! {
    fire: Section {
        /// How fire spreads: not at all, by chance to neighbours, or by radiant heat.
        spread: Spread = Spread::None;
        /// With random spread, the chance each round of catching fire from each burning neighbour.
        chance_percent: u32 = 5, 0..=100;
        /// How long a fire burns in one round.
        seconds: u32 = 60, 1..=3600;
        /// The mean fuel load of a building, in kg a square metre.
        fuel: u32 = 60, 1..=100_000;
        /// Life energy lost each round by each person on a burning cell.
        harm: Energy = Energy(10), 0..=FIGURE;
        /// How many moves away an agent can extinguish.
        range: u32 = 3, 0..=64;
        /// The litres in a full tank.
        tank: u32 = 15000, 0..=FIGURE;
        /// The litres that extinguishing uses in one round.
        jet: u32 = 1500, 1..=FIGURE;
    }
}

choices! {
    Spread { None = "none", Random = "random", Physical = "physical" }
}

pub const EXTINGUISH: &str = "extinguish";
pub const REFILL: &str = "refill";

pub static FAMILY: Family = Family {
    name: "fire",
    is_on: |rules| rules.fire.spread != Spread::None,
    start: simulator::start,
    features: &features::FEATURES,
    commands: &[Form::placed(EXTINGUISH), Form::bare(REFILL)],
    handout: include_str!("handout.md"),
    preset: "firestorm",
    world: "old-town",
    team: "firefighters",
    varied: &["fire.range=3,1", "fire.jet=1500,300"],
    people: Some(People { died: "died in the fire or under rubble", ..People::CLASSIC }),
    advice: advice::advice,
    side: 24,
    add_features: add_features::add_features,
    ..Family::DEFAULT
};
