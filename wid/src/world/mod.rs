//! One model of a world, behind every file format.

pub(crate) mod advice;
mod aegis_json;
mod aegis_protobuf;
pub(crate) mod ares;
mod draft;
mod features;
mod labels;
mod least_energy;
mod load;
mod native;
mod native_writer;
pub(crate) mod ways;

use ares_protocol::{Direction, Energy, GridKind, Layer, Location, TeamId};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::limits::OverLimit;
use crate::rules::Rules;

pub use features::Features;
pub(crate) use features::put_by_name;
pub use labels::Labels;
pub use least_energy::{CheapestRescue, Effort};
pub use load::{ParsedWorld, practice, shipped};
pub use native::{VERSION, kinds_legend, symbol};

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct World {
    rows: i32,
    cols: i32,
    grids: Vec<Grid>,
    pub starts: Vec<Start>,
    /// What the rule families put on the cells.
    pub features: Features,
    pub description: String,
    /// The game's seed, unless the user names one.
    pub seed: Option<u64>,
    /// Wins over the rule `game.rounds`.
    pub rounds: Option<u32>,
    /// Wins over a rules file's `energy.initial`. [`crate::GameSpec`] applies it.
    pub energy: Option<Energy>,
    pub levels: Option<Levels>,
    /// Whether a dungeon's rules add the goals, hunters, weapons and traps that it lacks.
    pub scatter: bool,
    pub labels: Labels,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Grid {
    pub kind: GridKind,
    pub move_cost: Energy,
    /// Bottom first, so that the top layer is popped.
    pub stack: Vec<Stacked>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Stacked {
    pub layer: Layer,
    /// Its number among the layers of its kind, in file order. The framed dialects show it.
    pub serial: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Start {
    pub at: Location,
    /// Kept for this team.
    pub team: Option<TeamId>,
    /// Kept for the team's agent of this number.
    pub agent: Option<u32>,
    /// Takes this many agents before the open places take any.
    pub count: Option<u32>,
}

/// The numbers of people on a cell at which the briefing's percentage steps up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub struct Levels {
    pub low: u32,
    pub mid: u32,
    pub high: u32,
}

/// What lies buried in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub alive: u64,
    pub dead: u64,
    pub rubble: u64,
}

impl Census {
    pub fn of(layers: impl IntoIterator<Item = Layer>) -> Self {
        let mut census = Self::default();
        for layer in layers {
            match layer {
                Layer::Rubble { .. } => census.rubble += 1,
                _ if layer.is_alive() => census.alive += u64::from(layer.people()),
                _ => census.dead += u64::from(layer.people()),
            }
        }
        census
    }

    pub fn people(self) -> u64 {
        self.alive + self.dead
    }
}

impl std::ops::Add for Census {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self { alive, dead, rubble } = other;
        Self { alive: self.alive + alive, dead: self.dead + dead, rubble: self.rubble + rubble }
    }
}

impl Start {
    pub fn open(at: Location) -> Self {
        Self { at, team: None, agent: None, count: None }
    }
}

impl Grid {
    pub fn top(&self) -> Option<Layer> {
        self.stack.last().map(|stacked| stacked.layer)
    }

    /// From the top.
    pub fn layers(&self) -> impl Iterator<Item = Layer> {
        self.stack.iter().rev().map(|stacked| stacked.layer)
    }

    pub fn people(&self) -> u32 {
        self.layers().fold(0, |sum, layer| sum.saturating_add(layer.people()))
    }

    pub fn life(&self) -> Energy {
        self.layers().fold(Energy::ZERO, |sum, layer| sum + layer.life())
    }

    /// Takes `each` from every living person here, and returns how many die of it.
    pub(crate) fn weaken(&mut self, each: Energy) -> u64 {
        self.weaken_and_check(each).0
    }

    /// As [`Self::weaken`], and also says whether anybody here still lives.
    #[inline]
    pub(crate) fn weaken_and_check(&mut self, each: Energy) -> (u64, bool) {
        let (mut perished, mut is_inhabited) = (0, false);
        for Stacked { layer, .. } in &mut self.stack {
            let people = layer.people();
            if let Layer::Survivor { energy, .. } | Layer::Group { energy, .. } = layer
                && *energy > Energy::ZERO
            {
                *energy -= Energy(each.0.saturating_mul(people));
                if *energy == Energy::ZERO {
                    perished += u64::from(people);
                } else {
                    is_inhabited = true;
                }
            }
        }
        (perished, is_inhabited)
    }
}

