//! The map as known so far.

use std::cmp::Reverse; // For the path finder.
use std::collections::BTreeMap; // For the path finder.
use std::collections::BinaryHeap; // For the path finder.
use std::ops::Index;

use crate::features::Features;
use crate::json::Json;
use crate::Direction; // For the path finder.
use crate::{report, Fact, Location, Rules, Turn};

/// An agent dies on a fire or killer cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    Normal,
    Charging,
    Fire,
    Killer,
}

impl Kind {
    fn read(told: &Json) -> Option<Kind> {
        match told.text() {
            "normal" => Some(Kind::Normal),
            "charging" => Some(Kind::Charging),
            "fire" => Some(Kind::Fire),
            "killer" => Some(Kind::Killer),
            _ => None,
        }
    }
}

/// One layer of a cell's stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// Goes when `agents` dig in the same round. Each digger pays `energy`.
    #[non_exhaustive]
    Rubble { id: i32, agents: usize, energy: i32 },
    /// One person, who is dead at energy 0.
    #[non_exhaustive]
    Survivor { id: i32, energy: i32, damage: i32, mass: i32, mental: i32 },
    /// `count` people, saved by one action. `energy` is their total.
    #[non_exhaustive]
    Group { id: i32, count: usize, energy: i32 },
}

impl Layer {
    fn id(self) -> i32 {
        let (Layer::Rubble { id, .. } | Layer::Survivor { id, .. } | Layer::Group { id, .. }) =
            self;
        id
    }

    fn read(told: &Json) -> Option<Layer> {
        let number = |key| told[key].number();
        let (id, energy) = (number("id"), number("energy"));
        match told["kind"].text() {
            "rubble" => Some(Layer::Rubble { id, agents: number("agents") as usize, energy }),
            "survivor" => {
                let [damage, mass, mental] = ["damage", "mass", "mental"].map(number);
                Some(Layer::Survivor { id, energy, damage, mass, mental })
            }
            "group" => Some(Layer::Group { id, count: number("count") as usize, energy }),
            _ => None,
        }
    }
}

/// What is known of one cell. The fields after `seen` tell how it was in that round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub at: Location,
    pub kind: Kind,
    /// The energy that it takes to enter, or `None` while the rules hide it.
    pub move_cost: Option<i32>,
    /// The briefing's figure, never updated: see the rule `briefing.survivors`.
    pub survivors: i32,
    /// The round of the last turn that showed this cell, or `None` if none has.
    pub seen: Option<i32>,
    /// `None` for an empty stack, and for a cell not yet seen.
    pub top: Option<Layer>,
    /// The ids of the agents on it, of every team.
    pub agents: Vec<i32>,
    /// Each layer's life signal, from the top. Only standing on it or observing it gives them.
    pub signals: Option<Vec<i32>>,
    pub(crate) has_exact_cost: bool,
}

/// The briefing's map, corrected by all that the agent has seen since.
///
/// `map[at]` is a [`Grid`], and panics off the map.
#[derive(Clone, Debug)]
pub struct Map {
    rows: i32,
    cols: i32,
    upkeep: i32,
    grids: Vec<Grid>,
    /// The last round in which a fact told of each cell's fire.
    fire_seen: Vec<i32>,
    features: Features,
}

impl Map {
    /// The map's height.
    pub fn rows(&self) -> i32 {
        self.rows
    }

    /// The map's width.
    pub fn cols(&self) -> i32 {
        self.cols
    }

    /// The cell at a place, or `None` off the map.
    pub fn get(&self, at: Location) -> Option<&Grid> {
        self.grids.get(self.offset(at)?)
    }

    /// Every cell, row by row.
    pub fn iter(&self) -> impl Iterator<Item = &Grid> {
        self.grids.iter()
    }

    /// The feature of this kind, such as "door", if one is known to be there.
    pub fn feature(&self, at: Location, kind: &str) -> Option<&Fact> {
        self.features_at(at).iter().find(|feature| feature.name == kind)
    }

    /// The known features of a cell, by name.
    pub fn features_at(&self, at: Location) -> &[Fact] {
        self.features.at(at)
    }

    /// All known features of a kind, row by row. Those out of sight are as last seen.
    pub fn features(&self, kind: &str) -> Vec<&Fact> {
        self.features.iter().filter(|feature| feature.name == kind).collect()
    }

    /// A short text to send, of each cell that was seen in round `since` or later.
    pub fn report(&self, since: i32) -> String {
        let recent = self.iter().filter(|grid| grid.seen >= Some(since));
        self.report_on(&Vec::from_iter(recent.map(|grid| grid.at)))
    }

    /// As [`Map::report`], of these places. It leaves out those that were never seen.
    pub fn report_on(&self, places: &[Location]) -> String {
        let cells = places.iter().filter_map(|&at| report::written(self.get(at)?));
        report::START.to_owned() + &Vec::from_iter(cells).join(" ")
    }

