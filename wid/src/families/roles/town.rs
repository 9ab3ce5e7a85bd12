//! A town of walled blocks after an earthquake.
//!
//! Streets are one cell wide, so that a blockade closes one even to diagonal moves. With the
//! blockades cleared and the fires out, every cell that is no wall is in reach of every other.

use std::ops::RangeInclusive;

use ares_protocol::{Energy, Fact, GridKind, Layer, Location};

use super::{BLOCKADE, REFUGE, WORK};
use crate::families::WALL;
use crate::generator::{Recipe, RecipeError, pick_at_random, random_rank};
use crate::limits;
use crate::luck::Luck;
use crate::rules::Rules;
use crate::world::{Stacked, Start, World};

/// From one street to the next, on average.
const PITCH: i32 = 9;
/// Two streets, two walls and a floor of three by three.
const LEAST_SIDE: i32 = 7;
/// Above 1, which makes it a building to the fire rules.
const FLOOR_COST: Energy = Energy(2);
/// As in the paper.
const IGNITIONS: u32 = 4;
const ENERGY: RangeInclusive<u32> = 600..=1000;
const DAMAGE: RangeInclusive<u32> = 0..=4;
const BURIEDNESS: RangeInclusive<u32> = 0..=4;
/// Of the civilians, those whose uppermost rubble takes two ambulances.
const HEAVY_PERCENT: u32 = 15;

struct Town<'a> {
    world: World,
    recipe: &'a Recipe,
    crossings: Vec<Location>,
    /// The streets between the crossings.
    stretches: Vec<Vec<Location>>,
    entrances: Vec<Location>,
    /// The inside of each block.
    floors: Vec<Vec<Location>>,
}

pub fn lay_out(recipe: &Recipe, rules: &Rules) -> Result<World, RecipeError> {
    let Recipe { rows, cols, seed, .. } = *recipe;
    if rows.min(cols) < LEAST_SIDE {
        return Err(RecipeError::NoRoom(format!(
            "the world is {rows} x {cols}, and a town with roles needs {LEAST_SIDE} x {LEAST_SIDE}"
        )));
    }
    let mut town = Town::build(recipe)?;
    town.open_refuges(rules);
    town.block_streets(rules);
    town.scatter("fire", GridKind::Fire, recipe.fire, IGNITIONS)?;
    town.scatter("killer", GridKind::Killer, recipe.killer, 0)?;
    town.scatter("charging", GridKind::Charging, recipe.charging, 0)?;
    town.bury(rules)?;
    town.world.description =
        format!("A town of walled blocks after an earthquake, generated from seed {seed}.");
    Ok(town.world)
}

/// The rows or columns that are streets: both edges, and others at nearly even steps.
fn streets(side: i32, luck: Luck) -> Vec<i32> {
    let blocks = ((side - 1) / PITCH).max(1);
    let shift =
        |nth| if nth % blocks == 0 { 0 } else { luck.with(nth as u32).within(0..=2) as i32 - 1 };
    (0..=blocks).map(|nth| nth * (side - 1) / blocks + shift(nth)).collect()
}

fn rectangle(rows: RangeInclusive<i32>, cols: RangeInclusive<i32>) -> Vec<Location> {
    Location::rectangle(rows, cols).collect()
}

impl<'a> Town<'a> {
    fn build(recipe: &'a Recipe) -> Result<Self, RecipeError> {
        let world = World::blank(recipe.rows, recipe.cols)?;
        let mut town = Self {
            world,
            recipe,
            crossings: Vec::new(),
            stretches: Vec::new(),
            entrances: Vec::new(),
            floors: Vec::new(),
        };
        let rows = streets(recipe.rows, town.luck("roles.rows"));
        let cols = streets(recipe.cols, town.luck("roles.cols"));
        for &row in &rows {
            town.crossings.extend(cols.iter().map(|&col| Location::new(row, col)));
            town.stretches.extend(
                cols.windows(2).map(|ends| rectangle(row..=row, ends[0] + 1..=ends[1] - 1)),
            );
        }
        for ends in rows.windows(2) {
            town.stretches
                .extend(cols.iter().map(|&col| rectangle(ends[0] + 1..=ends[1] - 1, col..=col)));
            for sides in cols.windows(2) {
                town.build_block(ends[0] + 1, ends[1] - 1, sides[0] + 1, sides[1] - 1);
            }
        }
        Ok(town)
    }

    fn luck(&self, purpose: &str) -> Luck {
        Luck::named(self.recipe.seed, purpose)
    }

    /// Walls on these rows and columns, with an entrance in two or three of them.
    fn build_block(&mut self, north: i32, south: i32, west: i32, east: i32) {
        let luck = self.luck("roles.entrances").at(Location::new(north, west));
        let (rows, cols) = (north + 1..=south - 1, west + 1..=east - 1);
        let walls = [
            rectangle(north..=north, cols.clone()),
            rectangle(south..=south, cols.clone()),
            rectangle(rows.clone(), west..=west),
            rectangle(rows.clone(), east..=east),
        ];
        let gaps = walls.iter().filter_map(|wall| luck.at(wall[0]).pick(wall));
        let entrances = pick_at_random(gaps, luck.within(2..=3) as usize, luck.with(1));
        for at in rectangle(north..=south, west..=east) {
            if entrances.contains(&at) || (rows.contains(&at.row) && cols.contains(&at.col)) {
                self.world[at].move_cost = FLOOR_COST;
            } else {
                self.world.features.put(Fact::placed(WALL.form.name, at));
            }
        }
        self.entrances.extend(entrances);
        self.floors.push(rectangle(rows, cols));
    }

