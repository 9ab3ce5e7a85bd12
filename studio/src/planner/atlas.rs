//! The ways between the places that matter: sites, charging grids and start places.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ares_protocol::{Direction, Location};
use ares_wid::rules::Recharge;

use crate::ceiling::survey::Survey;

/// A large world is cut down to the sites nearest to the start places.
const MOST_SITES: usize = 400;
const FEWEST_SITES: usize = 12;
/// Sites times grids.
const MOST_SEARCHED: usize = 2_000_000;
const MOST_CHARGERS: usize = 12;
const OUTSIDE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// The fewest moves.
    Quick,
    /// The least energy, with the sleep that wins it back.
    Thrifty,
}

/// Its energies include the upkeep.
#[derive(Clone, Copy, Default)]
pub struct Leg {
    pub moves: i64,
    pub energy: i64,
    pub dearest_move: i64,
}

/// Stops are numbered: first the sites, then the chargers, then each agent's start place.
pub struct Atlas {
    /// Positions in the survey's list.
    pub sites: Vec<usize>,
    pub chargers: std::ops::Range<usize>,
    pub stops: Vec<Location>,
    /// By the map's offset, a grid's position among those that the plan may use.
    positions: Vec<u32>,
    /// By the stop that they lead to, then by pace.
    ways: Vec<[Ways; 2]>,
}

struct Ways {
    /// By stop.
    legs: Vec<Option<Leg>>,
    /// By position.
    signposts: Vec<Direction>,
}

impl Atlas {
    pub fn new(survey: &Survey) -> Self {
        let (region, positions, sites) = explore(survey);
        let energy = &survey.rules().energy;
        let needs_chargers = energy.recharge != Recharge::Anywhere && energy.charge > energy.upkeep;
        let is_charger = |at: &&Location| needs_chargers && survey.recharges_at(**at);
        let chargers: Vec<_> = region.iter().filter(is_charger).collect();

        let mut stops: Vec<_> = sites.iter().map(|&site| survey.sites[site].at).collect();
        stops.extend(
            chargers.iter().copied().step_by(chargers.len().div_ceil(MOST_CHARGERS).max(1)),
        );
        let chargers = sites.len()..stops.len();
        stops.extend(survey.starts());
        let mut atlas = Self { sites, chargers, stops, positions, ways: Vec::new() };
        let ways = |to| {
            [Pace::Quick, Pace::Thrifty].map(|pace| atlas.ways_to(survey, region.len(), to, pace))
        };
        atlas.ways = atlas.stops[..atlas.chargers.end].iter().copied().map(ways).collect();
        atlas
    }

    pub fn leg(&self, from: usize, to: usize, pace: Pace) -> Option<Leg> {
        self.ways[to][pace as usize].legs[from]
    }

    /// For an agent on the grid at this offset of the map.
    pub fn signpost(&self, offset: usize, to: usize, pace: Pace) -> Direction {
        self.ways[to][pace as usize].signposts[self.positions[offset] as usize]
    }

    /// Searches backwards. A move's cost is that of the grid entered, so a grid's first way is its best.
    fn ways_to(&self, survey: &Survey, grids: usize, to: Location, pace: Pace) -> Ways {
        let (world, energy) = (survey.world(), &survey.rules().energy);
        let position = |at| self.positions[world.offset(at)] as usize;
        let gain = match energy.recharge {
            Recharge::Anywhere => i64::from((energy.charge - energy.upkeep).0),
            _ => 0,
        };
        let entering = |at: Location, onward: Leg| {
            let cost = i64::from(world[at].move_cost.0) + i64::from(energy.upkeep.0);
            let leg = Leg {
                moves: onward.moves + 1,
                energy: onward.energy + cost,
                dearest_move: onward.dearest_move.max(cost),
            };
            let rank = match pace {
                Pace::Quick => (leg.moves, leg.energy),
                Pace::Thrifty => (leg.energy + gain * leg.moves, leg.moves),
            };
            let is_survivable =
                !world[at].kind.is_deadly() && cost < energy.initial.max(energy.max).0.into();
            is_survivable.then_some((rank, leg))
        };
        let (mut legs, mut signposts) = (vec![None; grids], vec![Direction::StayPut; grids]);
        legs[position(to)] = Some(Leg::default());
        let mut queue = BinaryHeap::from([Reverse(((0, 0), to))]);
        while let Some(Reverse((_, at))) = queue.pop() {
            let Some((_, leg)) = legs[position(at)].and_then(|onward| entering(at, onward)) else {
                continue;
            };
            for direction in Direction::AROUND {
                let (down, right) = direction.offset();
                let from = Location::new(at.row - down, at.col - right);
                if world.contains(from) && legs.get(position(from)).is_some_and(Option::is_none) {
                    (legs[position(from)], signposts[position(from)]) = (Some(leg), direction);
                    queue.extend(entering(from, leg).map(|(rank, _)| Reverse((rank, from))));
                }
            }
        }
        Ways { legs: self.stops.iter().map(|&stop| legs[position(stop)]).collect(), signposts }
    }
}

/// Spreads from the start places. Returns the grids, their positions by offset, and their sites.
fn explore(survey: &Survey) -> (Vec<Location>, Vec<u32>, Vec<usize>) {
    let world = survey.world();
    let (mut region, mut positions, mut sites) =
        (Vec::new(), vec![OUTSIDE; survey.area()], Vec::new());
    let mut ring: Vec<_> = survey.starts().collect();
    for _ in 0..survey.rules().game.rounds {
        let inner = region.len();
        for at in ring {
            if positions[world.offset(at)] == OUTSIDE {
                positions[world.offset(at)] = region.len() as u32;
                region.push(at);
                let site = survey
                    .sites
                    .binary_search_by_key(&world.offset(at), |site| world.offset(site.at));
                sites.extend(site.ok().filter(|_| !world[at].kind.is_deadly()));
            }
        }
        let room = (MOST_SEARCHED / region.len()).clamp(FEWEST_SITES, MOST_SITES);
        if sites.len() > room || inner == region.len() {
            sites.truncate(room);
            break;
        }
        ring = region[inner..].iter().flat_map(|&at| survey.safe_around(at)).collect();
    }
    (region, positions, sites)
}