    /// Takes in a teammate's report, where it is newer. Any other message gives `false`.
    pub fn merge(&mut self, report: &str) -> bool {
        let Some(cells) = report.strip_prefix(report::START) else { return false };
        // An agent in C may send its NUL.
        for told in cells.split([' ', '\0']).filter_map(report::read) {
            let Some(offset) = self.offset(told.at) else { continue };
            let old = &self.grids[offset];
            let (newer, older) = if told.seen > old.seen { (&told, old) } else { (old, &told) };
            let mut grid = Grid { survivors: old.survivors, ..newer.clone() };
            if told.seen <= Some(self.fire_seen[offset]) {
                grid.kind = old.kind;
            }
            // Signals and an exact cost fill a gap even if they are older.
            if grid.signals.is_none() && old.top.map(Layer::id) == told.top.map(Layer::id) {
                grid.signals.clone_from(&older.signals);
            }
            if let Some(exact) = [old, &told].into_iter().find(|grid| grid.has_exact_cost) {
                (grid.move_cost, grid.has_exact_cost) = (exact.move_cost, true);
            }
            self.grids[offset] = grid;
        }
        true
    }

    /// The energy to enter these places: each move cost (1 while hidden) plus the upkeep.
    #[track_caller]
    pub fn path_cost(&self, path: &[Location]) -> i64 {
        let mut energy = 0;
        for &at in path {
            energy += self.energy_to_enter(&self[at]) as i64;
        }
        energy
    }

    fn energy_to_enter(&self, grid: &Grid) -> f64 {
        f64::from(self.upkeep) + f64::from(grid.move_cost.unwrap_or(1))
    }

    // Start of the path finder.

    /// The places to enter on the way to the goal that is cheapest to reach.
    ///
    /// The path is empty if `start` is a goal, and `None` if no goal can be reached. It never enters
    /// a fire or killer cell, smoke, or a feature that blocks. Entering any other cell costs its
    /// move cost (1 while hidden) plus the upkeep. Ties go to fewer moves, then to the lower row,
    /// then to the lower column.
    #[track_caller]
    pub fn cheapest_path(
        &self,
        start: Location,
        mut is_goal: impl FnMut(&Grid) -> bool,
    ) -> Option<Vec<Location>> {
        self.search(start, |grid, _| is_goal(grid), |grid| Some(self.energy_to_enter(grid)), false)
    }

    /// As [`Map::cheapest_path`], with your own `cost` of entering: 0 or more, or `None` to keep out.
    #[track_caller]
    pub fn cheapest_path_by(
        &self,
        start: Location,
        mut is_goal: impl FnMut(&Grid) -> bool,
        cost: impl FnMut(&Grid) -> Option<f64>,
    ) -> Option<Vec<Location>> {
        self.search(start, |grid, _| is_goal(grid), cost, false)
    }

    /// As [`Map::cheapest_path`], but the goal may be a cell to keep out of, such as a blockade's.
    ///
    /// The goal is the path's last place. When that is the only one, the agent is beside it.
    #[track_caller]
    pub fn cheapest_approach(
        &self,
        start: Location,
        mut is_goal: impl FnMut(&Grid) -> bool,
    ) -> Option<Vec<Location>> {
        self.search(start, |grid, _| is_goal(grid), |grid| Some(self.energy_to_enter(grid)), true)
    }

    /// The energy of the cheapest path to one place, or `None` if there is no path.
    #[track_caller]
    pub fn cost_between(&self, start: Location, goal: Location) -> Option<i64> {
        Some(self.path_cost(&self.cheapest_path(start, |grid| grid.at == goal)?))
    }

    /// The cost of the cheapest path to each place that can be reached, from one search.
    #[track_caller]
    pub fn costs_from(&self, start: Location) -> BTreeMap<Location, f64> {
        self.costs_from_by(start, |grid| Some(self.energy_to_enter(grid)))
    }

    /// As [`Map::costs_from`], with your own `cost` of entering.
    #[track_caller]
    pub fn costs_from_by(
        &self,
        start: Location,
        cost: impl FnMut(&Grid) -> Option<f64>,
    ) -> BTreeMap<Location, f64> {
        let mut costs = BTreeMap::new();
        let keep = |grid: &Grid, spent| {
            costs.insert(grid.at, spent);
            false
        };
        self.search(start, keep, cost, false);
        costs
    }

    /// The fewest moves to each place that can be reached, round all that paths keep out of.
    #[track_caller]
    pub fn distances_from(&self, start: Location) -> BTreeMap<Location, i32> {
        let costs = self.costs_from_by(start, |_| Some(1.0));
        costs.into_iter().map(|(at, moves)| (at, moves as i32)).collect()
    }

