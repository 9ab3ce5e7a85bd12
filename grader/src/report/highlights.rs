//! Which of a team's games are worth watching.

use serde::Serialize;

use super::{Game, Team};
use crate::plan::Plan;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Highlight {
    Best,
    Worst,
    #[serde(rename = "first crash")]
    FirstCrash,
}

pub fn of<'a>(plan: &Plan, team: &Team<'a>) -> Vec<(Highlight, Game<'a>)> {
    // By points alone, the best game would always be in the largest world.
    let merit = |game: &Game<'_>| {
        let slot = &game.played.slot;
        game.points() as f64 / plan.most_points(slot.world, slot.rules).max(1.0)
    };
    let games = || team.games.iter().copied();
    let best = games().min_by(|a, b| merit(b).total_cmp(&merit(a)));
    let worst = games()
        .min_by(|a, b| merit(a).total_cmp(&merit(b)))
        .filter(|worst| best.is_some_and(|best| merit(worst) < merit(&best)));
    let crash = games().find(|game| game.crashes() > 0);
    [(Highlight::Best, best), (Highlight::Worst, worst), (Highlight::FirstCrash, crash)]
        .into_iter()
        .filter_map(|(why, game)| Some((why, game?)))
        .collect()
}
