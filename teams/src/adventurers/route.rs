//! The cheapest ways from an adventurer, where time, traps and hunters all have a price.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ares_protocol::{Direction, Location};

use super::chart::Chart;

/// What a round is worth, in energy.
pub const ROUND: u64 = 3;

/// Beyond this many moves, there is no telling where a chase has got to.
const FORESIGHT: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub to: Location,
    pub price: u64,
    pub moves: u32,
    pub first: Direction,
}

/// Yields a route to each grid that can be reached, the cheapest first.
pub struct Routes<'a> {
    chart: &'a Chart,
    best: Vec<Option<Route>>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

impl<'a> Routes<'a> {
    pub fn from(chart: &'a Chart, at: Location) -> Self {
        let mut routes = Self { chart, best: vec![None; chart.area()], queue: BinaryHeap::new() };
        routes.offer(Route { to: at, price: 0, moves: 0, first: Direction::StayPut });
        routes
    }

    fn offer(&mut self, route: Route) {
        if let Some(offset) = self.chart.offset(route.to)
            && self.best[offset].is_none_or(|known| route.price < known.price)
        {
            self.best[offset] = Some(route);
            self.queue.push(Reverse((route.price, offset)));
        }
    }
}

impl Iterator for Routes<'_> {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        let route = loop {
            let Reverse((price, offset)) = self.queue.pop()?;
            if let Some(route) = self.best[offset].filter(|route| route.price == price) {
                break route;
            }
        };
        for direction in Direction::AROUND {
            let (to, moves) = (route.to.step(direction), route.moves + 1);
            if let Some(loss) = loss(self.chart, to, moves) {
                let first = if moves == 1 { direction } else { route.first };
                self.offer(Route { to, price: route.price + ROUND + loss, moves, first });
            }
        }
        Some(route)
    }
}

/// The energy that it may cost to enter a grid with the move of this number, if it can be entered.
pub fn loss(chart: &Chart, to: Location, moves: u32) -> Option<u64> {
    let grid = chart.grid(to).filter(|grid| grid.is_open())?;
    let mut loss = u64::from(grid.move_cost) + u64::from(grid.trap);
    for hunter in &chart.hunters {
        // What it costs to pass a hunter must not lapse, or dawdling would seem to avoid it.
        let reach = if hunter.is_awake && moves <= FORESIGHT { moves } else { 1 };
        let blows = match hunter.at.distance(to) {
            0 => 3,
            distance => u64::from(distance <= reach),
        };
        loss += blows * u64::from(hunter.damage);
    }
    Some(loss)
}
