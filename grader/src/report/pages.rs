//! The games worth watching, as pages that play in a browser.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

use ares_files::load;
use ares_runner::RunOptions;
use itertools::Itertools;

use super::highlights::Highlights;
use crate::results::Results;
use crate::scoring::played::TeamGame;

const WATCH: &str = "watch";
const MOST_PAGES: usize = 200;
/// A page grows with its replay.
const MOST_REPLAY_BYTES: u64 = 512 << 10;
/// Rounds times cells. A page takes a frame of each round.
const MOST_CELL_ROUNDS: u64 = 20_000_000;
/// No page is begun after this. The next run goes on with those that are missing.
const TIME_LIMIT: Duration = Duration::from_secs(15);

/// The pages that exist, relative to the tournament's folder.
pub struct Pages(BTreeSet<String>);

impl Pages {
    /// A game that gets no page is only not linked to: its replay is still named.
    pub fn write(results: &Results, highlights: &[Highlights<'_>]) -> Self {
        let folder = &results.folder;
        let mut wanted = worth_a_page(results, highlights);
        let mut pages: BTreeSet<_> = wanted.iter().map(|&game| path(results, game)).collect();
        for entry in fs::read_dir(folder.path(WATCH)).into_iter().flatten().flatten() {
            if !pages.contains(&format!("{WATCH}/{}", entry.file_name().display())) {
                let _ = fs::remove_file(entry.path());
            }
        }
        wanted.retain(|&game| !folder.path(path(results, game)).exists());
        let began = Instant::now();
        let write = |&game: &TeamGame<'_>| {
            if began.elapsed() > TIME_LIMIT {
                return Ok(());
            }
            let film = load::film(&folder.path(results.replay(game)))?;
            let cells = film.world().grids().count() as u64;
            if u64::from(film.rounds()) * cells > MOST_CELL_ROUNDS {
                return Ok(());
            }
            folder.write(path(results, game), ares_viewer::page::html(&film)?)
        };
        let _ = RunOptions { jobs: None, ..RunOptions::quiet() }.map(&wanted, write);
        pages.retain(|page| folder.path(page).exists());
        Self(pages)
    }

    /// Those that an earlier run wrote.
    pub fn find(results: &Results) -> Self {
        let files = fs::read_dir(results.folder.path(WATCH)).into_iter().flatten().flatten();
        Self(files.map(|file| format!("{WATCH}/{}", file.file_name().display())).collect())
    }

    pub fn of(&self, results: &Results, game: TeamGame<'_>) -> Option<String> {
        Some(path(results, game)).filter(|page| self.0.contains(page))
    }
}

/// Every team gets one before any gets a second, and a crash comes before the rest.
fn worth_a_page<'a>(results: &Results, highlights: &[Highlights<'a>]) -> Vec<TeamGame<'a>> {
    let games = highlights.iter().flat_map(|own| own.iter().rev().enumerate());
    let games = games.sorted_by_key(|(urgency, _)| *urgency).map(|(_, &(_, game))| game);
    let is_small = |game: &TeamGame<'_>| {
        let replay = results.folder.path(results.replay(*game));
        replay.metadata().is_ok_and(|file| file.len() <= MOST_REPLAY_BYTES)
    };
    games.filter(is_small).unique_by(|&game| path(results, game)).take(MOST_PAGES).collect()
}

/// A page's name has the digest, since a game that is played again may go another way.
fn path(results: &Results, game: TeamGame<'_>) -> String {
    let key = results.plan.game_key(&game.played.slot);
    format!("{WATCH}/{key}-{:.8}.html", game.played.outcome.digest)
}
