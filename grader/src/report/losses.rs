//! Accounts for every point that was on offer in a team's games.

use ares_wid::outcome::Fate;
use serde::Serialize;

use crate::plan::Plan;
use crate::scoring::played::TeamGame;

/// Points, summed over games. Those won and all the kinds of loss add up to those on offer.
#[derive(Default, Serialize)]
pub struct Losses {
    offered: u64,
    won: u64,
    left_alive: u64,
    left_dead: u64,
    /// A person who is taken out dead is usually worth less than a living one.
    taken_out_for_less: u64,
    taken_by_opponent: u64,
    agents_lost: u64,
    /// What a rule family offers beside rescues.
    goals_missed: u64,
}

impl Losses {
    pub fn of(plan: &Plan, games: &[TeamGame<'_>]) -> Self {
        let mut losses = Self::default();
        games.iter().for_each(|&game| losses.add(plan, game));
        losses
    }

    fn add(&mut self, plan: &Plan, game: TeamGame<'_>) {
        let (slot, outcome) = (&game.played.slot, &game.played.outcome);
        let (people, team) = (outcome.survivors, &outcome.teams[game.side]);
        let points = &plan.rules[slot.rules].rules.score;
        let [alive, dead, agent] = [points.alive, points.dead, points.agent_alive].map(u64::from);
        let person = alive.max(dead);
        let taken_out = people.saved_alive + people.saved_dead;
        let by_opponent = taken_out.saturating_sub(team.saved_alive + team.saved_dead);
        let lost_agents = game.agents().filter(|it| it.status != Fate::Alive).count() as u64;
        let goals = plan.worlds[slot.world].bonuses.get(slot.rules).copied().unwrap_or(0);

        self.offered += plan.most_points(slot.world, slot.rules) as u64;
        self.won += team.score;
        self.left_alive += people.buried_alive * person;
        self.left_dead += people.buried_dead * person;
        self.taken_out_for_less +=
            team.saved_dead * (person - dead) + team.saved_alive * (person - alive);
        self.taken_by_opponent += by_opponent * person;
        self.agents_lost += lost_agents * agent;
        self.goals_missed += goals.saturating_sub(team.bonus.unwrap_or(0));
    }
}
