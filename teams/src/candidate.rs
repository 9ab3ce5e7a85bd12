//! Which site to take next: the life that it may save, for the rounds that it takes.

use std::cmp::Reverse;

use ares_protocol::Location;

use crate::belief::Evidence;
use crate::path::Pricing;
use crate::rescuer::Rescuer;

/// How many of the nearest sites are compared, which keeps the search short on a large map.
const SHORTLIST: usize = 12;

/// The rounds that a site is expected to take, once its crew is there.
pub const WORK_ROUNDS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub site: Location,
    /// Worth for each round of walking and work. Only its ratio to another means anything.
    pub rate: u64,
    /// The agents to send.
    pub crew: u32,
}

impl Rescuer {
    /// The nearest open sites.
    pub fn candidates(&self, shortlist: usize) -> Vec<Candidate> {
        let belief = &self.belief;
        let plain_move = u64::from((belief.rules.round_price() + belief.rules.upkeep).0) + 2;
        let (mut found, mut likely) = (Vec::new(), 0);
        for (at, (price, ..)) in belief.search(belief.at, Pricing::Timely) {
            let cell = &belief.cells[at];
            let is_likely = cell.probed || cell.evidence == Evidence::Strong;
            if cell.life > 0 && (is_likely || found.len() < shortlist) && self.is_open(cell.at) {
                found.push(self.rate_site(cell.at, 10 * price / plain_move));
                likely += usize::from(is_likely);
            }
            if likely == shortlist {
                break;
            }
        }
        found
    }

    /// A site judged by its straight distance, without a search.
    pub fn candidate(&self, site: Location) -> Candidate {
        self.rate_site(site, 10 * u64::from(self.belief.at.distance(site)))
    }

    fn rate_site(&self, site: Location, tenths_of_rounds: u64) -> Candidate {
        let worth = u64::from(self.belief.worth(&self.belief.cells[site]));
        let rate = 1000 * worth / (tenths_of_rounds + 10 * u64::from(WORK_ROUNDS));
        Candidate { site, rate, crew: self.crew_for(site) }
    }

    /// The crew is at least a pair: the next layer may be heavier, and one can save while the other digs.
    pub fn crew_for(&self, site: Location) -> u32 {
        let pair = 2.min(self.belief.rules.max_lift).min(self.belief.team.len() as u32);
        self.belief.cells[site].need.unwrap_or(1).max(pair)
    }

    /// The rate of the agent's present site, or 0 without one.
    pub fn present_rate(&self) -> u64 {
        self.site().map_or(0, |site| self.candidate(site).rate)
    }

    /// The agent's own choice among the nearest sites.
    pub fn choose(&mut self) -> Option<Location> {
        self.choose_by(|_| {})
    }

    /// As [`Self::choose`], after `revise` has changed the list. Agents on one cell make the same
    /// list, so they split into crews without messages: the best site gets the lowest ids.
    pub fn choose_by(&mut self, revise: impl FnOnce(&mut Vec<Candidate>)) -> Option<Location> {
        let mut candidates =
            if self.may_search() { self.candidates(SHORTLIST) } else { Vec::new() };
        revise(&mut candidates);
        candidates.sort_by_key(|candidate| (Reverse(candidate.rate), candidate.site));
        let Some(best) = candidates.first() else {
            self.search_later();
            return None;
        };
        let (rank, present) = (self.rank(), self.belief.company.len() as u32);
        let (mut sent, mut last) = (0, best.site);
        for candidate in candidates.iter().filter(|candidate| candidate.rate >= best.rate / 3) {
            if sent == 0 || sent + candidate.crew <= present {
                (sent, last) = (sent + candidate.crew, candidate.site);
            }
            if rank < sent {
                break;
            }
        }
        Some(last)
    }
}
