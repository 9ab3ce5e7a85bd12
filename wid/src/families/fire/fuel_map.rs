//! What stands on each cell, as far as fire cares.

use ares_protocol::{GridKind, Location};

use super::features::{ASHES, BLAZE, DOUSED, PLASTIC, SMOKE, WOOD};
use super::physics::Material;
use super::rays::{Ray, shifted};
use crate::families::WALL;
use crate::world::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Open,
    Wall,
    /// A building that has not caught fire.
    Fuel(Material),
    /// A building that has caught fire, or never will. Even burnt out, its shell stops heat.
    Spent,
}

#[derive(Clone)]
pub(super) struct FuelMap {
    rows: i32,
    cols: i32,
    grounds: Vec<Ground>,
}

impl FuelMap {
    pub fn of(world: &World) -> Self {
        let ground = |at, kind| {
            let has = |name| world.features.get(at, name).is_some();
            match kind {
                _ if has(WALL.form.name) => Ground::Wall,
                GridKind::Killer => Ground::Open,
                GridKind::Fire => Ground::Spent,
                _ if [SMOKE, BLAZE, DOUSED, ASHES].into_iter().any(has) => Ground::Spent,
                _ if has(PLASTIC) => Ground::Fuel(Material::Plastic),
                _ if has(WOOD) => Ground::Fuel(Material::Wood),
                _ => Ground::Open,
            }
        };
        let grounds = world.grids().map(|(at, grid)| ground(at, grid.kind)).collect();
        Self { rows: world.rows(), cols: world.cols(), grounds }
    }

    pub fn count(&self) -> usize {
        self.grounds.len()
    }

    /// The index of a place on the map.
    pub fn offset(&self, at: Location) -> usize {
        (at.row * self.cols + at.col) as usize
    }

    /// Off the map it is open.
    pub fn at(&self, at: Location) -> Ground {
        let is_on_map = (0..self.rows).contains(&at.row) && (0..self.cols).contains(&at.col);
        if is_on_map { self.grounds[self.offset(at)] } else { Ground::Open }
    }

    pub fn spend(&mut self, at: Location) {
        let offset = self.offset(at);
        self.grounds[offset] = Ground::Spent;
    }

    /// The unburnt buildings that these rays reach, each with its view factor. What stops a ray
    /// never changes, so a blaze asks once.
    pub fn exposed(&self, from: Location, rays: &[Ray]) -> Vec<(Location, f64)> {
        let ground = |offset| self.at(shifted(from, offset));
        let arrives = |ray: &&Ray| {
            matches!(ground(ray.to), Ground::Fuel(_))
                && ray.crosses.iter().all(|&grid| ground(grid) == Ground::Open)
                && ray.squeezes.iter().all(|pair| pair.map(ground) != [Ground::Wall; 2])
        };
        rays.iter().filter(arrives).map(|ray| (shifted(from, ray.to), ray.view_factor)).collect()
    }
}
