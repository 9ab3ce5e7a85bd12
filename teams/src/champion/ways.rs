//! The best ways between cells, weighing rounds against energy.

use std::collections::BTreeMap;

use ares_protocol::{Direction, GridKind, Location};

use super::board::Board;
use crate::cells::Cells;
use crate::search::Search;

/// On a larger map, the planner takes a straight line for each trip. A search for each is too slow.
const LARGEST_SEARCHED: i32 = 1600;
/// A cell that costs this much more than was thought calls for new ways at once.
pub const SURPRISE: u32 = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trip {
    price: u32,
    pub moves: u32,
    pub energy: u32,
}

/// Where a way ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Cell(Location),
    Charger,
}

pub struct Ways {
    /// The energy that entering takes, or `None` for a closed cell. It is a copy, so that a way is
    /// the same for every agent, whenever that agent works it out.
    costs: Cells<Option<u32>>,
    /// Cells of one number lead to each other. Closed cells have 0.
    regions: Cells<u32>,
    chargers: Vec<Location>,
    round_price: u32,
    round: u32,
    /// For each cell, the trip that starts by entering it.
    fields: BTreeMap<Goal, Cells<Option<Trip>>>,
}

impl Ways {
    pub fn new(board: &Board) -> Self {
        let size = board.sites.size();
        let (mut costs, mut regions) = (Cells::filled(size, None), Cells::filled(size, 0));
        board.places().for_each(|at| costs[at] = entry_cost(board, at));
        for (number, first) in (1..).zip(board.places()) {
            let mut open = vec![first];
            while let Some(at) = open.pop() {
                if costs.get(at).is_some_and(Option::is_some) && regions[at] == 0 {
                    regions[at] = number;
                    open.extend(Direction::AROUND.map(|direction| at.step(direction)));
                }
            }
        }
        let is_charger = |&at: &Location| board.sites[at].kind == GridKind::Charging;
        Self {
            chargers: board.places().filter(|&at| costs[at].is_some()).filter(is_charger).collect(),
            costs,
            regions,
            round_price: board.rules.round_price().0,
            round: board.round,
            fields: BTreeMap::new(),
        }
    }

    /// Starts again from the board's costs if these are old, or far too low beside some agent.
    pub fn refresh(&mut self, board: &Board) {
        let is_surprise = |at: Location| match self.costs.get(at) {
            Some(&Some(old)) => entry_cost(board, at).is_none_or(|new| new > old + SURPRISE),
            _ => false,
        };
        let mut near = board.members.iter().flat_map(|member| member.at.square(1));
        let period = if self.is_large() { 64 } else { 12 };
        if board.round <= 3 || board.round >= self.round + period || near.any(is_surprise) {
            *self = Self::new(board);
        }
    }

    /// For planning: the trip to `to` from each of `places`.
    pub fn trips(&mut self, places: &[Location], to: Location) -> Vec<Option<Trip>> {
        let straight = |from: Location| {
            let moves = from.distance(to) + from.distance(to) / 8;
            Trip { price: 0, moves, energy: 3 * moves }
        };
        if self.is_large() {
            return places.iter().map(|&at| self.connects(at, to).then(|| straight(at))).collect();
        }
        let field = self.field(Goal::Cell(to));
        let trip = |&from: &Location| match from == to {
            true => Some(Trip::default()),
            false => first_step(field, from).map(|(trip, _)| trip),
        };
        places.iter().map(trip).collect()
    }

    pub fn connects(&self, from: Location, to: Location) -> bool {
        self.regions[from] == self.regions[to]
    }

    /// The trip, and the cell to enter first. That is `from` for an agent that has arrived.
    pub fn way(&mut self, from: Location, goal: Goal) -> Option<(Trip, Location)> {
        if goal == Goal::Cell(from) || (goal == Goal::Charger && self.chargers.contains(&from)) {
            return Some((Trip::default(), from));
        }
        first_step(self.field(goal), from)
    }

    fn is_large(&self) -> bool {
        let (rows, cols) = self.costs.size();
        rows * cols > LARGEST_SEARCHED
    }

    fn field(&mut self, goal: Goal) -> &Cells<Option<Trip>> {
        let Self { costs, chargers, round_price, fields, .. } = self;
        fields.entry(goal).or_insert_with(|| {
            let enter = |trip: Trip, at: Location| {
                let cost = costs[at]?;
                Some(Trip {
                    price: trip.price.saturating_add(cost).saturating_add(*round_price),
                    moves: trip.moves + 1,
                    energy: trip.energy.saturating_add(cost),
                })
            };
            let ends = match &goal {
                Goal::Cell(at) => std::slice::from_ref(at),
                Goal::Charger => chargers,
            };
            let ends = ends.iter().filter_map(|&at| Some((at, enter(Trip::default(), at)?)));
            let mut field = Cells::filled(costs.size(), None);
            Search::new(costs.size(), ends, enter).for_each(|(at, trip)| field[at] = Some(trip));
            field
        })
    }
}

fn first_step(field: &Cells<Option<Trip>>, from: Location) -> Option<(Trip, Location)> {
    let around = Direction::AROUND.into_iter().map(|direction| from.step(direction));
    around.filter_map(|next| Some(((*field.get(next)?)?, next))).min()
}

fn entry_cost(board: &Board, at: Location) -> Option<u32> {
    let (site, rules) = (&board.sites[at], &board.rules);
    let cost = site.cost.saturating_add(rules.upkeep.0);
    (!site.kind.is_deadly() && cost < rules.max_energy.0).then_some(cost)
}
