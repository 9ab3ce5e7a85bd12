//! "What mark would I get?" One team on the practice worlds, beside the anchors of the course's curve.

use anyhow::{Context, Result};
use ares_kernel::TeamSpec;
use ares_runner::RunOptions;
use itertools::Itertools;
use serde::Serialize;

use crate::plan::{Curve, FULL_MARK};
use crate::practice::{self, Game, Terms};
use crate::scoring::marking::{Marking, hundredths};
use crate::scoring::standings::Anchor;

/// Scores are shares of the most that a world can give.
#[derive(Debug, Serialize)]
pub struct ExpectedMark {
    pub version: u32,
    pub score: f64,
    /// 95%, over the luck of the seeds. `None` with a single seed.
    pub interval: Option<[f64; 2]>,
    /// Out of [`FULL_MARK`].
    pub mark: f64,
    /// The marks of the two ends of `interval`.
    pub mark_interval: Option<[f64; 2]>,
    pub seeds: usize,
    pub worlds: Vec<String>,
    pub by_world: Vec<Option<f64>>,
    pub anchors: Vec<Anchor>,
    /// Pairs of a score and its mark.
    pub curve: Vec<[f64; 2]>,
    #[serde(skip)]
    pub curve_in_words: String,
    pub games: Vec<Game>,
    pub problems: Vec<String>,
}

pub fn run(team: &TeamSpec, terms: Terms<'_>, options: &RunOptions<'_>) -> Result<ExpectedMark> {
    let curve = terms.rules.curve()?.unwrap_or_else(|| Curve::straight(1.0, FULL_MARK));
    let own_rules = terms.rules.course.as_ref().map(|course| &course.rule_sets[0].rules);
    if own_rules.is_some_and(|own| *own != terms.rules.rules.rules) {
        let cause = "these are not the course's rules, and the anchors play under them too";
        options.warn([format!("{cause}; the mark is not the one that you would get")]);
    }
    let replays = terms.replays;
    let (results, _scratch) = practice::play(&[("team", team)], terms, options)?;
    let anchors = curve.anchors().map(|(name, mark)| results.play_anchor(name, mark, options));
    let anchors: Vec<_> = anchors.try_collect()?;
    let marking = Marking::new(&curve, results.plan.scoring, |name| {
        let anchor = anchors.iter().find(|anchor| anchor.name == name);
        anchor.map(|anchor| anchor.score).context("an anchor did not play")
    })?;
    options.warn(&marking.warnings);

    let (team, seeds) = (results.standings.teams[0].clone(), results.standings.seeds);
    let (interval, mark) =
        ((seeds > 1).then_some(team.interval), |it| hundredths(marking.mark(it)));
    Ok(ExpectedMark {
        version: 1,
        score: team.score,
        interval,
        mark: mark(team.score),
        mark_interval: interval.map(|ends| ends.map(mark)),
        seeds,
        worlds: results.plan.worlds.iter().map(|world| world.name.clone()).collect(),
        by_world: team.by_world,
        anchors,
        curve: marking.pairs(),
        curve_in_words: marking.in_words(),
        games: practice::keep_games(&results, replays)?.swap_remove(0),
        problems: team.problems,
    })
}
