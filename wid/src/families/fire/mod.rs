//! Spreading fire, after Bertinshaw, Teutenberg and Skinner. `docs/fire.md` has the rules.

mod advice;
mod blaze;
mod furnish;
pub mod physics;
mod plots;
mod rays;
mod simulator;

use ares_protocol::{Energy, Fact, Form, Key};

pub use blaze::Contents;

use super::{Family, Feature, Paint, Shown, WALL};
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
        /// Life energy lost each round by each person on a burning grid.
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

const WOOD: &str = "wood";
const PLASTIC: &str = "plastic";
const HYDRANT: &str = "hydrant";
const SMOKE: &str = "smoke";
const BLAZE: &str = "blaze";
const DOUSED: &str = "doused";
const ASHES: &str = "ashes";
const TANK: &str = "tank";

pub static FAMILY: Family = Family {
    name: "fire",
    is_on: |rules| rules.fire.spread != Spread::None,
    start: simulator::start,
    features: &FEATURES,
    commands: &[Form::placed("extinguish"), Form::bare("refill")],
    handout: include_str!("handout.md"),
    preset: "firestorm",
    world: "old-town",
    team: "firefighters",
    advice: advice::advice,
    side: 24,
    furnish: furnish::furnish,
    ..Family::PLAIN
};

const FEATURES: [Feature; 8] = [
    WALL,
    Feature {
        form: Form::placed(WOOD),
        about: "A building that can burn.",
        symbol: 'W',
        glyph: ' ',
        paint: Paint::Ground([134, 104, 72]),
        height: 10,
        blocks: false,
        shown: Shown::Fixed,
        droppable: false,
    },
    Feature {
        form: Form::placed(PLASTIC),
        about: "A building that catches fire sooner than wood.",
        symbol: 'P',
        glyph: ' ',
        paint: Paint::Ground([134, 100, 140]),
        height: 11,
        blocks: false,
        shown: Shown::Fixed,
        droppable: false,
    },
    Feature {
        form: Form::placed(HYDRANT),
        about: "An agent on it or next to it can refill its tank.",
        symbol: 'Y',
        glyph: 'Y',
        paint: Paint::Ink([70, 160, 255]),
        height: 40,
        blocks: false,
        shown: Shown::Fixed,
        droppable: false,
    },
    Feature {
        form: Form::placed(SMOKE),
        about: "It will burn in the next round.",
        symbol: '~',
        glyph: '~',
        paint: Paint::Ground([190, 170, 130]),
        height: 150,
        blocks: false,
        shown: Shown::Sighted,
        droppable: false,
    },
    Feature {
        form: Form::placed(BLAZE).with(&[Key::number("heat")]),
        about: "It burns, with a heat from 1 to 3.",
        symbol: '*',
        glyph: '^',
        paint: Paint::Ground([226, 88, 34]),
        height: 160,
        blocks: false,
        shown: Shown::Sighted,
        droppable: false,
    },
    Feature {
        form: Form::placed(DOUSED),
        about: "Water put it out, and it will not burn again.",
        symbol: '=',
        glyph: ' ',
        paint: Paint::Ground([66, 104, 138]),
        height: 20,
        blocks: false,
        shown: Shown::Sighted,
        droppable: false,
    },
    Feature {
        form: Form::placed(ASHES),
        about: "It has burnt out, and is safe again.",
        symbol: '_',
        glyph: ' ',
        paint: Paint::Ground([58, 56, 56]),
        height: 21,
        blocks: false,
        shown: Shown::Sighted,
        droppable: false,
    },
];

fn is_fuel(feature: &Fact) -> bool {
    feature.name == WOOD || feature.name == PLASTIC
}
