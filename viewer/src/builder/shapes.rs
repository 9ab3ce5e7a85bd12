//! The cells that a line, a box or a fill covers, and their mirror images.

use std::collections::BTreeSet;

use ares_protocol::Location;
use ares_wid::world::World;
use serde::Deserialize;

use super::brush::Brush;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symmetry {
    None,
    LeftRight,
    TopBottom,
    Both,
    HalfTurn,
}

impl Symmetry {
    /// The cell itself comes first. One on an axis is its own image.
    pub fn images(self, at: Location, world: &World) -> Vec<Location> {
        let turned = Location::new(world.rows() - 1 - at.row, world.cols() - 1 - at.col);
        let (beside, below) =
            (Location { col: turned.col, ..at }, Location { row: turned.row, ..at });
        match self {
            Self::None => vec![at],
            Self::LeftRight => vec![at, beside],
            Self::TopBottom => vec![at, below],
            Self::Both => vec![at, beside, below, turned],
            Self::HalfTurn => vec![at, turned],
        }
    }
}

/// Without `from`, unless it is also `to`.
pub fn line(from: Location, to: Location) -> impl Iterator<Item = Location> {
    let steps = from.distance(to).max(1) as i32;
    (1..=steps).map(move |step| {
        let between =
            |from: i32, to: i32| (2 * (from * steps + (to - from) * step) + steps) / (2 * steps);
        Location::new(between(from.row, to.row), between(from.col, to.col))
    })
}

pub fn rectangle(corner: Location, opposite: Location) -> impl Iterator<Item = Location> {
    let span = |one: i32, other: i32| one.min(other)..=one.max(other);
    span(corner.row, opposite.row)
        .flat_map(move |row| span(corner.col, opposite.col).map(move |col| Location::new(row, col)))
}

/// The cells that are joined to `from` by their sides, and have its kind and its kinds of features.
/// For a brush that paints a move cost, they also have its move cost.
pub fn area(world: &World, from: Location, brush: &Brush) -> BTreeSet<Location> {
    let features = |at| world.features.at(at).iter().map(|fact| &fact.name);
    let is_alike = |at: Location| {
        world.contains(at)
            && world[at].kind == world[from].kind
            && features(at).eq(features(from))
            && (!matches!(brush, Brush::Cost(_)) || world[at].move_cost == world[from].move_cost)
    };
    let (mut area, mut edge) = (BTreeSet::from([from]), vec![from]);
    while let Some(Location { row, col }) = edge.pop() {
        let sides = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
        let sides = sides.into_iter().map(|(row, col)| Location::new(row, col));
        edge.extend(sides.filter(|&at| is_alike(at) && area.insert(at)));
    }
    area
}
