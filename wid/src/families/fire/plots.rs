//! What stands on each grid, as far as fire cares.

use ares_protocol::{GridKind, Location};

use super::features::{ASHES, BLAZE, DOUSED, PLASTIC, SMOKE, WOOD};
use super::physics::Material;
use super::rays::{Ray, shifted};
use crate::families::WALL;
use crate::world::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plot {
    Open,
    Wall,
    /// A building that has not caught fire.
    Fuel(Material),
    /// One that has, or never will. Even burnt out, its shell stops heat.
    Spent,
}

#[derive(Clone)]
pub(super) struct Plots {
    rows: i32,
    cols: i32,
    plots: Vec<Plot>,
}

impl Plots {
    pub fn of(world: &World) -> Self {
        let plot = |at, kind| {
            let has = |name| world.features.get(at, name).is_some();
            match kind {
                _ if has(WALL.form.name) => Plot::Wall,
                GridKind::Killer => Plot::Open,
                GridKind::Fire => Plot::Spent,
                _ if [SMOKE, BLAZE, DOUSED, ASHES].into_iter().any(has) => Plot::Spent,
                _ if has(PLASTIC) => Plot::Fuel(Material::Plastic),
                _ if has(WOOD) => Plot::Fuel(Material::Wood),
                _ => Plot::Open,
            }
        };
        let plots = world.grids().map(|(at, grid)| plot(at, grid.kind)).collect();
        Self { rows: world.rows(), cols: world.cols(), plots }
    }

    pub fn count(&self) -> usize {
        self.plots.len()
    }

    /// Of a place on the map.
    pub fn offset(&self, at: Location) -> usize {
        (at.row * self.cols + at.col) as usize
    }

    /// Off the map it is open.
    pub fn at(&self, at: Location) -> Plot {
        let is_on_map = (0..self.rows).contains(&at.row) && (0..self.cols).contains(&at.col);
        if is_on_map { self.plots[self.offset(at)] } else { Plot::Open }
    }

    pub fn spend(&mut self, at: Location) {
        let offset = self.offset(at);
        self.plots[offset] = Plot::Spent;
    }

    /// The unburnt buildings that these rays reach, each with its view factor. What stops a ray
    /// never changes, so a blaze asks once.
    pub fn exposed(&self, from: Location, rays: &[Ray]) -> Vec<(Location, f64)> {
        let plot = |offset| self.at(shifted(from, offset));
        let arrives = |ray: &&Ray| {
            matches!(plot(ray.to), Plot::Fuel(_))
                && ray.crosses.iter().all(|&grid| plot(grid) == Plot::Open)
                && ray.squeezes.iter().all(|pair| pair.map(plot) != [Plot::Wall; 2])
        };
        rays.iter().filter(arrives).map(|ray| (shifted(from, ray.to), ray.view_factor)).collect()
    }
}
