//! What a click, or the space bar, puts on a cell.

use std::collections::BTreeSet;

use ares_protocol::{Energy, Fact, GridKind, Layer, Location};
use ares_wid::families::{Feature, Shown};
use ares_wid::world::{Grid, Stacked, Start};

use super::draft::{Change, Draft};
use super::shapes::{self, Symmetry};

pub enum Brush {
    Kind(GridKind),
    Cost(Energy),
    Start,
    /// A whole cell with its stack and features.
    Copy(Grid, Vec<Fact>),
    Feature(Fact),
    /// Takes a cell's features away.
    Eraser,
    /// Puts a layer on top of the stack.
    Layer(Layer),
    /// Takes the top layer away.
    LayerEraser,
}

/// One unbroken line of paint, which is one step to undo.
pub struct Stroke {
    last: Location,
    symmetry: Symmetry,
    /// A stroke paints no cell twice, or it would pile up layers where it crosses itself.
    covered: BTreeSet<Location>,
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
            Self::Layer(_) => "layer".to_owned(),
            Self::LayerEraser => "layer eraser".to_owned(),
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
        let lifts_starts = draft.world().starts.iter().any(|start| start.at == at);
        Self { last: at, symmetry: Symmetry::None, covered: BTreeSet::new(), lifts_starts }
    }

    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Paints every cell on the way, since a quick mouse skips some.
    pub fn reach(&mut self, to: Location, brush: &Brush, draft: &mut Draft) -> Result<(), String> {
        let from = std::mem::replace(&mut self.last, to);
        self.cover(shapes::line(from, to), brush, draft)
    }

    /// Paints these cells of the map, and their mirror images.
    pub fn cover(
        &mut self,
        cells: impl IntoIterator<Item = Location>,
        brush: &Brush,
        draft: &mut Draft,
    ) -> Result<(), String> {
        let symmetry = self.symmetry;
        let images = cells.into_iter().flat_map(|at| symmetry.images(at, draft.world()));
        let cells: Vec<_> = images.filter(|&at| self.covered.insert(at)).collect();
        let mut each = cells.iter().copied();
        match brush {
            Brush::Kind(kind) => {
                each.try_for_each(|at| draft.change_cell(at, |cell| cell.kind = *kind))
            }
            Brush::Cost(cost) => {
                each.try_for_each(|at| draft.change_cell(at, |cell| cell.move_cost = *cost))
            }
            Brush::Copy(cell, features) => each.try_for_each(|at| {
                draft.change(Change::Cell(at, cell.clone()))?;
                draft.change_features(at, |facts| facts.clone_from(features))
            }),
            Brush::Feature(new) => each.try_for_each(|at| {
                draft.change_features(at, |facts| {
                    facts.retain(|old| !clash(old, new));
                    facts.push(new.clone());
                })
            }),
            Brush::Eraser => each.try_for_each(|at| draft.change_features(at, Vec::clear)),
            Brush::Layer(layer) => each.zip(draft.unused_serials()).try_for_each(|(at, serial)| {
                draft.change_cell(at, |cell| cell.stack.push(Stacked { layer: *layer, serial }))
            }),
            Brush::LayerEraser => {
                each.try_for_each(|at| draft.change_cell(at, |cell| _ = cell.stack.pop()))
            }
            Brush::Start => {
                let mut starts = draft.world().starts.clone();
                if self.lifts_starts {
                    starts.retain(|start| !self.covered.contains(&start.at));
                } else {
                    let taken: BTreeSet<_> = starts.iter().map(|start| start.at).collect();
                    starts.extend(each.filter(|at| !taken.contains(at)).map(Start::open));
                }
                draft.change(Change::Starts(starts))
            }
        }
    }
}