impl World {
    /// Normal, empty cells that cost 1 to enter.
    pub fn blank(rows: i32, cols: i32) -> Result<Self, OverLimit> {
        let side = crate::limits::SIDE;
        if !(1..=side).contains(&rows) || !(1..=side).contains(&cols) {
            return Err(OverLimit(format!(
                "the world is {rows} x {cols}, and the limit is from 1 x 1 to {side} x {side} cells"
            )));
        }
        let grid = Grid { kind: GridKind::Normal, move_cost: Energy(1), stack: Vec::new() };
        Ok(Self {
            rows,
            cols,
            grids: vec![grid; (rows * cols) as usize],
            starts: Vec::new(),
            features: Features::default(),
            description: String::new(),
            seed: None,
            rounds: None,
            energy: None,
            levels: None,
            scatter: true,
            labels: Labels::default(),
        })
    }

    pub fn rows(&self) -> i32 {
        self.rows
    }

    pub fn cols(&self) -> i32 {
        self.cols
    }

    pub fn contains(&self, at: Location) -> bool {
        (0..self.rows).contains(&at.row) && (0..self.cols).contains(&at.col)
    }

    /// The position of a place on the map, counted row by row.
    pub fn offset(&self, at: Location) -> usize {
        assert!(self.contains(at), "{at} is off the map");
        (at.row * self.cols + at.col) as usize
    }

    /// Row by row.
    pub fn grids(&self) -> impl Iterator<Item = (Location, &Grid)> {
        let place = |offset| Location::new(offset / self.cols, offset % self.cols);
        (0..).map(place).zip(&self.grids)
    }

    pub fn census(&self) -> Census {
        Census::of(self.grids.iter().flat_map(Grid::layers))
    }

    /// Whether an agent may stand there and live.
    pub fn is_open(&self, at: Location) -> bool {
        self.contains(at) && !self[at].kind.is_deadly() && self.features.obstacle(at).is_none()
    }

    /// The `starts`, and the safe cells that safe cells lead to from them, nearest first.
    pub(crate) fn reachable_from(
        &self,
        starts: impl IntoIterator<Item = Location>,
    ) -> Vec<Location> {
        let mut seen = vec![false; self.grids.len()];
        let mut is_new = |at: &Location| !std::mem::replace(&mut seen[self.offset(*at)], true);
        let (mut reached, mut next) = (Vec::from_iter(starts.into_iter().filter(&mut is_new)), 0);
        while let Some(&from) = reached.get(next) {
            next += 1;
            let around = Direction::AROUND.into_iter().map(|direction| from.step(direction));
            let safe = around.filter(|&at| self.contains(at) && !self[at].kind.is_deadly());
            reached.extend(safe.filter(&mut is_new));
        }
        reached
    }

    /// For rescuing everybody and winning all that the rule families offer, with no agent lost.
    pub fn most_points(&self, rules: &Rules) -> f64 {
        rules.most_points(self.census().people()) + self.bonus(rules) as f64
    }

    /// The most points beyond the fixed ones for each rescue: for life energy, and from the families.
    pub fn bonus(&self, rules: &Rules) -> u64 {
        let layers = self.grids.iter().flat_map(Grid::layers);
        let life = layers.map(|layer| layer.life_after(rules.survivors.decay).0);
        let for_life = life.map(|life| u64::from(life.saturating_mul(rules.score.life)));
        for_life.chain(rules.families().map(|family| (family.points)(self, rules))).sum()
    }

    /// Gives each layer the serial that a native file implies when it names none.
    pub fn renumber(&mut self) {
        let mut serials = Serials::default();
        for stacked in self.grids.iter_mut().flat_map(|grid| &mut grid.stack) {
            stacked.serial = serials.next(stacked.layer);
        }
    }

    /// Lowers heavier rubble to `max_lift`, and returns the cells that this changed.
    pub fn limit_lift(&mut self, max_lift: u32) -> Vec<Location> {
        let mut changed = Vec::new();
        for (offset, grid) in (0..).zip(&mut self.grids) {
            for stacked in &mut grid.stack {
                if let Layer::Rubble { agents, .. } = &mut stacked.layer
                    && *agents > max_lift
                {
                    *agents = max_lift;
                    changed.push(Location::new(offset / self.cols, offset % self.cols));
                }
            }
        }
        changed.dedup();
        changed
    }
}

impl std::ops::Index<Location> for World {
    type Output = Grid;

    fn index(&self, at: Location) -> &Grid {
        &self.grids[self.offset(at)]
    }
}

impl std::ops::IndexMut<Location> for World {
    fn index_mut(&mut self, at: Location) -> &mut Grid {
        let offset = self.offset(at);
        &mut self.grids[offset]
    }
}

/// Numbers each kind of layer from 0.
#[derive(Default)]
struct Serials([u32; 3]);

impl Serials {
    fn next(&mut self, layer: Layer) -> u32 {
        let counter = match layer {
            Layer::Rubble { .. } => &mut self.0[0],
            Layer::Survivor { .. } => &mut self.0[1],
            Layer::Group { .. } => &mut self.0[2],
        };
        *counter += 1;
        *counter - 1
    }
}
