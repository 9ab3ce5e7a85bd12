//! Proves a tournament's folder again: each replay, that it is the game planned, and the sums.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ares_wid::replay;

use crate::folder::{self, Folder};
use crate::means::News;
use crate::record::Record;
use crate::results::{Played, Results, Standings};
use crate::{games_csv, pool};

/// Checks `jobs` games at a time, or one on each core. It writes nothing in the folder.
pub fn verify(path: &Path, jobs: Option<usize>, tell: &(dyn Fn(News) + Sync)) -> Result<Results> {
    let folder = Folder::planned(path)?.ok_or_else(|| Folder::none_at(path))?;
    // From here on, a fault is a failed check and not wrong input.
    let plan = folder.plan().map_err(|problem| anyhow!("{problem}"))?;
    let results = Results::checked(folder, plan).map_err(|error| anyhow!("{error}"))?;
    let Results { folder, plan, games, .. } = &results;
    tell(News::Stage("verifying", games.len()));
    let check = |game: &Played| {
        check_game(&results, game)
            .with_context(|| Folder::replay(plan, &game.slot).display().to_string())?;
        tell(News::Step);
        Ok(())
    };
    for checked in pool::map(games, jobs.unwrap_or_else(pool::cores), || false, check) {
        checked.map_err(|error| anyhow!("{error:#}"))?;
    }

    let wrong = |name: &str| format!("{name} is not what the games give; {}", folder.cure());
    ensure!(
        Standings::stored(folder).as_ref() == Some(&results.standings),
        wrong(folder::STANDINGS)
    );
    let rows = |table: &[u8]| {
        csv::Reader::from_reader(table).into_records().collect::<Result<Vec<_>, _>>().ok()
    };
    let stored = fs::read(folder.path(folder::GAMES)).unwrap_or_default();
    ensure!(rows(&stored) == rows(&games_csv::table(&results)?), wrong(folder::GAMES));
    Ok(results)
}

fn check_game(Results { folder, plan, .. }: &Results, Played { slot, .. }: &Played) -> Result<()> {
    let file = folder.path(Folder::replay(plan, slot));
    replay::verify(&file)?;
    Record::check(folder, plan, slot)?.agrees_with(&file, plan, slot).map_err(anyhow::Error::msg)
}
