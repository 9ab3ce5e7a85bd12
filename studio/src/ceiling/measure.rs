//! Two ways to count work, each with a budget that no team can overspend.

use std::collections::BTreeMap;

use ares_protocol::{Direction, Location};
use ares_teams::cells::Cells;
use ares_teams::search::Search;

use super::start::{GameStart, Site};

/// An action counts `per_action`, and `per_energy` for each unit that it costs.
pub struct Measure {
    per_action: u64,
    per_energy: u64,
    /// What an agent can spend and live: `savings`, and `income` for each round.
    savings: u64,
    income: u64,
    /// The most that an agent's last action can count.
    last_action: u64,
    agents: u32,
}

impl Measure {
    pub fn rounds(start: &GameStart) -> Self {
        let agents = start.rules().game.agents;
        Self { per_action: 1, per_energy: 0, savings: 0, income: 1, last_action: 1, agents }
    }

    /// An action also costs the sleep that it takes the place of.
    pub fn energy(start: &GameStart) -> Self {
        let energy = &start.rules().energy;
        let recharges = start.world().grids().any(|(at, _)| start.recharges_at(at));
        let gain = if recharges { u64::from((energy.charge - energy.upkeep).0) } else { 0 };
        let per_action = u64::from(energy.upkeep.0) + gain;
        let removals = start.sites.iter().flat_map(|site| &site.layers);
        let last_action =
            per_action + u64::from(removals.map(|removal| removal.energy).max().unwrap_or(0));
        let (savings, agents) =
            (energy.initial.0.saturating_sub(1).into(), start.rules().game.agents);
        Self { per_action, per_energy: 1, savings, income: gain, last_action, agents }
    }

    /// The fewest rounds in which one agent can spend `work` and live.
    pub fn rounds_to_afford(&self, work: u64) -> Option<u32> {
        match (work.saturating_sub(self.savings), self.income) {
            (0, _) => Some(0),
            (_, 0) => None,
            (lacking, income) => lacking.div_ceil(income).try_into().ok(),
        }
    }

    /// For each cell, the least that a walk to it from one of `starts` counts.
    pub fn walks_from(&self, start: &GameStart, starts: &[Location]) -> Cells<Option<u64>> {
        let enter = |work, at| Some(work + self.of_move(start, at)?);
        let mut walks = Cells::filled(start.size(), None);
        for (at, work) in Search::new(start.size(), starts.iter().map(|&at| (at, 0)), enter) {
            walks[at] = Some(work);
        }
        walks
    }

    /// What the whole team can spend, up to the end of `round`.
    pub fn budget(&self, round: u32) -> u128 {
        u128::from(self.agents)
            * u128::from(self.savings + self.income * u64::from(round - 1) + self.last_action)
    }

    /// By site, then by layer: the least that removing it and all above it counts.
    pub fn work(&self, start: &GameStart) -> Vec<Vec<u128>> {
        let mut starters = BTreeMap::<Location, usize>::new();
        for at in start.starts() {
            *starters.entry(at).or_default() += 1;
        }
        let of_site = |(site, approach): (&Site, u64)| {
            let walk =
                u128::from(approach) + u128::from(self.of(start.world()[site.at].move_cost.0));
            let (mut present, mut work) = (starters.get(&site.at).copied().unwrap_or(0), 0);
            let layers = site.layers.iter().map(|removal| {
                work += removal.agents.saturating_sub(present) as u128 * walk;
                work += removal.agents as u128 * u128::from(self.of(removal.energy));
                present = present.max(removal.agents);
                work
            });
            layers.collect()
        };
        start.sites.iter().zip(self.approaches(start)).map(of_site).collect()
    }

    fn of(&self, energy: u32) -> u64 {
        self.per_action + self.per_energy * u64::from(energy)
    }

    /// `None` for a move that kills.
    fn of_move(&self, start: &GameStart, to: Location) -> Option<u64> {
        let cell = &start.world()[to];
        (!cell.kind.is_deadly()).then(|| self.of(cell.move_cost.0))
    }

    /// For each site, the least that the cells between it and another site or start place count.
    ///
    /// One search from all those places gives each cell to the nearest, its owner. The cheapest way
    /// from a site to another place then crosses a border between two owners.
    fn approaches(&self, start: &GameStart) -> Vec<u64> {
        let places = start.sites.iter().map(|site| site.at).chain(start.starts());
        let starts = places.enumerate().map(|(owner, at)| (at, (0, owner)));
        let enter = |(work, owner), at| Some((work + self.of_move(start, at)?, owner));
        let is_deadly = |at: Location| start.world()[at].kind.is_deadly();
        let mut reached = Cells::filled(start.size(), None::<(u64, usize)>);
        let mut least = vec![u64::MAX; start.sites.len()];
        for (at, (work, owner)) in Search::new(start.size(), starts, enter) {
            reached[at] = Some((work, owner));
            for next in Direction::AROUND.map(|direction| at.step(direction)) {
                if let Some(&Some((beyond, other))) = reached.get(next)
                    && other != owner
                    && !(is_deadly(at) && is_deadly(next))
                {
                    for site in [owner, other].into_iter().filter(|&site| site < start.sites.len())
                    {
                        least[site] = least[site].min(work + beyond);
                    }
                }
            }
        }
        least
    }
}
