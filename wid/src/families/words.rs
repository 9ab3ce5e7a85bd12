//! The words in which reports and feedback speak of what a family's games are played for.

use crate::rules::Rules;

/// What a family calls the people in its worlds, and what becomes of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct People {
    /// Its plural ends in an "s".
    pub noun: &'static str,
    /// What wins points, as in "3 survivors were rescued".
    pub rescued: &'static str,
    /// As in "3 survivors died".
    pub died: &'static str,
}

impl People {
    pub const CLASSIC: Self = Self { noun: "survivor", rescued: "rescued", died: "died" };
}

/// A feature that wins points for the team that takes it off the map.
#[derive(Clone, Copy, Debug)]
pub struct Prize {
    /// The feature's name. Its plural ends in an "s".
    pub noun: &'static str,
    /// As in "3 goals were collected".
    pub taken: &'static str,
    /// As in "1 for each goal".
    pub worth: fn(&Rules) -> String,
}

impl Rules {
    /// The words of the last family that is on and has its own.
    pub fn people_in_words(&self) -> People {
        self.families().filter_map(|family| family.people).last().unwrap_or(People::CLASSIC)
    }

    pub fn prizes(&self) -> impl Iterator<Item = Prize> {
        self.families().filter_map(|family| family.prize)
    }
}
