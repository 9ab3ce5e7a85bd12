//! How one agent gets to a site with the energy to work there.
//!
//! These sums never promise more energy than the game gives, so a schedule holds when it is played.

use ares_wid::rules::Recharge;

use super::atlas::{Atlas, Pace};
use crate::ceiling::survey::Survey;

/// An agent as it is at the end of `round`. It is dead at energy 0.
#[derive(Clone, Copy)]
pub struct Worker {
    pub stop: usize,
    pub round: i64,
    pub energy: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Manner {
    pub pace: Pace,
    /// Leaves a save to whoever can make it first, in the crew or not.
    pub hasty: bool,
    /// Keeps no energy back for the way to a charger.
    pub reckless: bool,
    /// Would rather die of the work than sleep first.
    pub selfless: bool,
    /// Goes by a charger even with energy enough.
    pub tops_up: bool,
    /// Of a full charge, the sixteenths to take on beyond the need.
    pub spare: i64,
}

#[derive(Clone, Copy)]
pub struct Trip {
    /// On the site and ready to work.
    pub ready: Worker,
    /// Full charges before the rest of the trip, each as [`Guide::relay`] gives it.
    pub relays: usize,
    /// A charger on the way, and the last round of sleep there.
    pub by: Option<(usize, i64)>,
    pub is_fatal: bool,
}

pub struct Guide<'a> {
    atlas: &'a Atlas,
    pub upkeep: i64,
    /// From a round of sleep that recharges, after the upkeep.
    pub gain: i64,
    /// The most that sleep leaves an agent with.
    pub full: i64,
    /// By stop.
    recharges: Vec<bool>,
    /// By stop: the charger that takes least energy to reach, and that energy.
    pub refuges: Vec<Option<(usize, i64)>>,
    pub sleeps_anywhere: bool,
}

impl<'a> Guide<'a> {
    pub fn new(survey: &Survey, atlas: &'a Atlas) -> Self {
        let energy = &survey.rules().energy;
        let upkeep = i64::from(energy.upkeep.0);
        let refuge = |stop| {
            let way = |charger| Some((charger, atlas.leg(stop, charger, Pace::Thrifty)?.energy));
            atlas.chargers.clone().filter_map(way).min_by_key(|&(_, energy)| energy)
        };
        Self {
            atlas,
            upkeep,
            gain: i64::from(energy.charge.0) - upkeep,
            full: i64::from(energy.max.0) - upkeep,
            recharges: atlas.stops.iter().map(|&at| survey.recharges_at(at)).collect(),
            refuges: (0..atlas.stops.len()).map(refuge).collect(),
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
    pub fn trip(&self, worker: Worker, site: usize, cost: i64, manner: Manner) -> Option<Trip> {
        if worker.energy <= 0 {
            return None;
        }
        let arrived = self.walk(worker, site, manner.pace);
        let direct = |need| {
            let ready = self.sleep_for(arrived?, need)?;
            Some(Trip { ready, relays: 0, by: None, is_fatal: ready.energy <= cost })
        };
        let reserve = match self.refuges[site] {
            Some((_, energy)) if !manner.reckless && !self.recharges[site] => energy,
            _ => 0,
        };
        let need = if manner.selfless { 1 } else { cost + 1 + reserve };
        let detour = || self.by_charger(worker, site, need, manner);
        let topped_up = if manner.tops_up && worker.stop != site { detour() } else { None };
        topped_up.or_else(|| direct(need)).or_else(detour).or_else(|| direct(1)).or_else(|| {
            let rest = self.trip(self.relay(worker, site)?, site, cost, manner)?;
            Some(Trip { relays: rest.relays + 1, ..rest })
        })
    }

    /// Fully charged on the charger in reach that is nearest to `site`, if that is a step forward.
    pub fn relay(&self, worker: Worker, site: usize) -> Option<Worker> {
        let rank = |worker: &Worker| {
            self.atlas.leg(worker.stop, site, Pace::Thrifty).map(|leg| (leg.energy, -worker.energy))
        };
        let charged =
            |charger| self.sleep_for(self.walk(worker, charger, Pace::Thrifty)?, self.full);
        let ahead = |next: &Worker| rank(next).is_some() && rank(next) < rank(&worker);
        self.atlas.chargers.clone().filter_map(charged).filter(ahead).min_by_key(rank)
    }

    fn by_charger(&self, worker: Worker, site: usize, need: i64, manner: Manner) -> Option<Trip> {
        let by = |charger| {
            let onward = self.atlas.leg(charger, site, manner.pace)?;
            let least = need + onward.energy;
            let wanted = least.max(self.full.min(least + self.full * manner.spare / 16));
            let charged = self.sleep_for(self.walk(worker, charger, manner.pace)?, wanted)?;
            let ready = self.walk(charged, site, manner.pace)?;
            Some(Trip { ready, relays: 0, by: Some((charger, charged.round)), is_fatal: false })
        };
        self.atlas
            .chargers
            .clone()
            .filter_map(by)
            .min_by_key(|trip| trip.ready.round * self.gain - trip.ready.energy)
    }

    /// Where the rules allow, it sleeps whenever the next move would kill it.
    fn walk(&self, worker: Worker, to: usize, pace: Pace) -> Option<Worker> {
        let leg = self.atlas.leg(worker.stop, to, pace)?;
        let (round, energy) = (worker.round + leg.moves, worker.energy - leg.energy);
        if energy > 0 {
            return Some(Worker { stop: to, round, energy });
        }
        let gain = self.gain.min(self.full - leg.dearest_move);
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
