//! The nouns that commands, percepts and worlds share.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

macro_rules! number {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
        pub struct $name(pub u32);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

macro_rules! counted_from_one {
    ($name:ident) => {
        impl $name {
            pub fn from_index(index: usize) -> Self {
                Self(index as u32 + 1)
            }

            /// Id 0 gives an index that no list has.
            pub fn index(self) -> usize {
                (self.0 as usize).wrapping_sub(1)
            }
        }
    };
}

number! {
    /// Counts from 1 across all teams.
    AgentId
}
number! {
    /// Counts from 1 in order of arrival.
    TeamId
}
number! {
    /// Arithmetic on energy saturates, so it never goes below 0.
    Energy
}
counted_from_one!(AgentId);
counted_from_one!(TeamId);

impl Energy {
    pub const ZERO: Self = Self(0);
}

impl Add for Energy {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Energy {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl AddAssign for Energy {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Energy {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// (0,0) is the north-west corner. Signed, because agents may name places off the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Location {
    pub row: i32,
    pub col: i32,
}

impl Location {
    pub const fn new(row: i32, col: i32) -> Self {
        Self { row, col }
    }

    pub fn step(self, direction: Direction) -> Self {
        let (down, right) = direction.offset();
        Self::new(self.row.saturating_add(down), self.col.saturating_add(right))
    }

    /// The number of moves between two places, diagonal ones included.
    pub fn distance(self, other: Self) -> u32 {
        self.row.abs_diff(other.row).max(self.col.abs_diff(other.col))
    }

    /// The move to `next`, if that is a neighbour.
    pub fn towards(self, next: Self) -> Option<Direction> {
        Direction::AROUND.into_iter().find(|&direction| self.step(direction) == next)
    }

    /// Row by row.
    pub fn rectangle(
        rows: impl Iterator<Item = i32>,
        cols: impl Iterator<Item = i32> + Clone,
    ) -> impl Iterator<Item = Self> {
        rows.flat_map(move |row| cols.clone().map(move |col| Self::new(row, col)))
    }

    /// The places within `reach` moves, on the map or off it, row by row.
    pub fn square(self, reach: u32) -> impl Iterator<Item = Self> {
        let span = |middle: i32| {
            middle.saturating_sub_unsigned(reach)..=middle.saturating_add_unsigned(reach)
        };
        Self::rectangle(span(self.row), span(self.col))
    }
}

impl From<(i32, i32)> for Location {
    fn from((row, col): (i32, i32)) -> Self {
        Self { row, col }
    }
}

impl From<Location> for (i32, i32) {
    fn from(at: Location) -> Self {
        (at.row, at.col)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[derive(strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", const_into_str)]
pub enum Direction {
    NorthWest,
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    StayPut,
}

impl Direction {
    /// The eight neighbours, in the order in which results list them.
    pub const AROUND: [Self; 8] = [
        Self::NorthWest,
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
    ];

    /// Rows down and columns to the right.
    pub const fn offset(self) -> (i32, i32) {
        match self {
            Self::NorthWest => (-1, -1),
            Self::North => (-1, 0),
            Self::NorthEast => (-1, 1),
            Self::East => (0, 1),
            Self::SouthEast => (1, 1),
            Self::South => (1, 0),
            Self::SouthWest => (1, -1),
            Self::West => (0, -1),
            Self::StayPut => (0, 0),
        }
    }

    pub const fn word(self) -> &'static str {
        self.into_str()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[derive(strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", const_into_str)]
pub enum GridKind {
    #[default]
    Normal,
    Charging,
    Fire,
    Killer,
}

impl GridKind {
    pub const ALL: [Self; 4] = [Self::Normal, Self::Charging, Self::Fire, Self::Killer];

    pub const fn is_deadly(self) -> bool {
        matches!(self, Self::Fire | Self::Killer)
    }

    /// For people.
    pub fn name(self) -> String {
        self.word().to_lowercase()
    }

    pub const fn word(self) -> &'static str {
        self.into_str()
    }
}

/// One layer of a grid's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Layer {
    /// Goes when `agents` dig at once, each paying `energy`.
    Rubble {
        agents: u32,
        energy: Energy,
    },
    Survivor {
        energy: Energy,
        damage: u32,
        mass: u32,
        mental: u32,
    },
    /// `energy` is the total for all `count` members.
    Group {
        count: u32,
        energy: Energy,
    },
}

impl Layer {
    /// People in this layer, living or not.
    pub const fn people(self) -> u32 {
        match self {
            Self::Rubble { .. } => 0,
            Self::Survivor { .. } => 1,
            Self::Group { count, .. } => count,
        }
    }

    /// The agents that must dig at once. 0 for people.
    pub const fn lift(self) -> u32 {
        if let Self::Rubble { agents, .. } = self { agents } else { 0 }
    }

    /// The life energy in this layer.
    pub const fn life(self) -> Energy {
        match self {
            Self::Rubble { .. } => Energy::ZERO,
            Self::Survivor { energy, .. } | Self::Group { energy, .. } => energy,
        }
    }

    /// The life energy that is left once each of its people has lost `each`.
    pub fn life_after(self, each: Energy) -> Energy {
        self.life() - Energy(each.0.saturating_mul(self.people()))
    }

    pub const fn is_alive(self) -> bool {
        self.life().0 > 0
    }
}
