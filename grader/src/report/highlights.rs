//! Which of a team's games are worth watching.

use std::collections::HashMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::results::{Results, TeamResult};
use crate::scoring::played::TeamGame;
use crate::scoring::statistics::mean;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Highlight {
    Best,
    Worst,
    /// The first game of a team that won nothing in any.
    #[serde(rename = "no points")]
    NoPoints,
    #[serde(rename = "first crash")]
    FirstCrash,
}

/// The highlights of one team.
pub type Highlights<'a> = Vec<(Highlight, TeamGame<'a>)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BestGame {
    pub team: String,
    pub points: u64,
    pub offered: u64,
    /// From the tournament's folder.
    pub replay: String,
}

/// The best game of each team that won points, the best team's first.
pub fn best_games(results: &Results) -> Vec<BestGame> {
    let teams = results.teams();
    let best = |(team, highlights): (&TeamResult<'_>, Highlights<'_>)| {
        let (_, game) = highlights.into_iter().find(|(why, _)| matches!(why, Highlight::Best))?;
        let slot = &game.played.slot;
        Some(BestGame {
            team: team.standing.name.clone(),
            points: game.points(),
            offered: results.plan.most_points(slot.world, slot.rules) as u64,
            replay: results.replay(game),
        })
    };
    teams.iter().zip(choose(&results.plan, &teams)).filter_map(best).collect()
}

/// By its own points alone, every team's best game would be in the easiest world. So games are
/// measured against the mean of the teams that scored at all, wherever those did not all tie.
pub fn choose<'a>(plan: &Plan, teams: &[TeamResult<'a>]) -> Vec<Highlights<'a>> {
    let games = teams.iter().filter(|team| team.standing.score > 0.0).flat_map(|team| &team.games);
    let points = games.map(|it| (it.played.slot.setup(), it.points() as f64)).into_group_map();
    let untied = points.into_iter().filter(|(_, all)| !all.iter().all_equal());
    let means: HashMap<_, _> = untied.map(|(setup, all)| (setup, mean(all))).collect();
    let class_mean = |game: &TeamGame<'_>| means.get(&game.played.slot.setup()).copied();
    let merit = |game: &TeamGame<'_>| {
        let slot = &game.played.slot;
        let lead = game.points() as f64 - class_mean(game).unwrap_or(0.0);
        lead / plan.most_points(slot.world, slot.rules).max(1.0)
    };
    let of_team = |team: &TeamResult<'a>| {
        let games = team.games.iter().copied();
        let ranked = games.clone().filter(|game| means.is_empty() || class_mean(game).is_some());
        let has_points = |game: &TeamGame<'_>| game.points() > 0;
        let best = ranked.clone().filter(has_points).min_by(|a, b| merit(b).total_cmp(&merit(a)));
        let worst = ranked.min_by(|a, b| merit(a).total_cmp(&merit(b)));
        let worst = worst.filter(|worst| best.is_some_and(|best| merit(worst) < merit(&best)));
        let best = best.or_else(|| games.clone().find(has_points));
        let crash = games.clone().find(|game| game.crashes() > 0);
        let no_points = games
            .clone()
            .next()
            .filter(|_| crash.is_none() && !games.clone().any(|it| has_points(&it)));
        [
            (Highlight::Best, best),
            (Highlight::Worst, worst),
            (Highlight::NoPoints, no_points),
            (Highlight::FirstCrash, crash),
        ]
        .into_iter()
        .filter_map(|(why, game)| Some((why, game?)))
        .collect()
    };
    teams.iter().map(of_team).collect()
}
