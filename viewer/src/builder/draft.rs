//! The world being built, with every step that led to it.

use std::mem::replace;

use ares_protocol::{Fact, Layer, Location};
use ares_wid::limits;
use ares_wid::world::{Grid, Stacked, Start, World};

/// A part of the world, and what to put there.
pub enum Change {
    Cell(Location, Grid),
    /// All features of a cell, in order of name.
    Features(Location, Vec<Fact>),
    Starts(Vec<Start>),
    World(Box<World>),
}

pub struct Draft {
    world: World,
    /// Each step lists the changes that take it back, last first.
    done: Vec<Vec<Change>>,
    undone: Vec<Vec<Change>>,
    /// Whether the next change joins the last step, as the cells of one drag do.
    in_step: bool,
    /// A cell that was open when it was last looked at, which spares a search after each change.
    open: Location,
    /// Counts changes, so that what is derived from the world is made only once.
    pub revision: u64,
}

impl Draft {
    pub fn new(world: World) -> Self {
        let (done, undone, open) = Default::default();
        Self { world, done, undone, in_step: false, open, revision: 0 }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn end_step(&mut self) {
        self.in_step = false;
    }

    /// Refuses what would make a file that cannot be read again.
    pub fn change(&mut self, change: Change) -> Result<(), String> {
        let (is_same, may_end_safety) = match &change {
            Change::Cell(_, cell) if cell.stack.len() > limits::LAYERS => {
                return Err(format!("a cell holds at most {} layers", limits::LAYERS));
            }
            Change::Cell(at, cell) => (self.world[*at] == *cell, cell.kind.is_deadly()),
            Change::Features(at, facts) => (self.world.features.at(*at) == facts, true),
            Change::Starts(starts) => (self.world.starts == *starts, false),
            Change::World(world) => (self.world == **world, true),
        };
        if is_same {
            return Ok(());
        }
        let back = self.swap(change);
        if may_end_safety && !self.has_open_cell() {
            self.swap(back);
            return Err("one cell has to stay safe and open, or no agent could start".to_owned());
        }
        self.undone.clear();
        match self.done.last_mut() {
            Some(step) if self.in_step => step.push(back),
            _ => self.done.push(vec![back]),
        }
        self.in_step = true;
        Ok(())
    }

    fn has_open_cell(&mut self) -> bool {
        let mut places = [self.open].into_iter().chain(self.world.grids().map(|(at, _)| at));
        let Some(open) = places.find(|&at| self.world.is_open(at)) else { return false };
        self.open = open;
        true
    }

    pub fn change_cell(
        &mut self,
        at: Location,
        edit: impl FnOnce(&mut Grid),
    ) -> Result<(), String> {
        let mut cell = self.world[at].clone();
        edit(&mut cell);
        self.change(Change::Cell(at, cell))
    }

    pub fn change_features(
        &mut self,
        at: Location,
        edit: impl FnOnce(&mut Vec<Fact>),
    ) -> Result<(), String> {
        let mut facts = self.world.features.at(at).to_vec();
        edit(&mut facts);
        facts.iter_mut().for_each(|fact| fact.at = Some(at));
        facts.sort_by(|one, other| one.name.cmp(&other.name));
        self.change(Change::Features(at, facts))
    }

    /// Puts `layer` under `depth` others. A new serial keeps another layer's comment off it.
    pub fn insert(&mut self, at: Location, depth: usize, layer: Layer) -> Result<(), String> {
        let stacked = Stacked { layer, serial: self.unused_serials().next().unwrap_or_default() };
        self.change_cell(at, |cell| cell.stack.insert(cell.stack.len() - depth, stacked))
    }

    pub fn unused_serials(&self) -> impl Iterator<Item = u32> + use<> {
        let stacks = self.world.grids().flat_map(|(_, cell)| &cell.stack);
        let first = stacks.map(|stacked| stacked.serial + 1).max().unwrap_or(0);
        (first..).map(|serial| serial.min(limits::FIGURE))
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result<(), &'static str> {
        let step = self.done.pop().ok_or("nothing to undo")?;
        let back = self.replay(step);
        self.undone.push(back);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), &'static str> {
        let step = self.undone.pop().ok_or("nothing to redo")?;
        let back = self.replay(step);
        self.done.push(back);
        Ok(())
    }

    fn replay(&mut self, step: Vec<Change>) -> Vec<Change> {
        self.end_step();
        step.into_iter().rev().map(|change| self.swap(change)).collect()
    }

    /// Returns the change that takes this one back.
    fn swap(&mut self, change: Change) -> Change {
        self.revision += 1;
        match change {
            Change::Cell(at, cell) => Change::Cell(at, replace(&mut self.world[at], cell)),
            Change::Features(at, facts) => {
                Change::Features(at, self.world.features.replace(at, facts))
            }
            Change::Starts(starts) => Change::Starts(replace(&mut self.world.starts, starts)),
            Change::World(world) => Change::World(Box::new(replace(&mut self.world, *world))),
        }
    }
}

/// `ground`, with the settings of `old` that are not on the map, where it has them.
pub fn with_settings_of(old: &World, mut ground: World) -> World {
    ground.seed = old.seed.or(ground.seed);
    ground.rounds = old.rounds.or(ground.rounds);
    ground.energy = old.energy.or(ground.energy);
    ground.levels = old.levels.or(ground.levels);
    ground.scatter = old.scatter;
    ground
}

/// `old`, cut or extended in the south and the east to the size of `blank`.
pub fn resized(old: &World, blank: World) -> World {
    let (rows, cols) = (blank.rows(), blank.cols());
    let mut world = with_settings_of(old, blank);
    for (at, cell) in old.grids() {
        if world.contains(at) {
            world[at] = cell.clone();
        }
    }
    world.features = old.features.clone();
    world.features.retain(|fact| fact.at.is_some_and(|at| at.row < rows && at.col < cols));
    world.starts = old.starts.iter().copied().filter(|start| world.contains(start.at)).collect();
    world.description.clone_from(&old.description);
    world
}
