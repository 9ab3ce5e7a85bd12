//! Seeded worlds that look like a town after an earthquake, and the kinds of test worlds.
//!
//! Every choice is integer arithmetic on [`Luck`], so a recipe gives one world on every machine.

mod district;
mod hazards;
mod kinds;
mod size;
mod survivors;
mod terrain;
pub(crate) mod town;

use ares_protocol::{GridKind, Location};

use crate::limits::{self, OverLimit};
use crate::luck::{Luck, Purpose};
use crate::rules::{RubbleRules, Rules};
use crate::world::{Start, World};
use town::{Ground, Town};

pub use kinds::{DISTRICT, PUZZLE_KINDS, TERRAIN, WORLD_KINDS, of_kind};
pub use size::longest_side;

/// A group's life energy has to fit [`limits::FIGURE`], even with everybody on one cell.
const MOST_SURVIVORS: u32 = 1_000_000;

/// What to generate. An amount that is `None` follows the size of the world, and 0 turns it off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub rows: i32,
    pub cols: i32,
    pub seed: u64,
    /// Cells on fire.
    pub fire: Option<u32>,
    /// Killer cells.
    pub killer: Option<u32>,
    /// Charging cells.
    pub charging: Option<u32>,
    /// People, single or in groups.
    pub survivors: Option<u32>,
    /// The most agents that any rubble needs.
    pub max_lift: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecipeError {
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    /// Says what the world is too small for.
    #[error("{0}")]
    NoRoom(String),
    #[error("{0:?} is no kind of world; choose from {all}", all = WORLD_KINDS.join(", "))]
    UnknownKind(String),
    #[error("write on, off or a whole number")]
    BadAmount,
}

impl Default for Recipe {
    fn default() -> Self {
        let max_lift = RubbleRules::default().max_lift.unwrap_or(limits::AGENTS);
        Self {
            rows: 16,
            cols: 16,
            seed: 1,
            fire: None,
            killer: None,
            charging: None,
            survivors: None,
            max_lift,
        }
    }
}

impl Recipe {
    /// Of the size that the rule families in force are made for.
    pub fn suiting(rules: &Rules) -> Self {
        let side = rules.leading_family().side;
        Self { rows: side, cols: side, ..Self::default() }
    }

    fn check(&self) -> Result<(), OverLimit> {
        limits::check_seed(self.seed)?;
        limits::check("the number of survivors", self.survivors.unwrap_or(0), 0..=MOST_SURVIVORS)?;
        limits::check("the most agents that rubble needs", self.max_lift, 1..=limits::AGENTS)
    }

    fn area(&self) -> u32 {
        (self.rows * self.cols) as u32
    }

    fn luck(&self, purpose: Purpose) -> Luck {
        Luck::new(self.seed, purpose)
    }

    /// `wanted` cells of a kind, or the `usual` number as far as there is `room`.
    pub(crate) fn amount(
        &self,
        kind: &str,
        wanted: Option<u32>,
        usual: u32,
        room: usize,
    ) -> Result<usize, RecipeError> {
        match wanted {
            None => Ok(room.min(usual as usize)),
            Some(wanted) if wanted as usize <= room => Ok(wanted as usize),
            Some(wanted) => Err(RecipeError::NoRoom(format!(
                "the number of {kind} cells is {wanted}, and this {} x {} world has room for {room}",
                self.rows, self.cols
            ))),
        }
    }
}

/// An amount as a user writes it: `on`, `off` or a number.
pub fn parse_amount(text: &str) -> Result<Option<u32>, RecipeError> {
    match text {
        "on" => Ok(None),
        "off" => Ok(Some(0)),
        _ => text.parse().map(Some).map_err(|_| RecipeError::BadAmount),
    }
}

/// Has exactly the amounts asked for, with every survivor and charger in reach of the start.
pub fn generate(recipe: &Recipe) -> Result<World, RecipeError> {
    let mut world = World::blank(recipe.rows, recipe.cols)?;
    recipe.check()?;
    let town = Town::plan(recipe);
    for (at, ground) in town.grounds() {
        world[at].move_cost = ground.move_cost();
    }
    world.starts.push(Start::open(town.start));
    hazards::open_chasms(&mut world, &town, recipe)?;
    hazards::light_fires(&mut world, &town, recipe)?;
    let reachable = world.reachable_from([town.start]);
    place_chargers(&mut world, &town, &reachable, recipe)?;
    survivors::bury(&mut world, &town, &reachable, recipe);
    world.description = format!("A town after an earthquake, generated from seed {}.", recipe.seed);
    Ok(world)
}

/// A world that suits `rules`: laid out by the last rule family that has a layout of its own, or
/// as a town, and then given the features of each.
pub fn generate_for(recipe: &Recipe, rules: &Rules) -> Result<World, RecipeError> {
    World::blank(recipe.rows, recipe.cols).and(recipe.check())?;
    let mut world = match rules.families().filter_map(|family| family.lay_out).last() {
        Some(lay_out) => lay_out(recipe, rules)?,
        None => generate(recipe)?,
    };
    rules.families().try_for_each(|family| (family.add_features)(&mut world, recipe, rules))?;
    Ok(world)
}

fn place_chargers(
    world: &mut World,
    town: &Town,
    reachable: &[Location],
    recipe: &Recipe,
) -> Result<(), RecipeError> {
    let usual = recipe.area().div_ceil(100);
    let count = recipe.amount("charging", recipe.charging, usual, reachable.len())?;
    let luck = recipe.luck(Purpose::Chargers);
    let chargers = best(reachable.iter().copied(), count, |at| {
        let ground = town.ground(at);
        (
            at == town.start,
            ground != Ground::Crossing,
            !ground.is_street(),
            random_rank(luck.at(at)),
        )
    });
    for at in chargers {
        world[at].kind = GridKind::Charging;
    }
    Ok(())
}

/// A random rank.
pub(crate) fn random_rank(luck: Luck) -> u32 {
    luck.within(0..=u32::MAX)
}

/// `count` of the places, in the order in which they are drawn.
pub(crate) fn pick_at_random(
    places: impl IntoIterator<Item = Location>,
    count: usize,
    luck: Luck,
) -> Vec<Location> {
    best(places, count, |at| random_rank(luck.at(at)))
}

/// The `count` places of lowest rank, lowest first. The map's order settles ties.
pub(crate) fn best<R: Ord>(
    places: impl IntoIterator<Item = Location>,
    count: usize,
    rank: impl Fn(Location) -> R,
) -> Vec<Location> {
    let mut ranked: Vec<_> = places.into_iter().map(|at| (rank(at), at)).collect();
    if count < ranked.len() {
        ranked.select_nth_unstable(count);
        ranked.truncate(count);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, at)| at).collect()
}

#[cfg(test)]
mod tests;
