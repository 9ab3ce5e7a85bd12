//! Why a team that played won nothing, for the instructor.

use ares_wid::outcome::Fate;
use itertools::Itertools;

use super::{refusals, story};
use crate::results::TeamResult;
use crate::scoring::played::TeamGame;
use crate::text::count;

/// Empty for a team that scored or did not play. Crashes are among the standing's own problems.
pub fn reasons(team: &TeamResult<'_>) -> Vec<String> {
    if team.games.is_empty() || team.standing.score > 0.0 {
        return Vec::new();
    }
    let mut reasons = Vec::new();
    let has_crashed = team.total(TeamGame::crashes) > 0;
    if team.games.iter().all(|game| game.is_idle()) && !has_crashed {
        reasons.push("its agents gave no action in any game, or only slept or stayed put".into());
    }
    reasons.extend(deaths(team));
    for refused in refusals::of(&team.games, true) {
        let first = refused.why.map(|why| format!("; the first: {why}")).unwrap_or_default();
        reasons.push(refused.what + &first);
    }
    if reasons.is_empty() && team.standing.problems.is_empty() {
        reasons.push("its agents played to the end, but did nothing that wins points".into());
    }
    reasons
}

/// One sentence for each cause.
fn deaths(team: &TeamResult<'_>) -> impl Iterator<Item = String> {
    let games = count(team.games.len() as u64, "game");
    let dead = team.games.iter().enumerate().flat_map(|(index, game)| {
        let dead = game.agents_that_are(Fate::Dead);
        dead.map(move |agent| (story::cause_of_death(agent), (index, agent.round.unwrap_or(0))))
    });
    dead.into_group_map().into_iter().sorted().map(move |(cause, cases)| {
        let hit = cases.iter().map(|(game, _)| game).dedup().count();
        let earliest = cases.iter().map(|&(_, round)| round).min().unwrap_or(0);
        format!("in {hit} of {games} an agent {cause} and died, as early as round {earliest}")
    })
}
