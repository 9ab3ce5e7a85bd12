//! Two ways to count work, each with a budget that no team can overspend.

use std::collections::BTreeMap;

use ares_protocol::{Direction, Location};
use ares_teams::cells::Cells;
use ares_teams::search::Search;

use super::survey::{Site, Survey};

/// An action counts `per_action`, and `per_energy` for each unit that it costs.
pub struct Toll {
    per_action: u64,
    per_energy: u64,
    /// What an agent can spend and live: `savings`, and `income` for each round.
    savings: u64,
    income: u64,
    /// The most that an agent's last action can count.
    dying_act: u64,
    agents: u32,
}

impl Toll {
    pub fn rounds(survey: &Survey) -> Self {
        let agents = survey.rules().game.agents;
        Self { per_action: 1, per_energy: 0, savings: 0, income: 1, dying_act: 1, agents }
    }

    /// An action also costs the sleep that it takes the place of.
    pub fn energy(survey: &Survey) -> Self {
        let energy = &survey.rules().energy;
        let recharges = survey.world().grids().any(|(at, _)| survey.recharges_at(at));
        let gain = if recharges { u64::from((energy.charge - energy.upkeep).0) } else { 0 };
        let per_action = u64::from(energy.upkeep.0) + gain;
        let chores = survey.sites.iter().flat_map(|site| &site.layers);
        let dying_act = per_action + u64::from(chores.map(|chore| chore.energy).max().unwrap_or(0));
        let (savings, agents) =
            (energy.initial.0.saturating_sub(1).into(), survey.rules().game.agents);
        Self { per_action, per_energy: 1, savings, income: gain, dying_act, agents }
    }

    /// The fewest rounds in which one agent can spend `toll` and live.
    pub fn rounds_to_afford(&self, toll: u64) -> Option<u32> {
        match (toll.saturating_sub(self.savings), self.income) {
            (0, _) => Some(0),
            (_, 0) => None,
            (lacking, income) => lacking.div_ceil(income).try_into().ok(),
        }
    }

    /// For each grid, the least that a walk to it from one of `starts` counts.
    pub fn walks_from(&self, survey: &Survey, starts: &[Location]) -> Cells<Option<u64>> {
        let enter = |toll, at| Some(toll + self.of_move(survey, at)?);
        let mut walks = Cells::filled(survey.size(), None);
        for (at, toll) in Search::new(survey.size(), starts.iter().map(|&at| (at, 0)), enter) {
            walks[at] = Some(toll);
        }
        walks
    }

    /// For the whole team, up to the end of `round`.
    pub fn budget(&self, round: u32) -> u128 {
        u128::from(self.agents)
            * u128::from(self.savings + self.income * u64::from(round - 1) + self.dying_act)
    }

    /// By site, then by layer: the least that removing it and all above it counts.
    pub fn work(&self, survey: &Survey) -> Vec<Vec<u128>> {
        let mut starters = BTreeMap::<Location, usize>::new();
        survey.starts().for_each(|at| *starters.entry(at).or_default() += 1);
        let of_site = |(site, approach): (&Site, u64)| {
            let walk =
                u128::from(approach) + u128::from(self.of(survey.world()[site.at].move_cost.0));
            let (mut present, mut work) = (starters.get(&site.at).copied().unwrap_or(0), 0);
            let layers = site.layers.iter().map(|chore| {
                work += chore.agents.saturating_sub(present) as u128 * walk;
                work += chore.agents as u128 * u128::from(self.of(chore.energy));
                present = present.max(chore.agents);
                work
            });
            layers.collect()
        };
        survey.sites.iter().zip(self.approaches(survey)).map(of_site).collect()
    }

    fn of(&self, energy: u32) -> u64 {
        self.per_action + self.per_energy * u64::from(energy)
    }

    /// `None` for a move that kills.
    fn of_move(&self, survey: &Survey, to: Location) -> Option<u64> {
        let grid = &survey.world()[to];
        (!grid.kind.is_deadly()).then(|| self.of(grid.move_cost.0))
    }

    /// For each site, the least that the grids between it and another site or start place count.
    ///
    /// One search from all those places gives each grid to the nearest, its owner. The cheapest way
    /// from a site to another place then crosses a border between two owners.
    fn approaches(&self, survey: &Survey) -> Vec<u64> {
        let places = survey.sites.iter().map(|site| site.at).chain(survey.starts());
        let starts = places.enumerate().map(|(owner, at)| (at, (0, owner)));
        let enter = |(toll, owner), at| Some((toll + self.of_move(survey, at)?, owner));
        let is_deadly = |at: Location| survey.world()[at].kind.is_deadly();
        let mut reached = Cells::filled(survey.size(), None::<(u64, usize)>);
        let mut least = vec![u64::MAX; survey.sites.len()];
        for (at, (toll, owner)) in Search::new(survey.size(), starts, enter) {
            reached[at] = Some((toll, owner));
            for next in Direction::AROUND.map(|direction| at.step(direction)) {
                if let Some(&Some((beyond, other))) = reached.get(next)
                    && other != owner
                    && !(is_deadly(at) && is_deadly(next))
                {
                    for site in [owner, other].into_iter().filter(|&site| site < survey.sites.len())
                    {
                        least[site] = least[site].min(toll + beyond);
                    }
                }
            }
        }
        least
    }
}
