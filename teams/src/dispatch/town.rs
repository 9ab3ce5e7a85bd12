//! The street plan from the briefing, and the search for the best place to go.

use ares_protocol::{Briefing, GridKind, Location};

use crate::cells::Cells;
use crate::facts::{self, places};
use crate::search::Search;

/// The delay of a cell that cannot be entered.
pub const CLOSED: u8 = u8::MAX;
/// A search looks at no more cells than this, so a turn is short on any map.
const HORIZON: usize = 6000;

pub struct Town {
    /// The rounds that it takes to enter each cell.
    delays: Cells<u8>,
    /// As the briefing gave them.
    pub kinds: Cells<GridKind>,
    pub refuges: Vec<Location>,
    pub hydrants: Vec<Location>,
    /// The kinds of feature that block, and may come and go.
    pub obstacles: Vec<String>,
    /// Whether a cell that burns may stop burning.
    pub fire_changes: bool,
}

pub struct Route {
    pub goal: Location,
    /// The next one is last.
    pub steps: Vec<Location>,
    /// In rounds, with the expected waits.
    pub length: u32,
}

impl Town {
    pub fn new(briefing: &Briefing) -> Self {
        let map = &briefing.map;
        let blocking =
            |fixed| facts::obstacles(map).filter(move |it| it.1 == fixed).map(|(kind, _)| kind);
        let fire_changes = facts::fire_changes(map);
        let mut delays = Cells::from_map(map, |_, cell| match cell.kind {
            GridKind::Fire if fire_changes => 1,
            kind if kind.is_deadly() => CLOSED,
            _ => 1,
        });
        for at in places(&map.facts, &Vec::from_iter(blocking(true))) {
            delays[at] = CLOSED;
        }
        Self {
            delays,
            kinds: Cells::from_map(map, |_, cell| cell.kind),
            refuges: places(&map.facts, &["refuge"]).collect(),
            hydrants: places(&map.facts, &["hydrant"]).collect(),
            obstacles: blocking(false).map(str::to_owned).collect(),
            fire_changes,
        }
    }

    pub fn is_open(&self, at: Location) -> bool {
        self.delays.get(at).is_some_and(|&delay| delay != CLOSED)
    }

    /// The route with the least sum of its length and its goal's price. `goals` come with their
    /// prices. With `searching`, any other cell is a goal too, at that price plus its `extra`.
    /// `obstructions` raise the delays of some cells.
    pub fn best_route(
        &self,
        from: Location,
        obstructions: &[(Location, u8)],
        goals: &[(Location, u32)],
        searching: Option<u32>,
        extra: impl Fn(Location) -> u32,
    ) -> Option<Route> {
        let lowest_price = goals.iter().map(|&(_, price)| price).chain(searching).min()?;
        let mut delays = self.delays.clone();
        for &(at, delay) in obstructions {
            delays[at] = delays[at].max(delay);
        }
        let mut prices = Cells::filled(delays.size(), None::<u32>);
        for &(at, price) in goals {
            if let Some(known) = prices.get_mut(at) {
                *known = Some(known.map_or(price, |known| known.min(price)));
            }
        }
        let mut search = Search::new(delays.size(), [(from, 0)], |length, at| {
            (delays[at] != CLOSED).then(|| length + u32::from(delays[at]))
        });
        let (mut best, mut least) = (None, u32::MAX);
        for (at, length) in search.by_ref().take(HORIZON) {
            if length + lowest_price >= least {
                break;
            }
            if let Some(price) = prices[at].or_else(|| Some(searching? + extra(at)))
                && length + price < least
            {
                (best, least) = (Some((at, length)), length + price);
            }
        }
        let (goal, length) = best?;
        Some(Route { goal, steps: search.steps_back(goal).collect(), length })
    }
}
