//! What the test worlds are drawn with. Each is drawn facing east, and turned at the end.

use std::ops::RangeInclusive;

use ares_protocol::{Energy, Layer, Location};

use crate::luck::{Luck, Purpose};
use crate::world::{Stacked, Start, World};

/// The random draws for one kind of world, one after another.
pub(super) struct Draws {
    luck: Luck,
    drawn: u32,
}

impl Draws {
    pub fn new(kind: &str, seed: u64) -> Self {
        let luck = kind.bytes().map(u32::from).fold(Luck::new(seed, Purpose::Sites), Luck::with);
        Self { luck, drawn: 0 }
    }

    pub fn figure(&mut self, range: RangeInclusive<u32>) -> u32 {
        self.drawn += 1;
        self.luck.with(self.drawn).within(range)
    }

    /// A length or a coordinate.
    pub fn length(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.figure(0..=range.end().abs_diff(*range.start())) as i32
    }

    /// `count` different ones of `places`.
    pub fn among(
        &mut self,
        places: impl IntoIterator<Item = Location>,
        count: u32,
    ) -> Vec<Location> {
        let mut places: Vec<_> = places.into_iter().collect();
        (0..count)
            .map(|_| places.remove(self.length(0..=places.len() as i32 - 1) as usize))
            .collect()
    }
}

impl World {
    /// Empty ground, each cell with a move cost from `costs`.
    pub(super) fn rough(
        (rows, cols): (i32, i32),
        costs: RangeInclusive<u32>,
        draws: &mut Draws,
    ) -> Self {
        let mut world = Self::blank(rows, cols).expect("a test world is far below the size limit");
        for at in world.places() {
            world[at].move_cost = Energy(draws.figure(costs.clone()));
        }
        world
    }

    pub(super) fn places(&self) -> Vec<Location> {
        self.grids().map(|(at, _)| at).collect()
    }

    /// Lays a road that no other way beats, in rounds or in energy.
    pub(super) fn pave(&mut self, mut at: Location, to: Location) {
        self[at].move_cost = Energy(1);
        while at != to {
            at.row += (to.row - at.row).signum();
            at.col += (to.col - at.col).signum();
            self[at].move_cost = Energy(1);
        }
    }

    /// `layers` are given from the top.
    pub(super) fn pile(&mut self, at: Location, layers: &[Layer]) {
        self[at].stack = layers.iter().rev().map(|&layer| Stacked { layer, serial: 0 }).collect();
    }

    /// A start place for each agent in turn. Further agents join the first.
    pub(super) fn start_apart(&mut self, places: &[Location]) {
        let own = |(agent, &at)| Start { agent: Some(agent), ..Start::open(at) };
        self.starts = (1..).zip(places).map(own).chain([Start::open(places[0])]).collect();
    }

    /// In one of the eight ways to turn and mirror it.
    pub(super) fn turned(self, draws: &mut Draws) -> Self {
        let [upside_down, mirrored, transposed] = [(); 3].map(|()| draws.figure(0..=1) == 1);
        let oriented = |row, col| if transposed { (col, row) } else { (row, col) };
        let turn = |at: Location| {
            let row = if upside_down { self.rows() - 1 - at.row } else { at.row };
            let col = if mirrored { self.cols() - 1 - at.col } else { at.col };
            Location::from(oriented(row, col))
        };
        let (rows, cols) = oriented(self.rows(), self.cols());
        let mut world = Self::blank(rows, cols).expect("the size limit is the same for both sides");
        for (at, grid) in self.grids() {
            world[turn(at)] = grid.clone();
        }
        world.starts =
            self.starts.iter().map(|&start| Start { at: turn(start.at), ..start }).collect();
        (world.description, world.rounds, world.energy) =
            (self.description, self.rounds, self.energy);
        world.renumber();
        world
    }
}

/// The agents on a team under the default rules.
pub(super) const WHOLE_TEAM: u32 = 5;

pub(super) fn rubble(agents: u32, energy: u32) -> Layer {
    Layer::Rubble { agents, energy: Energy(energy) }
}

pub(super) fn people(count: u32, life_each: u32) -> Layer {
    let energy = Energy(count * life_each);
    match count {
        1 => Layer::Survivor { energy, damage: 0, mass: 0, mental: 0 },
        _ => Layer::Group { count, energy },
    }
}
