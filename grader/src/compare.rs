//! "Did my change help?" Two versions of a team, on the same worlds and seeds.

use anyhow::Result;
use ares_kernel::TeamSpec;
use ares_runner::RunOptions;
use serde::Serialize;

use crate::practice::{self, Terms};
use crate::results::Results;
use crate::scoring::played::games_by_entry;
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
    Ok(judge(&practice::play(&teams, terms, options)?.0))
}

fn judge(results: &Results) -> Comparison {
    let Results { plan, games, standings, .. } = results;
    let [old, new] = NAMES.map(|name| {
        let found = standings.teams.iter().find(|team| team.name == name);
        let team = found.expect("both versions are in the plan").clone();
        Version { score: team.score, by_world: team.by_world, problems: team.problems }
    });
    let Estimate { mean, margin } = standings::lead(plan, games, 1, 0);
    let by_entry = games_by_entry(plan, games);
    let scores = |entry: usize| by_entry[entry].iter().map(|game| game.points());
    let verdict = match margin {
        Some(margin) if mean > margin => Verdict::Better,
        Some(margin) if mean < -margin => Verdict::Worse,
        Some(_) if scores(0).eq(scores(1)) => Verdict::Same,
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
