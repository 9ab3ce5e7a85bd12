//! "Did my change help?" Two versions of a team, on the same worlds and seeds.

use anyhow::Result;
use ares_kernel::TeamSpec;
use ares_runner::RunOptions;
use serde::Serialize;

use crate::practice::{self, Game, Terms};
use crate::results::Results;
use crate::scoring::standings;
use crate::scoring::statistics::{Estimate, rounded};

const NAMES: [&str; 2] = ["old", "new"];

/// Scores are shares of the most that a world can give.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub version: u32,
    pub seeds: usize,
    pub worlds: Vec<String>,
    pub old: Version,
    pub new: Version,
    /// New less old.
    pub difference: f64,
    /// 95%, over paired seeds. `None` with a single seed.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

#[derive(Debug, Serialize)]
pub struct Version {
    pub score: f64,
    pub by_world: Vec<Option<f64>>,
    pub problems: Vec<String>,
    /// In the same order for both versions.
    pub games: Vec<Game>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// Equal in every game.
    Same,
    CannotTell,
}

/// `specs` are the old version and the new.
pub fn run(
    specs: [&TeamSpec; 2],
    terms: Terms<'_>,
    options: &RunOptions<'_>,
) -> Result<Comparison> {
    let teams = Vec::from_iter(NAMES.into_iter().zip(specs));
    let replays = terms.replays;
    let (results, _scratch) = practice::play(&teams, terms, options)?;
    Ok(judge(&results, practice::keep_games(&results, replays)?))
}

/// `kept` has the games of each version.
fn judge(results: &Results, kept: Vec<Vec<Game>>) -> Comparison {
    let Results { plan, games, standings, .. } = results;
    let mut kept = kept.into_iter();
    let [old, new] = NAMES.map(|name| {
        let found = standings.teams.iter().find(|team| team.name == name);
        let team = found.expect("both versions are in the plan").clone();
        let games = kept.next().unwrap_or_default();
        Version { score: team.score, by_world: team.by_world, problems: team.problems, games }
    });
    let Estimate { mean, margin } = standings::lead(plan, games, 1, 0);
    let are_equal = old.games.iter().zip(&new.games).all(|(old, new)| old.points == new.points);
    let verdict = match margin {
        Some(margin) if mean > margin => Verdict::Better,
        Some(margin) if mean < -margin => Verdict::Worse,
        _ if are_equal => Verdict::Same,
        _ => Verdict::CannotTell,
    };
    Comparison {
        version: 1,
        seeds: standings.seeds,
        worlds: plan.worlds.iter().map(|world| world.name.clone()).collect(),
        old,
        new,
        difference: mean,
        interval: margin.map(|margin| [mean - margin, mean + margin].map(rounded)),
        verdict,
    }
}
