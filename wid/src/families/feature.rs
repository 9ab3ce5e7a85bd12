//! A kind of thing that a family puts on a cell: what it holds, whom it stops and how it looks.

use std::sync::LazyLock;

use ares_protocol::{Fact, Form};

use crate::rules::FAMILIES;

#[derive(Debug, PartialEq, Eq)]
pub struct Feature {
    pub form: Form,
    /// One line for a legend.
    pub about: &'static str,
    /// Draws it in a world file. Not a lower-case letter, and no other feature's or cell's.
    pub symbol: char,
    /// Shows it in the viewers. One column wide.
    pub glyph: char,
    pub paint: Paint,
    /// Of several on a cell, a map shows the highest.
    pub height: u8,
    /// Whether it keeps agents off its cell.
    pub blocks: bool,
    pub shown: Shown,
    /// Whether a person may drop one into a live game.
    pub droppable: bool,
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Paint {
    /// The colour of the whole cell.
    Ground([u8; 3]),
    /// The colour of the glyph, on whatever ground lies beneath.
    Ink([u8; 3]),
}

/// When agents hear of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// In the briefing alone, since it never changes.
    Fixed,
    /// In the briefing, and again in each turn that has it in sight.
    Briefed,
    /// Only in sight.
    Sighted,
}

/// Any family may list it.
pub const WALL: Feature = Feature {
    form: Form::placed("wall"),
    about: "Nobody can enter it, and no heat passes it.",
    symbol: '#',
    glyph: ' ',
    paint: Paint::Ground([110, 114, 125]),
    height: 200,
    blocks: true,
    shown: Shown::Fixed,
    droppable: false,
};

static ALL: LazyLock<Vec<&Feature>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for feature in FAMILIES.iter().flat_map(|family| family.features) {
        if !all.contains(&feature) {
            all.push(feature);
        }
    }
    all
});

impl Feature {
    /// Of every family, on or off.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        ALL.iter().copied()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|feature| feature.form.name == name)
    }

    /// Whether a map fills its cell in, as it does a wall's.
    pub fn is_solid(&self) -> bool {
        self.blocks && self.glyph == ' '
    }
}

impl Shown {
    pub fn of(feature: &Fact) -> Self {
        Feature::named(&feature.name).map_or(Self::Sighted, |kind| kind.shown)
    }

    pub fn is_briefed(self) -> bool {
        self != Self::Sighted
    }
}