    /// Refuges stand at crossings, as far apart as may be. The field agents start at any crossing,
    /// and each centre at a refuge.
    fn open_refuges(&mut self, rules: &Rules) {
        let (luck, world) = (self.luck("roles.refuges"), &mut self.world);
        let is_inner =
            |at: &Location| at.row % (world.rows() - 1) != 0 && at.col % (world.cols() - 1) != 0;
        let mut sites = Vec::from_iter(
            self.crossings
                .iter()
                .map(|&at| (is_inner(&at), u32::MAX, random_rank(luck.at(at)), at)),
        );
        let mut refuges = Vec::new();
        while refuges.len() < rules.roles.refuges as usize
            && let Some(&(.., refuge)) = sites.iter().max()
        {
            sites.retain(|(.., at)| *at != refuge);
            sites.iter_mut().for_each(|(_, gap, _, at)| *gap = at.distance(refuge).min(*gap));
            world.features.put(Fact::placed(REFUGE.form.name, refuge));
            refuges.push(refuge);
        }
        let numbers =
            (rules.roles.field_agents() + 1..=limits::AGENTS).take(rules.roles.centres as usize);
        let centres = numbers.zip(refuges.into_iter().cycle());
        world
            .starts
            .extend(centres.map(|(number, at)| Start { agent: Some(number), ..Start::open(at) }));
        let starts = pick_at_random(self.crossings.iter().copied(), 25, luck.with(1));
        world.starts.extend(starts.into_iter().map(Start::open));
    }

    fn block_streets(&mut self, rules: &Rules) {
        let luck = self.luck("roles.blockades");
        // In front of an entrance, one could step round it.
        let is_narrow = |at: &Location| {
            let beside = [(-1, 0), (1, 0), (0, -1), (0, 1)]
                .map(|(down, right)| Location::new(at.row + down, at.col + right));
            beside
                .iter()
                .all(|&at| !self.world.contains(at) || self.world[at].move_cost != FLOOR_COST)
        };
        let narrows = self.stretches.iter().filter_map(|stretch| {
            luck.at(stretch[0]).pick(&Vec::from_iter(stretch.iter().copied().filter(is_narrow)))
        });
        let places = Vec::from_iter(narrows.chain(self.entrances.iter().copied()));
        let count = places.len() * rules.roles.blockade_percent as usize / 100;
        let usual = rules.roles.blockade_work;
        for at in pick_at_random(places, count, luck.with(1)) {
            let work = luck.with(2).at(at).within(usual.div_ceil(2)..=usual + usual / 2);
            self.world.features.put(Fact::placed(BLOCKADE.form.name, at).with(WORK, work));
        }
    }

    /// Puts cells of a kind indoors, in as many different blocks as may be. They keep off the
    /// walls, so that they cut nothing off that lies along them.
    fn scatter(
        &mut self,
        name: &str,
        kind: GridKind,
        wanted: Option<u32>,
        usual: u32,
    ) -> Result<(), RecipeError> {
        let luck = self.luck("roles.hazards").with(kind as u32);
        let mut places = Vec::new();
        for floor in &self.floors {
            let (first, last) = (floor[0], floor[floor.len() - 1]);
            let mut middle = rectangle(first.row + 1..=last.row - 1, first.col + 1..=last.col - 1);
            middle.retain(|&at| self.world[at].kind == GridKind::Normal);
            let drawn = pick_at_random(middle, floor.len(), luck);
            places.extend(
                drawn
                    .into_iter()
                    .enumerate()
                    .map(|(nth, at)| (nth, random_rank(luck.with(1).at(at)), at)),
            );
        }
        let count = self.recipe.amount(name, wanted, usual, places.len())?;
        places.sort_unstable();
        places[..count].iter().for_each(|&(.., at)| self.world[at].kind = kind);
        Ok(())
    }

    /// One civilian to a cell.
    fn bury(&mut self, rules: &Rules) -> Result<(), RecipeError> {
        let luck = self.luck("roles.civilians");
        let homes = Vec::from_iter(
            self.floors.iter().flatten().copied().filter(|&at| self.world.is_open(at)),
        );
        let count = self.recipe.amount(
            "survivor",
            self.recipe.survivors,
            rules.roles.civilians,
            homes.len(),
        )?;
        let most_lift = self.recipe.max_lift.min(rules.roles.ambulances).clamp(1, 2);
        let mut homes = pick_at_random(homes, count, luck);
        homes.sort_unstable();
        let mut rubble = 0..;
        for (serial, at) in (0..).zip(homes) {
            let draw = |purpose, range| luck.at(at).with(purpose).within(range);
            let (energy, damage) = (Energy(draw(1, ENERGY)), draw(2, DAMAGE));
            let stack = &mut self.world[at].stack;
            stack.push(Stacked {
                layer: Layer::Survivor { energy, damage, mass: 0, mental: 0 },
                serial,
            });
            let top_lift = if draw(3, 1..=100) <= HEAVY_PERCENT { most_lift } else { 1 };
            for (above, serial) in (0..draw(4, BURIEDNESS)).rev().zip(&mut rubble) {
                let agents = if above == 0 { top_lift } else { 1 };
                stack.push(Stacked { layer: Layer::Rubble { agents, energy: Energy(1) }, serial });
            }
        }
        Ok(())
    }
}
