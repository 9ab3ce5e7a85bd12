//! Places on the map, and the moves between them.

use crate::json::Json;

/// Where a move goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Clockwise from the north-west, and then `StayPut`.
    pub const ALL: [Direction; 9] = {
        use Direction::*;
        [NorthWest, North, NorthEast, East, SouthEast, South, SouthWest, West, StayPut]
    };

    /// Rows down, and columns to the right.
    fn offset(self) -> (i32, i32) {
        [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (0, 0)]
            [self as usize]
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Direction::NorthWest => "north_west",
            Direction::North => "north",
            Direction::NorthEast => "north_east",
            Direction::East => "east",
            Direction::SouthEast => "south_east",
            Direction::South => "south",
            Direction::SouthWest => "south_west",
            Direction::West => "west",
            Direction::StayPut => "stay_put",
        }
    }
}

/// A place. (0, 0) is the north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub row: i32,
    pub col: i32,
}

impl Location {
    /// The place one move away, which may be off the map.
    pub fn step(self, direction: Direction) -> Location {
        let (down, right) = direction.offset();
        Location { row: self.row + down, col: self.col + right }
    }

    /// The move that heads for `other`, whatever lies between.
    pub fn towards(self, other: Location) -> Direction {
        let offset = (other.row.cmp(&self.row) as i32, other.col.cmp(&self.col) as i32);
        Direction::ALL.into_iter().find(|way| way.offset() == offset).unwrap_or(Direction::StayPut)
    }

    /// The moves to `other` if nothing is in the way. Ranges and sight are measured so.
    pub fn distance(self, other: Location) -> i32 {
        (other.row - self.row).abs().max((other.col - self.col).abs())
    }

    pub(crate) fn read(told: &Json) -> Option<Location> {
        let [row, col, ..] = told.items() else { return None };
        Some(Location { row: row.number(), col: col.number() })
    }
}
