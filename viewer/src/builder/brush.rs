//! What a click, or the space bar, puts on a cell.

use ares_protocol::{Energy, Fact, GridKind, Location};
use ares_wid::families::{Feature, Shown};
use ares_wid::world::{Grid, Start};

use super::draft::{Change, Draft};

pub enum Brush {
    Kind(GridKind),
    Cost(Energy),
    Start,
    /// A whole cell with its stack and features.
    Copy(Grid, Vec<Fact>),
    Feature(Fact),
    /// Takes a cell's features away.
    Eraser,
}

/// One unbroken line of paint, which is one step to undo.
#[derive(Clone, Copy)]
pub struct Stroke {
    last: Location,
    /// A stroke that begins on a start place takes start places away.
    lifts_starts: bool,
}

impl Brush {
    pub fn name(&self) -> String {
        match self {
            Self::Kind(kind) => kind.name(),
            Self::Cost(cost) => format!("move cost {cost}"),
            Self::Start => "start place".to_owned(),
            Self::Copy(..) => "copied cell".to_owned(),
            Self::Feature(fact) => fact.to_string(),
            Self::Eraser => "feature eraser".to_owned(),
        }
    }
}

/// Whether two features cannot share a cell: a door replaces a wall, but a key may lie on a trap.
fn clash(one: &Fact, other: &Fact) -> bool {
    let kinds = || [one, other].into_iter().filter_map(|fact| Feature::named(&fact.name));
    one.name == other.name
        || kinds().any(|kind| kind.blocks)
        || kinds().all(|kind| kind.shown == Shown::Fixed)
}

impl Stroke {
    pub fn begin(draft: &mut Draft, at: Location) -> Self {
        draft.end_step();
        Self { last: at, lifts_starts: draft.world().starts.iter().any(|start| start.at == at) }
    }

    /// Paints every cell on the way, since a quick mouse skips some.
    pub fn reach(&mut self, to: Location, brush: &Brush, draft: &mut Draft) -> Result<(), String> {
        let from = std::mem::replace(&mut self.last, to);
        let steps = from.distance(to).max(1) as i32;
        (1..=steps).try_for_each(|step| {
            let between = |from: i32, to: i32| {
                (2 * (from * steps + (to - from) * step) + steps) / (2 * steps)
            };
            let at = Location::new(between(from.row, to.row), between(from.col, to.col));
            self.paint(at, brush, draft)
        })
    }

    fn paint(&self, at: Location, brush: &Brush, draft: &mut Draft) -> Result<(), String> {
        match brush {
            Brush::Kind(kind) => draft.change_cell(at, |cell| cell.kind = *kind),
            Brush::Cost(cost) => draft.change_cell(at, |cell| cell.move_cost = *cost),
            Brush::Copy(cell, features) => {
                draft.change(Change::Cell(at, cell.clone()))?;
                draft.change_features(at, |facts| facts.clone_from(features))
            }
            Brush::Feature(new) => draft.change_features(at, |facts| {
                facts.retain(|old| !clash(old, new));
                facts.push(new.clone());
            }),
            Brush::Eraser => draft.change_features(at, Vec::clear),
            Brush::Start => {
                let mut starts = draft.world().starts.clone();
                if self.lifts_starts {
                    starts.retain(|start| start.at != at);
                } else if starts.iter().all(|start| start.at != at) {
                    starts.push(Start::open(at));
                }
                draft.change(Change::Starts(starts))
            }
        }
    }
}
