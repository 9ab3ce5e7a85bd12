//! Two ways to count work, each with a budget that no team can overspend.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ares_protocol::Location;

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

    /// By the map's offset, the least that a walk from one of `starts` counts.
    pub fn walks_from(&self, survey: &Survey, starts: &[Location]) -> Vec<Option<u64>> {
        let world = survey.world();
        let mut tolls = vec![None; survey.area()];
        starts.iter().for_each(|&at| tolls[world.offset(at)] = Some(0));
        let mut queue: BinaryHeap<_> = starts.iter().map(|&at| Reverse((0, at))).collect();
        while let Some(Reverse((toll, at))) = queue.pop() {
            for next in survey.safe_around(at) {
                tolls[world.offset(next)].get_or_insert_with(|| {
                    let toll = toll + self.of(world[next].move_cost.0);
                    queue.push(Reverse((toll, next)));
                    toll
                });
            }
        }
        tolls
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

    /// For each site, the least that the grids between it and another site or start place count.
    ///
    /// All spread at once. The cheapest way out of one's territory leads to its nearest neighbour.
    fn approaches(&self, survey: &Survey) -> Vec<u64> {
        let world = survey.world();
        let mut claims = vec![None; survey.area()];
        let mut queue = BinaryHeap::new();
        for (owner, at) in
            survey.sites.iter().map(|site| site.at).chain(survey.starts()).enumerate()
        {
            if claims[world.offset(at)].is_none() {
                claims[world.offset(at)] = Some(owner);
                queue.push(Reverse((0, at, owner)));
            }
        }
        let mut tolls = vec![0; survey.area()];
        let mut least = vec![u64::MAX; survey.sites.len()];
        while let Some(Reverse((toll, at, owner))) = queue.pop() {
            for next in survey.safe_around(at) {
                let offset = world.offset(next);
                match claims[offset] {
                    None => {
                        claims[offset] = Some(owner);
                        tolls[offset] = toll + self.of(world[next].move_cost.0);
                        queue.push(Reverse((tolls[offset], next, owner)));
                    }
                    Some(other) if other != owner => {
                        for site in
                            [owner, other].into_iter().filter(|&site| site < survey.sites.len())
                        {
                            least[site] = least[site].min(toll + tolls[offset]);
                        }
                    }
                    Some(_) => {}
                }
            }
        }
        least
    }
}
