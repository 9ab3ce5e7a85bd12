//! What lies in a dungeon, and its one command.

use ares_protocol::{Fact, Form, Key};

use super::hunter::State;
use crate::families::{Feature, Paint, Shown};

pub const ATTACK: Form = Form::placed("attack");

pub const DOOR: Feature = Feature {
    form: Form::placed("door").with(&[Key::number("lock")]),
    about: "Nobody can enter it until the key of its lock is taken.",
    symbol: 'D',
    glyph: '+',
    paint: Paint::Ground([150, 95, 45]),
    height: 190,
    blocks: true,
    shown: Shown::Briefed,
    droppable: false,
};

pub const KEY: Feature = Feature {
    form: Form::placed("key").with(&[Key::number("lock")]),
    about: "Walking onto it opens every door of its lock.",
    symbol: 'K',
    glyph: '¬',
    paint: Paint::Ink([255, 170, 70]),
    height: 130,
    blocks: false,
    shown: Shown::Briefed,
    droppable: false,
};

pub const TRAP: Feature = Feature {
    form: Form::placed("trap").with(&[Key::number("damage")]),
    about: "It hurts each agent that steps onto it, and no hunter.",
    symbol: 'T',
    glyph: '^',
    paint: Paint::Ground([135, 45, 60]),
    height: 110,
    blocks: false,
    shown: Shown::Sighted,
    droppable: false,
};

pub const WEAPON: Feature = Feature {
    form: Form::placed("weapon"),
    about: "Walking onto it raises an agent's damage.",
    symbol: '/',
    glyph: '/',
    paint: Paint::Ink([150, 215, 255]),
    height: 120,
    blocks: false,
    shown: Shown::Sighted,
    droppable: false,
};

pub const GOAL: Feature = Feature {
    form: Form::placed("goal"),
    about: "Walking onto it scores.",
    symbol: 'G',
    glyph: '$',
    paint: Paint::Ink([255, 225, 60]),
    height: 140,
    blocks: false,
    shown: Shown::Briefed,
    droppable: false,
};

pub const HUNTER: Feature = Feature {
    form: Form::placed("hunter").with(&[
        Key::number("health"),
        Key::number("damage"),
        Key::word("state", &State::WORDS),
    ]),
    about: "It chases and attacks the agents in its scene.",
    symbol: 'H',
    glyph: 'H',
    paint: Paint::Ink([255, 90, 200]),
    height: 180,
    blocks: true,
    shown: Shown::Sighted,
    droppable: true,
};

/// Doors and keys that are only drawn all share the first lock.
pub fn lock_of(door_or_key: &Fact) -> u32 {
    door_or_key.number("lock").unwrap_or(1)
}
