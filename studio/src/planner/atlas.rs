//! The ways between the places that matter: sites, charging grids and start places.

use ares_protocol::{Direction, Location};
use ares_teams::cells::Cells;
use ares_teams::search::Search;
use ares_wid::rules::Recharge;

use crate::ceiling::survey::Survey;

/// A large world is cut down to the sites nearest to the start places.
const MOST_SITES: usize = 400;
const FEWEST_SITES: usize = 12;
/// Sites times grids.
const MOST_SEARCHED: usize = 2_000_000;
const MOST_CHARGERS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// The fewest moves.
    Quick,
    /// The least energy, with the sleep that wins it back.
    Thrifty,
}

/// Its energies include the upkeep.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Each grid's position among those that the plan may use.
    positions: Cells<Option<u32>>,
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
        let ways =
            |to| [Pace::Quick, Pace::Thrifty].map(|pace| atlas.ways_to(survey, &region, to, pace));
        atlas.ways = atlas.stops[..atlas.chargers.end].iter().copied().map(ways).collect();
        atlas
    }

    pub fn leg(&self, from: usize, to: usize, pace: Pace) -> Option<Leg> {
        self.ways[to][pace as usize].legs[from]
    }

    /// The next move from `at` towards the stop `to`.
    pub fn signpost(&self, at: Location, to: usize, pace: Pace) -> Direction {
        let position = self.positions[at].expect("agents stay in the planned region");
        self.ways[to][pace as usize].signposts[position as usize]
    }

    /// Searches backwards from `to`, so a grid's cost is that of entering it and walking on.
    fn ways_to(&self, survey: &Survey, region: &[Location], to: Location, pace: Pace) -> Ways {
        let (world, energy) = (survey.world(), &survey.rules().energy);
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
                Pace::Quick => leg.moves,
                Pace::Thrifty => leg.energy + gain * leg.moves,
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
        let start = enter((0, Leg::default()), to).map(|cost| (to, cost));
        let mut search = Search::new(survey.size(), start, enter);
        search.by_ref().for_each(drop);
        let signposts = region.iter().map(|&at| search.way_back(at)).collect();
        let legs = self.stops.iter().map(|&stop| legs[self.positions[stop]? as usize]).collect();
        Ways { legs, signposts }
    }
}

/// The region around the start places: its grids, the position of each among them, and its sites.
fn explore(survey: &Survey) -> (Vec<Location>, Cells<Option<u32>>, Vec<usize>) {
    let world = survey.world();
    let (mut region, mut sites) = (Vec::new(), Vec::new());
    let mut positions = Cells::filled(survey.size(), None);
    let mut ring: Vec<_> = survey.starts().collect();
    for _ in 0..survey.rules().game.rounds {
        let inner = region.len();
        for at in ring {
            if positions[at].is_none() {
                positions[at] = Some(region.len() as u32);
                region.push(at);
                let site = survey.sites.binary_search_by_key(&at, |site| site.at);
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
