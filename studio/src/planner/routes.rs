//! The ways between the places that matter: sites, charging cells and start places.

use ares_protocol::{Direction, Location};
use ares_teams::cells::Cells;
use ares_teams::search::Search;
use ares_wid::rules::Recharge;

use crate::ceiling::start::GameStart;

/// A large world is cut down to the sites nearest to the start places.
const MOST_SITES: usize = 400;
const FEWEST_SITES: usize = 12;
/// The limit on sites times cells, which bounds the time of the searches.
const MOST_SEARCHED: usize = 2_000_000;
const MOST_CHARGERS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RouteKind {
    /// The fewest moves.
    Fastest,
    /// The least energy, with the sleep that wins it back.
    Cheapest,
}

/// The walk between two stops. Its energies include the upkeep.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leg {
    pub moves: i64,
    pub energy: i64,
    pub costliest_move: i64,
}

/// Stops are numbered: first the sites, then the chargers, then each agent's start place.
pub struct Routes {
    /// Positions in [`GameStart::sites`].
    pub sites: Vec<usize>,
    pub chargers: std::ops::Range<usize>,
    pub stops: Vec<Location>,
    /// Each cell's position among those that the plan may use.
    positions: Cells<Option<u32>>,
    /// By the stop that they lead to, then by route.
    ways: Vec<[Ways; 2]>,
}

struct Ways {
    /// The walk from each stop.
    legs: Vec<Option<Leg>>,
    /// The next move from each position.
    next_moves: Vec<Direction>,
}

impl Routes {
    pub fn new(start: &GameStart) -> Self {
        let (region, positions, sites) = explore(start);
        let energy = &start.rules().energy;
        let needs_chargers = energy.recharge != Recharge::Anywhere && energy.charge > energy.upkeep;
        let is_charger = |at: &&Location| needs_chargers && start.recharges_at(**at);
        let chargers: Vec<_> = region.iter().filter(is_charger).collect();

        let mut stops: Vec<_> = sites.iter().map(|&site| start.sites[site].at).collect();
        stops.extend(
            chargers.iter().copied().step_by(chargers.len().div_ceil(MOST_CHARGERS).max(1)),
        );
        let chargers = sites.len()..stops.len();
        stops.extend(start.starts());
        let mut routes = Self { sites, chargers, stops, positions, ways: Vec::new() };
        let ways = |to| {
            [RouteKind::Fastest, RouteKind::Cheapest]
                .map(|route| routes.ways_to(start, &region, to, route))
        };
        routes.ways = routes.stops[..routes.chargers.end].iter().copied().map(ways).collect();
        routes
    }

    pub fn leg(&self, from: usize, to: usize, route: RouteKind) -> Option<Leg> {
        self.ways[to][route as usize].legs[from]
    }

    /// The next move from `at` towards the stop `to`.
    pub fn next_move(&self, at: Location, to: usize, route: RouteKind) -> Direction {
        let position = self.positions[at].expect("agents stay in the planned region");
        self.ways[to][route as usize].next_moves[position as usize]
    }

    /// Searches backwards from `to`, so a cell's cost is that of entering it and walking on.
    fn ways_to(
        &self,
        start: &GameStart,
        region: &[Location],
        to: Location,
        route: RouteKind,
    ) -> Ways {
        let (world, energy) = (start.world(), &start.rules().energy);
        let gain = match energy.recharge {
            Recharge::Anywhere => i64::from((energy.charge - energy.upkeep).0),
            _ => 0,
        };
        let entering = |at: Location, onward: Leg| {
            let cost = i64::from(world[at].move_cost.0) + i64::from(energy.upkeep.0);
            let leg = Leg {
                moves: onward.moves + 1,
                energy: onward.energy + cost,
                costliest_move: onward.costliest_move.max(cost),
            };
            let rank = match route {
                RouteKind::Fastest => leg.moves,
                RouteKind::Cheapest => leg.energy + gain * leg.moves,
            };
            let is_survivable =
                !world[at].kind.is_deadly() && cost < energy.initial.max(energy.max).0.into();
            is_survivable.then_some((rank, leg))
        };
        let mut legs = vec![None; region.len()];
        let mut enter = |(_, onward): (i64, Leg), at| {
            legs[self.positions[at]? as usize] = Some(onward);
            entering(at, onward)
        };
        let origin = enter((0, Leg::default()), to).map(|cost| (to, cost));
        let mut search = Search::new(start.size(), origin, enter);
        search.by_ref().for_each(drop);
        let next_moves = region.iter().map(|&at| search.way_back(at)).collect();
        let legs = self.stops.iter().map(|&stop| legs[self.positions[stop]? as usize]).collect();
        Ways { legs, next_moves }
    }
}

/// The region around the start places: its cells, the position of each among them, and its sites.
fn explore(start: &GameStart) -> (Vec<Location>, Cells<Option<u32>>, Vec<usize>) {
    let world = start.world();
    let (mut region, mut sites) = (Vec::new(), Vec::new());
    let mut positions = Cells::filled(start.size(), None);
    let mut ring: Vec<_> = start.starts().collect();
    for _ in 0..start.rules().game.rounds {
        let inner = region.len();
        for at in ring {
            if positions[at].is_none() {
                positions[at] = Some(region.len() as u32);
                region.push(at);
                let site = start.sites.binary_search_by_key(&at, |site| site.at);
                sites.extend(site.ok().filter(|_| !world[at].kind.is_deadly()));
            }
        }
        let room = (MOST_SEARCHED / region.len()).clamp(FEWEST_SITES, MOST_SITES);
        if sites.len() > room || inner == region.len() {
            sites.truncate(room);
            break;
        }
        ring = region[inner..].iter().flat_map(|&at| start.safe_around(at)).collect();
    }
    (region, positions, sites)
}
