//! What fire needs on a map, and what it leaves there.

use ares_protocol::{Fact, Form, Key};

use crate::families::{Feature, Paint, Shown, WALL};

pub const WOOD: &str = "wood";
pub const PLASTIC: &str = "plastic";
pub const HYDRANT: &str = "hydrant";
pub const SMOKE: &str = "smoke";
pub const BLAZE: &str = "blaze";
pub const DOUSED: &str = "doused";
pub const ASHES: &str = "ashes";

pub const FEATURES: [Feature; 8] = [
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

pub fn is_fuel(feature: &Fact) -> bool {
    feature.name == WOOD || feature.name == PLASTIC
}
