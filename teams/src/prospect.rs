//! Which site to take next: the life that it promises, against the rounds that it takes.

use std::cmp::Reverse;

use ares_protocol::Location;

use crate::belief::Hope;
use crate::path::Pricing;
use crate::rescuer::Rescuer;

/// How many of the nearest sites are compared, which keeps the search short on a large map.
const SHORTLIST: usize = 12;

/// The rounds that a site is expected to take, once its crew is there.
pub const WORK_ROUNDS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub site: Location,
    /// Worth for each round of walking and work. Only its ratio to another means anything.
    pub rate: u64,
    /// The agents to send.
    pub crew: u32,
}

impl Rescuer {
    /// The nearest open sites.
    pub fn prospects(&self, shortlist: usize) -> Vec<Prospect> {
        let belief = &self.belief;
        let plain_move = u64::from((belief.rules.round_price() + belief.rules.upkeep).0) + 2;
        let (mut found, mut likely) = (Vec::new(), 0);
        for (at, (price, _)) in belief.search(belief.at, Pricing::Timely) {
            let grid = &belief.cells[at];
            let is_likely = grid.probed || grid.hope == Hope::Strong;
            if grid.life > 0 && (is_likely || found.len() < shortlist) && self.is_open(grid.at) {
                found.push(self.appraise(grid.at, 10 * price / plain_move));
                likely += usize::from(is_likely);
            }
            if likely == shortlist {
                break;
            }
        }
        found
    }

    /// A site judged as the crow flies, without a search.
    pub fn prospect(&self, site: Location) -> Prospect {
        self.appraise(site, 10 * u64::from(self.belief.at.distance(site)))
    }

    fn appraise(&self, site: Location, tenths_of_rounds: u64) -> Prospect {
        let worth = u64::from(self.belief.worth(&self.belief.cells[site]));
        let rate = 1000 * worth / (tenths_of_rounds + 10 * u64::from(WORK_ROUNDS));
        Prospect { site, rate, crew: self.crew_for(site) }
    }

    /// At least a pair: the next layer may be heavier, and one can save while the other digs.
    pub fn crew_for(&self, site: Location) -> u32 {
        let pair = 2.min(self.belief.rules.max_lift).min(self.belief.team.len() as u32);
        self.belief.cells[site].need.unwrap_or(1).max(pair)
    }

    /// The rate of the agent's present site, or 0 without one.
    pub fn present_rate(&self) -> u64 {
        self.site().map_or(0, |site| self.prospect(site).rate)
    }

    /// The agent's own choice among the nearest sites.
    pub fn choose(&mut self) -> Option<Location> {
        self.choose_by(|_| {})
    }

    /// As [`Self::choose`], after `revise` has had its say. Agents that stand together reckon
    /// alike, so they split into crews without a word: the best site gets the lowest ids.
    pub fn choose_by(&mut self, revise: impl FnOnce(&mut Vec<Prospect>)) -> Option<Location> {
        let mut prospects = if self.may_search() { self.prospects(SHORTLIST) } else { Vec::new() };
        revise(&mut prospects);
        prospects.sort_by_key(|prospect| (Reverse(prospect.rate), prospect.site));
        let Some(best) = prospects.first() else {
            self.search_later();
            return None;
        };
        let (rank, present) = (self.rank(), self.belief.company.len() as u32);
        let (mut sent, mut last) = (0, best.site);
        for prospect in prospects.iter().filter(|prospect| prospect.rate >= best.rate / 3) {
            if sent == 0 || sent + prospect.crew <= present {
                (sent, last) = (sent + prospect.crew, prospect.site);
            }
            if rank < sent {
                break;
            }
        }
        Some(last)
    }
}
