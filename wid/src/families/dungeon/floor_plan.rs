//! Divides a rectangle into rooms. Every wall is straight and ends on another, so that no
//! diagonal move slips past one.

use std::ops::Range;

use ares_protocol::Location;

use crate::generator::random_rank;
use crate::luck::Luck;

/// The least rows, and columns, of floor in a room.
pub const LEAST_SIDE: i32 = 3;

#[derive(Clone, Debug)]
pub struct Room {
    pub rows: Range<i32>,
    pub cols: Range<i32>,
}

impl Room {
    /// How many rooms it can be divided into.
    pub fn capacity(&self) -> usize {
        let fit = |side: &Range<i32>| (side.len() + 1) / (LEAST_SIDE as usize + 1);
        fit(&self.rows) * fit(&self.cols)
    }

    pub fn area(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    pub fn grids(&self) -> impl Iterator<Item = Location> + use<> {
        Location::rectangle(self.rows.clone(), self.cols.clone())
    }

    pub fn walls(&self) -> impl Iterator<Item = Location> {
        let widened = |side: &Range<i32>| side.start - 1..side.end + 1;
        let outline = Self { rows: widened(&self.rows), cols: widened(&self.cols) };
        outline.grids().filter(|at| !self.rows.contains(&at.row) || !self.cols.contains(&at.col))
    }

    /// The rows and the columns between `at` and the nearest wall.
    pub fn depth(&self, at: Location) -> (i32, i32) {
        let depth = |side: &Range<i32>, line: i32| (line - side.start).min(side.end - 1 - line);
        (depth(&self.rows, at.row), depth(&self.cols, at.col))
    }

    pub fn middle(&self) -> Location {
        let middle = |side: &Range<i32>| (side.start + side.end) / 2;
        Location::new(middle(&self.rows), middle(&self.cols))
    }

    /// Exactly `count` rooms, which must be from 1 to its capacity.
    pub fn divide(self, count: usize, luck: Luck) -> Vec<Self> {
        let percent = 35 + (random_rank(luck.with(0)) % 31) as usize;
        let cuts = self.cuts().filter_map(|(is_along, one, other)| {
            let least = count.saturating_sub(other.capacity()).max(1);
            let most = one.capacity().min(count - 1);
            let whole = one.area() + other.area();
            let share = (least <= most)
                .then(|| ((count * one.area() + whole / 2) / whole).clamp(least, most))?;
            // Across the longer side, and near the place that was drawn.
            let rank = (is_along, (100 * one.area()).abs_diff(percent * whole));
            Some((rank, share, one, other))
        });
        let Some((_, share, one, other)) = cuts.min_by_key(|(rank, ..)| *rank) else {
            return vec![self];
        };
        let mut rooms = one.divide(share, luck.with(1));
        rooms.extend(other.divide(count - share, luck.with(2)));
        rooms
    }

    /// Each way to build one wall, and whether it runs along the longer side.
    fn cuts(&self) -> impl Iterator<Item = (bool, Self, Self)> {
        let halves = |side: Range<i32>| {
            let walls = side.start + LEAST_SIDE..side.end - LEAST_SIDE;
            walls.map(move |wall| (side.start..wall, wall + 1..side.end))
        };
        let is_wide = self.cols.len() > self.rows.len();
        let with_rows = |rows| Self { rows, ..self.clone() };
        let with_cols = |cols| Self { cols, ..self.clone() };
        let flat =
            halves(self.rows.clone()).map(move |(a, b)| (is_wide, with_rows(a), with_rows(b)));
        let upright =
            halves(self.cols.clone()).map(move |(a, b)| (!is_wide, with_cols(a), with_cols(b)));
        flat.chain(upright)
    }

    /// The cells of the wall that it shares with `other`, clear of both rooms' corners.
    pub fn doorways(&self, other: &Self) -> Vec<Location> {
        let wall = |a: &Range<i32>, b: &Range<i32>| {
            (a.end + 1 == b.start || b.end + 1 == a.start).then(|| a.end.min(b.end))
        };
        let shared =
            |a: &Range<i32>, b: &Range<i32>| a.start.max(b.start) + 1..a.end.min(b.end) - 1;
        match (wall(&self.rows, &other.rows), wall(&self.cols, &other.cols)) {
            (Some(row), _) => {
                shared(&self.cols, &other.cols).map(|col| (row, col).into()).collect()
            }
            (_, Some(col)) => {
                shared(&self.rows, &other.rows).map(|row| (row, col).into()).collect()
            }
            _ => Vec::new(),
        }
    }
}
