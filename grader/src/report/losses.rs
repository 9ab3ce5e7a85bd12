//! Accounts for every point that was on offer in a team's games.

use ares_wid::families::{People, Prize};
use ares_wid::outcome::Fate;
use itertools::Itertools;
use serde::Serialize;

use crate::plan::Plan;
use crate::scoring::played::TeamGame;

/// Points, summed over games. Those won and those lost add up to those on offer.
#[derive(Default, Serialize)]
pub struct Losses {
    pub offered: u64,
    pub won: u64,
    /// What the points were lost on, in the words of the rules' families. The greatest comes first.
    pub lost: Vec<(String, u64)>,
}

impl Losses {
    pub fn of(plan: &Plan, games: &[TeamGame<'_>]) -> Self {
        let offered = |game: &TeamGame<'_>| {
            plan.most_points(game.played.slot.world, game.played.slot.rules) as u64
        };
        let by_cause = games.iter().flat_map(|&game| lost(plan, game)).into_grouping_map().sum();
        let lost = by_cause.into_iter().filter(|&(_, points)| points > 0);
        Self {
            offered: games.iter().map(offered).sum(),
            won: games.iter().map(|game| game.points()).sum(),
            lost: lost.sorted_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0))).collect(),
        }
    }
}

/// A dead person costs what a living one is worth more, and the rest if nobody takes the body out.
fn lost(plan: &Plan, game: TeamGame<'_>) -> [(String, u64); 9] {
    let (slot, outcome) = (&game.played.slot, &game.played.outcome);
    let (people, team) = (outcome.survivors, &outcome.teams[game.side]);
    let rules = &plan.rules[slot.rules].rules;
    let [alive, dead, agent] =
        [rules.score.alive, rules.score.dead, rules.score.agent_alive].map(u64::from);
    let person = alive.max(dead);
    let all_dead = people.buried_dead + team.saved_dead;
    let dead_at_start = game.played.history.as_ref().map_or(0, |it| it.dead_at_start).min(all_dead);
    let taken_out = people.saved_alive + people.saved_dead;
    let by_opponent = taken_out.saturating_sub(team.saved_alive + team.saved_dead);
    let lost_agents = game.agents().filter(|it| it.status != Fate::Alive).count() as u64;
    let bonus = plan.worlds[slot.world].bonuses.get(slot.rules).copied().unwrap_or(0);
    let before_energy = team.saved_alive * alive
        + team.saved_dead * dead
        + game.agents_that_are(Fate::Alive).count() as u64 * agent
        + team.bonus.unwrap_or(0);

    let People { noun, rescued, died } = rules.people_in_words();
    let missed =
        |prize: Prize| format!("{}s that were not {} by your team", prize.noun, prize.taken);
    let life = (rules.score.life > 0)
        .then(|| format!("life energy that {noun}s lost, or that was not {rescued}"));
    let prizes =
        rules.prizes().map(missed).chain(life).reduce(|one, other| format!("{one}, and {other}"));
    [
        (
            format!("{noun}s who were alive at the end, but not {rescued}"),
            people.buried_alive * person,
        ),
        (
            format!("{noun}s who {died} before they were {rescued}"),
            (all_dead - dead_at_start) * (person - dead),
        ),
        (
            format!("{noun}s who were dead from the start, for every team"),
            dead_at_start * (person - dead),
        ),
        (format!("dead {noun}s who were not {rescued}"), people.buried_dead * dead),
        (
            format!("{noun}s who were {rescued} alive, which these rules reward less"),
            team.saved_alive * (person - alive),
        ),
        (format!("{noun}s who counted for the other team"), by_opponent * person),
        (
            "energy that was spent beyond the least possible".to_owned(),
            team.energy.map_or(0, |_| before_energy.saturating_sub(team.score)),
        ),
        ("your agents that died or crashed".to_owned(), lost_agents * agent),
        (
            prizes.unwrap_or_else(|| "other points that the rules offer".to_owned()),
            bonus.saturating_sub(team.bonus.unwrap_or(0)),
        ),
    ]
}
