//! The cheapest ways from an adventurer, where time, traps and hunters all have a price.

use ares_protocol::{Direction, Location};

use super::map::DungeonMap;
use crate::search::Search;

/// What a round is worth, in energy.
pub const ROUND: u64 = 3;

/// Beyond this many moves, it cannot be known where a hunter will be.
const FORESIGHT: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub to: Location,
    pub price: u64,
    pub moves: u32,
    pub first: Direction,
}

/// A route to each cell that can be reached, the cheapest first.
pub fn routes(map: &DungeonMap, from: Location) -> impl Iterator<Item = Route> {
    let enter = move |(price, moves, first), to| {
        let first = if moves == 0 { to } else { first };
        Some((price + ROUND + loss(map, to, moves + 1)?, moves + 1, first))
    };
    Search::new(map.cells.size(), [(from, (0, 0, from))], enter).map(
        move |(to, (price, moves, first))| Route {
            to,
            price,
            moves,
            first: from.towards(first).unwrap_or(Direction::StayPut),
        },
    )
}

/// The energy that it may cost to enter a cell with the move of this number, if it can be entered.
pub fn loss(map: &DungeonMap, to: Location, moves: u32) -> Option<u64> {
    let cell = map.cells.get(to).filter(|cell| cell.is_open())?;
    let mut loss = u64::from(cell.move_cost) + u64::from(cell.trap);
    for hunter in &map.hunters {
        // Passing a hunter has a price at any distance, or a slow route would seem to avoid it.
        let reach = if hunter.is_awake && moves <= FORESIGHT { moves } else { 1 };
        let blows = match hunter.at.distance(to) {
            0 => 3,
            distance => u64::from(distance <= reach),
        };
        loss += blows * u64::from(hunter.damage);
    }
    Some(loss)
}
