//! How one agent gets to a site with the energy to work there.
//!
//! These sums never promise more energy than the game gives, so a schedule holds when it is played.

use ares_wid::rules::Recharge;

use super::routes::{RouteKind, Routes};
use crate::ceiling::start::GameStart;

/// An agent as it is at the end of `round`. It is dead at energy 0.
#[derive(Clone, Copy)]
pub struct Worker {
    pub stop: usize,
    pub round: i64,
    pub energy: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TripOptions {
    pub route: RouteKind,
    /// Leaves a save to whoever can make it first, in the crew or not.
    pub anyone_saves: bool,
    /// Keeps no energy back for the way to a charger.
    pub keeps_no_reserve: bool,
    /// Would rather die of the work than sleep first.
    pub may_die: bool,
    /// Goes by a charger even with energy enough.
    pub tops_up: bool,
    /// How much to charge beyond the need, in sixteenths of a full charge.
    pub spare: i64,
}

#[derive(Clone, Copy)]
pub struct Trip {
    /// On the site and ready to work.
    pub ready: Worker,
    /// Full charges before the rest of the trip, each as [`TripFinder::relay`] gives it.
    pub relays: usize,
    /// A charger on the way, and the last round of sleep there.
    pub by: Option<(usize, i64)>,
    pub is_fatal: bool,
}

pub struct TripFinder<'a> {
    routes: &'a Routes,
    pub upkeep: i64,
    /// The energy gained in a round of sleep that recharges, after the upkeep.
    pub gain: i64,
    /// The most that sleep leaves an agent with.
    pub full: i64,
    /// Whether sleep recharges at each stop.
    recharges: Vec<bool>,
    /// By stop: the charger that takes least energy to reach, and that energy.
    pub nearest_chargers: Vec<Option<(usize, i64)>>,
    pub sleeps_anywhere: bool,
}

impl<'a> TripFinder<'a> {
    pub fn new(start: &GameStart, routes: &'a Routes) -> Self {
        let energy = &start.rules().energy;
        let upkeep = i64::from(energy.upkeep.0);
        let nearest_charger = |stop| {
            let way =
                |charger| Some((charger, routes.leg(stop, charger, RouteKind::Cheapest)?.energy));
            routes.chargers.clone().filter_map(way).min_by_key(|&(_, energy)| energy)
        };
        Self {
            routes,
            upkeep,
            gain: i64::from(energy.charge.0) - upkeep,
            full: i64::from(energy.max.0) - upkeep,
            recharges: routes.stops.iter().map(|&at| start.recharges_at(at)).collect(),
            nearest_chargers: (0..routes.stops.len()).map(nearest_charger).collect(),
            sleeps_anywhere: energy.recharge == Recharge::Anywhere,
        }
    }

    /// Its energy if it sleeps where it is until the end of `round`.
    pub fn rested(&self, worker: Worker, round: i64) -> i64 {
        let rounds = round - worker.round;
        let drained = worker.energy - rounds * self.upkeep;
        if !self.recharges[worker.stop] || worker.energy <= 0 {
            return drained;
        }
        let first = (worker.energy + self.gain).min(self.full);
        drained.max((first + (rounds - 1) * self.gain).min(self.full))
    }

    /// The soonest way to be on `site` and live through work that takes `cost`, or else to die of it.
    pub fn trip(
        &self,
        worker: Worker,
        site: usize,
        cost: i64,
        options: TripOptions,
    ) -> Option<Trip> {
        if worker.energy <= 0 {
            return None;
        }
        let arrived = self.walk(worker, site, options.route);
        let direct = |need| {
            let ready = self.sleep_for(arrived?, need)?;
            Some(Trip { ready, relays: 0, by: None, is_fatal: ready.energy <= cost })
        };
        let reserve = match self.nearest_chargers[site] {
            Some((_, energy)) if !options.keeps_no_reserve && !self.recharges[site] => energy,
            _ => 0,
        };
        let need = if options.may_die { 1 } else { cost + 1 + reserve };
        let detour = || self.by_charger(worker, site, need, options);
        let topped_up = if options.tops_up && worker.stop != site { detour() } else { None };
        topped_up.or_else(|| direct(need)).or_else(detour).or_else(|| direct(1)).or_else(|| {
            let rest = self.trip(self.relay(worker, site)?, site, cost, options)?;
            Some(Trip { relays: rest.relays + 1, ..rest })
        })
    }

    /// The worker after a full charge on the reachable charger nearest to `site`, if that is progress.
    pub fn relay(&self, worker: Worker, site: usize) -> Option<Worker> {
        let rank = |worker: &Worker| {
            self.routes
                .leg(worker.stop, site, RouteKind::Cheapest)
                .map(|leg| (leg.energy, -worker.energy))
        };
        let charged =
            |charger| self.sleep_for(self.walk(worker, charger, RouteKind::Cheapest)?, self.full);
        let ahead = |next: &Worker| rank(next).is_some() && rank(next) < rank(&worker);
        self.routes.chargers.clone().filter_map(charged).filter(ahead).min_by_key(rank)
    }

    fn by_charger(
        &self,
        worker: Worker,
        site: usize,
        need: i64,
        options: TripOptions,
    ) -> Option<Trip> {
        let by = |charger| {
            let onward = self.routes.leg(charger, site, options.route)?;
            let least = need + onward.energy;
            let wanted = least.max(self.full.min(least + self.full * options.spare / 16));
            let charged = self.sleep_for(self.walk(worker, charger, options.route)?, wanted)?;
            let ready = self.walk(charged, site, options.route)?;
            Some(Trip { ready, relays: 0, by: Some((charger, charged.round)), is_fatal: false })
        };
        self.routes
            .chargers
            .clone()
            .filter_map(by)
            .min_by_key(|trip| trip.ready.round * self.gain - trip.ready.energy)
    }

    /// Where the rules allow, it sleeps whenever the next move would kill it.
    fn walk(&self, worker: Worker, to: usize, route: RouteKind) -> Option<Worker> {
        let leg = self.routes.leg(worker.stop, to, route)?;
        let (round, energy) = (worker.round + leg.moves, worker.energy - leg.energy);
        if energy > 0 {
            return Some(Worker { stop: to, round, energy });
        }
        let gain = self.gain.min(self.full - leg.costliest_move);
        (self.sleeps_anywhere && gain > 0).then(|| {
            let sleeps = -energy / gain + 1;
            Worker { stop: to, round: round + sleeps, energy: energy + sleeps * gain }
        })
    }

    fn sleep_for(&self, worker: Worker, energy: i64) -> Option<Worker> {
        if worker.energy >= energy {
            return Some(worker);
        }
        (self.recharges[worker.stop] && self.gain > 0 && energy <= self.full).then(|| {
            let round = worker.round + (energy - worker.energy - 1) / self.gain + 1;
            Worker { round, energy: self.rested(worker, round), ..worker }
        })
    }
}
