//! "What mark would I get?" One team on the practice worlds, beside the anchors of the course's curve.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_files::disk;
use ares_kernel::TeamSpec;
use ares_runner::RunOptions;
use itertools::Itertools;
use serde::Serialize;

use crate::plan::{Curve, FULL_MARK};
use crate::practice::{self, Terms};
use crate::results::Results;
use crate::scoring::marking::{Marking, hundredths};
use crate::scoring::standings::Anchor;
use crate::scoring::statistics::rounded;

/// Scores are shares of the most that a world can give.
#[derive(Debug, Serialize)]
pub struct ExpectedMark {
    pub version: u32,
    pub score: f64,
    /// 95%, over the luck of the seeds. `None` with a single seed.
    pub interval: Option<[f64; 2]>,
    /// Out of [`FULL_MARK`].
    pub mark: f64,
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

#[derive(Debug, Serialize)]
pub struct Game {
    pub world: String,
    pub seed: u64,
    pub score: f64,
    pub points: u64,
    pub replay: String,
}

/// The team's replays go into `replays`, or else into a new temporary folder that stays.
pub fn run(
    team: &TeamSpec,
    terms: Terms<'_>,
    replays: Option<&Path>,
    options: &RunOptions<'_>,
) -> Result<ExpectedMark> {
    let curve = terms.rules.curve()?.unwrap_or_else(|| Curve::straight(1.0, FULL_MARK));
    let own_rules = terms.rules.course.as_ref().map(|course| &course.rule_sets[0].rules);
    if own_rules.is_some_and(|own| *own != terms.rules.rules.rules) {
        let cause = "these are not the course's rules, and the anchors play under them too";
        options.warn([format!("{cause}; the mark is not the one that you would get")]);
    }
    if let Some(folder) = replays {
        fs::create_dir_all(folder).map_err(|error| disk::unwritable(folder, error))?;
    }
    let (results, _scratch) = practice::play(&[("team", team)], terms, options)?;
    let anchors = curve.anchors().map(|(name, mark)| results.play_anchor(name, mark, options));
    let anchors: Vec<_> = anchors.try_collect()?;
    let marking = Marking::new(&curve, results.plan.scoring, |name| {
        let anchor = anchors.iter().find(|anchor| anchor.name == name);
        anchor.map(|anchor| anchor.score).context("an anchor did not play")
    })?;
    options.warn(&marking.warnings);

    let replays = match replays {
        Some(folder) => folder.to_owned(),
        None => disk::temporary_folder()?.keep(),
    };
    let (team, seeds) = (results.standings.teams[0].clone(), results.standings.seeds);
    Ok(ExpectedMark {
        version: 1,
        score: team.score,
        interval: (seeds > 1).then_some(team.interval),
        mark: hundredths(marking.mark(team.score)),
        seeds,
        worlds: results.plan.worlds.iter().map(|world| world.name.clone()).collect(),
        by_world: team.by_world,
        anchors,
        curve: marking.pairs(),
        curve_in_words: marking.in_words(),
        games: keep_games(&results, replays)?,
        problems: team.problems,
    })
}

fn keep_games(results: &Results, replays: PathBuf) -> Result<Vec<Game>> {
    let (plan, mut games) = (&results.plan, Vec::new());
    for game in results.games_in_order().swap_remove(0) {
        let slot = &game.played.slot;
        let world = plan.worlds[slot.world].name.clone();
        let replay = replays.join(format!("{world}-game-{}.ares", slot.seed + 1));
        disk::write(&replay, fs::read(results.folder.path(results.replay(game)))?)?;
        games.push(Game {
            world,
            seed: plan.seed(slot),
            score: rounded(
                game.points() as f64 / plan.most_points(slot.world, slot.rules).max(1.0),
            ),
            points: game.points(),
            replay: replay.display().to_string(),
        });
    }
    Ok(games)
}
