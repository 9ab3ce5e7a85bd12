//! The start places and ids that AEGIS gives for a seed, under `game.starts = "aegis"`.
//!
//! AEGIS draws them from Python's `random`, so here, and only here, one draw does shift the next.

use ares_protocol::{AgentId, Location, Member, TeamId};
use rand_mt::Mt;

use super::Game;
use crate::rules::Starts;
use crate::world::{Start, World};

const IDS: std::ops::Range<u32> = 10001..14097;

/// The draws of Python's `random.Random`.
struct PythonRandom(Mt);

impl PythonRandom {
    fn new(seed: u64) -> Self {
        let words = [seed as u32, (seed >> 32) as u32];
        Self(Mt::new_with_key(words.into_iter().take(if words[1] == 0 { 1 } else { 2 })))
    }

    /// `count` is at least 1. Python takes as many bits as it has, until the number is below it.
    fn below(&mut self, count: usize) -> usize {
        let unused_bits = (count as u32).leading_zeros();
        loop {
            let drawn = (self.0.next_u32() >> unused_bits) as usize;
            if drawn < count {
                return drawn;
            }
        }
    }

    fn shuffled_ids(&mut self) -> Vec<u32> {
        let mut ids = Vec::from_iter(IDS);
        for last in (1..ids.len()).rev() {
            ids.swap(last, self.below(last + 1));
        }
        ids
    }
}

impl Game {
    /// `None` under other rules, and where the world asks for what AEGIS does not have.
    pub(super) fn aegis_start(&self, member: Member) -> Option<Location> {
        let is_kept = |it: &Start| it.agent.is_some() || (it.team.is_some() && it.count.is_none());
        if self.rules.game.starts != Starts::Aegis || self.world.starts.iter().any(is_kept) {
            return None;
        }
        let fixed = self.world.fixed_starts(member.team);
        let batch = batch_of(member, &fixed);
        if let Some(&(at, _)) = fixed.get(batch) {
            return Some(at);
        }
        let cells = Some(self.world.spawn_cells()).filter(|cells| !cells.is_empty())?;
        let mut random = PythonRandom::new(self.seed);
        random.shuffled_ids();
        std::iter::repeat_with(|| cells[random.below(cells.len())]).nth(batch - fixed.len())
    }

    /// The agents in the order in which AEGIS makes them, each with the id that it has there. Under
    /// other rules, they keep their own order and ids.
    pub(crate) fn aliases(&self) -> Vec<(AgentId, u32)> {
        let mut agents = Vec::from_iter((0..self.agents.len()).map(AgentId::from_index));
        if self.rules.game.starts != Starts::Aegis {
            return agents.into_iter().map(|id| (id, id.0)).collect();
        }
        let teams = (0..self.teams.len()).map(TeamId::from_index);
        let fixed = Vec::from_iter(teams.map(|team| self.world.fixed_starts(team)));
        agents.sort_by_cached_key(|&id| {
            let member = self.agent(id).member;
            (batch_of(member, &fixed[member.team.index()]), member.team, member.number)
        });
        let ids = PythonRandom::new(self.seed).shuffled_ids();
        agents.into_iter().zip(ids.into_iter().rev()).collect()
    }
}

impl World {
    /// The places that take a number of the team's agents. One that is listed twice takes the sum.
    pub(crate) fn fixed_starts(&self, team: TeamId) -> Vec<(Location, u32)> {
        let mut fixed = Vec::<(Location, u32)>::new();
        for start in self.starts.iter().filter(|start| start.team.is_none_or(|it| it == team)) {
            let count = start.count.unwrap_or(0);
            match fixed.iter_mut().find(|(at, _)| *at == start.at) {
                Some((_, sum)) => *sum = sum.saturating_add(count),
                None => fixed.push((start.at, count)),
            }
        }
        fixed.retain(|&(_, count)| count > 0);
        fixed
    }
}

/// Agents are made in batches: one for each of the `fixed` places, and then one for each agent left.
fn batch_of(member: Member, fixed: &[(Location, u32)]) -> usize {
    let mut before = member.number - 1;
    for (batch, &(_, count)) in fixed.iter().enumerate() {
        if before < count {
            return batch;
        }
        before -= count;
    }
    fixed.len() + before as usize
}
