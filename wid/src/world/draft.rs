//! A world being read. Every format builds through this, so all share one set of checks.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use ares_protocol::{Energy, GridKind, Layer, Location};

use super::{ParsedWorld, Serials, Stacked, Start, World};
use crate::{Problem, Source, limits};

/// A byte offset into the file, in formats that can tell.
pub(super) type Mark = Option<usize>;

const MOST_WARNINGS: usize = 20;

pub(super) struct Draft {
    pub world: World,
    source: Source,
    serials: Serials,
    warnings: Vec<Problem>,
    marks: BTreeMap<Location, usize>,
}

pub(super) fn problem(source: &Source, mark: Mark, cause: impl Display) -> Problem {
    match mark {
        Some(offset) => source.problem_at(offset, cause),
        None => source.problem(cause),
    }
}

impl Draft {
    pub fn new(source: Source, mark: Mark, rows: i32, cols: i32) -> Result<Self, Problem> {
        let world = World::blank(rows, cols).map_err(|cause| problem(&source, mark, cause))?;
        Ok(Self {
            world,
            source,
            serials: Serials::default(),
            warnings: Vec::new(),
            marks: BTreeMap::new(),
        })
    }

    pub fn problem(&self, mark: Mark, cause: impl Display) -> Problem {
        problem(&self.source, mark, cause)
    }

    pub fn warn(&mut self, mark: Mark, cause: String) {
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(self.problem(mark, cause)),
            MOST_WARNINGS => {
                self.warnings.push(self.problem(None, "further warnings are left out"))
            }
            _ => {}
        }
    }

    /// The older servers skipped places off the map, and real files have them.
    pub fn keeps(&mut self, mark: Mark, what: &str, at: Location) -> bool {
        let (rows, cols) = (self.world.rows(), self.world.cols());
        if !self.world.contains(at) {
            self.warn(
                mark,
                format!("{what} at {at} is off the {rows} x {cols} map, and is skipped"),
            );
        }
        self.world.contains(at)
    }

    pub fn set_kind(&mut self, mark: Mark, at: Location, kind: GridKind) {
        if self.keeps(mark, "the cell", at) {
            self.world[at].kind = kind;
        }
    }

    pub fn add_start(&mut self, mark: Mark, start: Start) {
        if self.keeps(mark, "the start place", start.at) {
            self.world.starts.push(start);
        }
    }

    pub fn set_seed(&mut self, mark: Mark, seed: u64) -> Result<(), Problem> {
        limits::check_seed(seed).map_err(|cause| self.problem(mark, cause))?;
        self.world.seed = Some(seed);
        Ok(())
    }

    pub fn set_rounds(&mut self, mark: Mark, rounds: u32) -> Result<(), Problem> {
        self.check(mark, "the number of rounds", rounds, 1..=limits::ROUNDS)?;
        self.world.rounds = Some(rounds);
        Ok(())
    }

    pub fn set_energy(&mut self, mark: Mark, energy: u32) -> Result<(), Problem> {
        self.check(mark, "the agents' energy", energy, 1..=limits::FIGURE)?;
        self.world.energy = Some(Energy(energy));
        Ok(())
    }

    pub fn set_cost(&mut self, mark: Mark, at: Location, cost: u32) -> Result<(), Problem> {
        self.check_figure(mark, "the move cost", at, cost)?;
        self.world[at].move_cost = Energy(cost);
        Ok(())
    }

    /// Puts a layer on top of the stack at `at`.
    pub fn stack(
        &mut self,
        mark: Mark,
        at: Location,
        layer: Layer,
    ) -> Result<&mut Stacked, Problem> {
        let largest = match layer {
            Layer::Rubble { agents: other, energy } | Layer::Group { count: other, energy } => {
                energy.0.max(other)
            }
            Layer::Survivor { energy, damage, mass, mental } => {
                energy.0.max(damage).max(mass).max(mental)
            }
        };
        self.check_figure(mark, "a figure of the layer", at, largest)?;
        if self.world[at].stack.len() == limits::LAYERS {
            let cause = format!("{at} has more than the limit of {} layers", limits::LAYERS);
            return Err(self.problem(mark, cause));
        }
        if let Some(offset) = mark {
            self.marks.insert(at, offset);
        }
        let serial = self.serials.next(layer);
        Ok(self.world[at].stack.push_mut(Stacked { layer, serial }))
    }

    /// Names the top layer at `at`.
    pub fn set_layer_id(&mut self, at: Location, id: u32) {
        let level = self.world[at].stack.len() - 1;
        self.world.labels.layer_ids.insert((at, level), id.min(limits::FIGURE));
    }

    pub fn finish(self) -> Result<ParsedWorld, Problem> {
        if self.world.grids().all(|(at, _)| !self.world.is_open(at)) {
            let cause = "every cell is deadly or blocked, so no agent could start";
            return Err(self.problem(None, cause));
        }
        let Self { world, source, warnings, marks, .. } = self;
        Ok(ParsedWorld { world, warnings, source, marks })
    }

    pub fn check_figure(
        &self,
        mark: Mark,
        what: &str,
        at: Location,
        figure: u32,
    ) -> Result<(), Problem> {
        self.check(mark, format_args!("{what} at {at}"), figure, 0..=limits::FIGURE)
    }

    fn check(
        &self,
        mark: Mark,
        what: impl Display,
        value: u32,
        range: RangeInclusive<u32>,
    ) -> Result<(), Problem> {
        limits::check(what, value, range).map_err(|cause| self.problem(mark, cause))
    }
}