    /// `is_goal` also gets the cost of the way to its cell.
    #[track_caller]
    fn search(
        &self,
        start: Location,
        mut is_goal: impl FnMut(&Grid, f64) -> bool,
        mut cost: impl FnMut(&Grid) -> Option<f64>,
        approach: bool,
    ) -> Option<Vec<Location>> {
        let first = self.offset_on_map(start);
        let mut came_from = vec![None; self.grids.len()];
        came_from[first] = Some(first);
        // Floats of 0 or more have the same order as their bits.
        let mut frontier = BinaryHeap::from([Reverse((0f64.to_bits(), 0, first))]);
        while let Some(Reverse((spent, moves, offset))) = frontier.pop() {
            let (grid, spent) = (&self.grids[offset], f64::from_bits(spent));
            if is_goal(grid, spent) {
                let back = std::iter::successors(Some(offset), |&step| came_from[step]);
                let mut path: Vec<_> = back.take(moves).map(|step| self.grids[step].at).collect();
                path.reverse();
                return Some(path);
            }
            for beside in Direction::ALL.iter().filter_map(|&way| self.offset(grid.at.step(way))) {
                // A cell costs the same from every side, so the first way to reach it is the best.
                if came_from[beside].is_some() {
                    continue;
                }
                came_from[beside] = Some(offset);
                let neighbour = &self.grids[beside];
                let deadly = matches!(neighbour.kind, Kind::Fire | Kind::Killer);
                let price = if deadly || self.features.bar(neighbour.at) {
                    (approach && is_goal(neighbour, spent)).then_some(0.0)
                } else {
                    cost(neighbour)
                };
                if let Some(price) = price {
                    assert!(price >= 0.0, "a cost is 0 or more, not {price}");
                    frontier.push(Reverse(((spent + price).to_bits(), moves + 1, beside)));
                }
            }
        }
        None
    }

    // End of the path finder.

    pub(crate) fn read(briefing: &Json, upkeep: i32, facts: &[Fact]) -> Map {
        let (rows, cols) = (briefing["rows"].number(), briefing["cols"].number());
        let places = (0..rows).flat_map(|row| (0..cols).map(move |col| Location { row, col }));
        let grids = places.zip(briefing["grids"].items()).map(|(at, shown)| Grid {
            at,
            kind: Kind::read(&shown["kind"]).unwrap_or(Kind::Normal),
            move_cost: shown["move_cost"].as_number(),
            survivors: shown["survivors"].number(),
            seen: None,
            top: None,
            agents: Vec::new(),
            signals: None,
            has_exact_cost: false,
        });
        let grids = Vec::from_iter(grids);
        let fire_seen = vec![0; grids.len()];
        Map { rows, cols, upkeep, grids, fire_seen, features: Features::new(facts) }
    }

    /// Takes in the features in sight, and what they tell of the fire.
    pub(crate) fn look(&mut self, turn: &Turn, rules: &Rules) {
        if !self.features.in_force() {
            return;
        }
        self.features.look(turn.at, rules.number("observe.sight"), &turn.facts);
        for fact in &turn.facts {
            let Some(offset) = fact.at.and_then(|at| self.offset(at)) else { continue };
            let kind = &mut self.grids[offset].kind;
            match fact.name.as_str() {
                "blaze" => *kind = Kind::Fire,
                "doused" | "ashes" if *kind == Kind::Fire => *kind = Kind::Normal,
                "doused" | "ashes" => {}
                _ => continue,
            }
            self.fire_seen[offset] = turn.round;
        }
    }

    /// Updates the cell that `view` shows. A neighbour comes without `signals`.
    pub(crate) fn learn(
        &mut self,
        view: &Json,
        round: i32,
        signals: Option<Vec<i32>>,
        exact: bool,
    ) -> Option<Grid> {
        let offset = self.offset(Location::read(&view["at"])?)?;
        let grid = self.grids.get_mut(offset)?;
        let top = Layer::read(&view["top"]);
        // Earlier signals describe the stack for as long as the same layer is on top.
        if signals.is_some() || top.map(Layer::id) != grid.top.map(Layer::id) {
            grid.signals = signals;
        }
        if exact || !grid.has_exact_cost {
            grid.move_cost = view["move_cost"].as_number();
        }
        grid.has_exact_cost |= exact;
        grid.kind = Kind::read(&view["kind"]).unwrap_or(grid.kind);
        grid.seen = Some(round);
        grid.top = top;
        grid.agents = view["agents"].numbers();
        Some(grid.clone())
    }

    fn offset(&self, at: Location) -> Option<usize> {
        let on_map = (0..self.rows).contains(&at.row) && (0..self.cols).contains(&at.col);
        on_map.then(|| (at.row * self.cols + at.col) as usize)
    }

    #[track_caller]
    fn offset_on_map(&self, at: Location) -> usize {
        let Some(offset) = self.offset(at) else {
            panic!("({}, {}) is off the {} x {} map", at.row, at.col, self.rows, self.cols)
        };
        offset
    }
}

impl Index<Location> for Map {
    type Output = Grid;

    #[track_caller]
    fn index(&self, at: Location) -> &Grid {
        &self.grids[self.offset_on_map(at)]
    }
}
