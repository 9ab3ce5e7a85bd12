//! The games worth watching, as pages that play in a browser.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

use ares_files::load;

use super::{Game, Team};
use crate::results::Results;
use ares_runner::RunOptions;

const WATCH: &str = "watch";
const MOST_PAGES: usize = 200;
/// A page grows with its replay.
const MOST_REPLAY_BYTES: u64 = 512 << 10;
/// Rounds times grids. A page takes a frame of each round.
const MOST_BULK: u64 = 20_000_000;
/// No page is begun after this. The next run goes on with those that are missing.
const PATIENCE: Duration = Duration::from_secs(15);

/// Those that exist, relative to the tournament's folder.
pub struct Pages(BTreeSet<String>);

impl Pages {
    /// A game that gets no page is only not linked to: its replay is still named.
    pub fn write(results: &Results, teams: &[Team<'_>]) -> Self {
        let folder = &results.folder;
        let mut wanted = worth_a_page(results, teams);
        let mut pages: BTreeSet<_> = wanted.iter().map(|&game| path(results, game)).collect();
        for entry in fs::read_dir(folder.path(WATCH)).into_iter().flatten().flatten() {
            if !pages.contains(&format!("{WATCH}/{}", entry.file_name().display())) {
                let _ = fs::remove_file(entry.path());
            }
        }
        wanted.retain(|&game| !folder.path(path(results, game)).exists());
        let began = Instant::now();
        let write = |&game: &Game<'_>| {
            if began.elapsed() > PATIENCE {
                return Ok(());
            }
            let film = load::film(&folder.path(game.replay(results)))?;
            let grids = film.world().grids().count() as u64;
            if u64::from(film.rounds()) * grids > MOST_BULK {
                return Ok(());
            }
            folder.write(path(results, game), ares_viewer::page::html(&film)?)
        };
        let _ = RunOptions { jobs: None, ..RunOptions::quiet() }.map(&wanted, write);
        pages.retain(|page| folder.path(page).exists());
        Self(pages)
    }

    pub fn of(&self, results: &Results, game: Game<'_>) -> Option<String> {
        Some(path(results, game)).filter(|page| self.0.contains(page))
    }
}

/// Every team gets one before any gets a second, and a crash comes before the rest.
fn worth_a_page<'a>(results: &Results, teams: &[Team<'a>]) -> Vec<Game<'a>> {
    let by_urgency = |team: &Team<'a>| team.highlights.clone().into_iter().rev().enumerate();
    let mut games: Vec<_> = teams.iter().flat_map(by_urgency).collect();
    games.sort_by_key(|(urgency, _)| *urgency);
    let is_small = |game: &Game<'_>| {
        let replay = results.folder.path(game.replay(results));
        replay.metadata().is_ok_and(|file| file.len() <= MOST_REPLAY_BYTES)
    };
    let mut seen = BTreeSet::new();
    let games = games.into_iter().map(|(_, (_, game))| game).filter(is_small);
    games.filter(|&game| seen.insert(path(results, game))).take(MOST_PAGES).collect()
}

/// With the digest, since a game that is played again may go another way.
fn path(results: &Results, game: Game<'_>) -> String {
    let key = results.plan.game_key(&game.played.slot);
    format!("{WATCH}/{key}-{:.8}.html", game.played.outcome.digest)
}
