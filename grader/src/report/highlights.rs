//! Which of a team's games are worth watching.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Game;
use crate::plan::{Plan, Slot};
use crate::results::Results;
use crate::scoring::statistics::mean;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Highlight {
    Best,
    Worst,
    #[serde(rename = "first crash")]
    FirstCrash,
}

/// A world, a rule set and a seed.
type Occasion = (usize, usize, usize);

/// The mean points of the working teams, wherever they did not all score the same.
pub struct ClassMeans(BTreeMap<Occasion, f64>);

impl ClassMeans {
    pub fn new(results: &Results) -> Self {
        let mut points = BTreeMap::<_, Vec<_>>::new();
        for team in results.working_teams() {
            for (played, side) in results.games_of(results.entry_of(team)) {
                let game = Game { played, side };
                points.entry(occasion(&played.slot)).or_default().push(game.points());
            }
        }
        points.retain(|_, all| all.iter().any(|&points| points != all[0]));
        let average = |all: Vec<u64>| mean(all.into_iter().map(|points| points as f64));
        Self(points.into_iter().map(|(occasion, all)| (occasion, average(all))).collect())
    }

    fn of(&self, game: &Game<'_>) -> Option<f64> {
        self.0.get(&occasion(&game.played.slot)).copied()
    }
}

fn occasion(slot: &Slot) -> Occasion {
    (slot.world, slot.rules, slot.seed)
}

/// By its own points alone, every team's best game would be in the easiest world.
pub fn choose<'a>(
    plan: &Plan,
    class: &ClassMeans,
    games: &[Game<'a>],
) -> Vec<(Highlight, Game<'a>)> {
    let merit = |game: &Game<'_>| {
        let slot = &game.played.slot;
        let lead = game.points() as f64 - class.of(game).unwrap_or(0.0);
        lead / plan.most_points(slot.world, slot.rules).max(1.0)
    };
    let telling =
        || games.iter().copied().filter(|game| class.0.is_empty() || class.of(game).is_some());
    let best = telling().min_by(|a, b| merit(b).total_cmp(&merit(a)));
    let worst = telling()
        .min_by(|a, b| merit(a).total_cmp(&merit(b)))
        .filter(|worst| best.is_some_and(|best| merit(worst) < merit(&best)));
    let crash = games.iter().copied().find(|game| game.crashes() > 0);
    [(Highlight::Best, best), (Highlight::Worst, worst), (Highlight::FirstCrash, crash)]
        .into_iter()
        .filter_map(|(why, game)| Some((why, game?)))
        .collect()
}
