//! Verifies a tournament's folder: each replay, that it is the planned game, and the standings.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ares_runner::RunOptions;
use ares_wid::replay;

use super::folder::{self, Folder};
use super::record::Record;
use super::{Results, games_csv};
use crate::scoring::played::Played;

/// It writes nothing in the folder.
pub fn verify(path: &Path, options: &RunOptions<'_>) -> Result<Results> {
    let folder = Folder::existing(path)?;
    // From here on, a fault is a failed check and not wrong input.
    let plan = folder.plan().map_err(|problem| anyhow!("{problem}"))?;
    let results = Results::checked(folder, plan).map_err(|error| anyhow!("{error}"))?;
    let Results { folder, plan, games, .. } = &results;
    options.stage("verifying", games, |game| {
        check_game(&results, game)
            .with_context(|| Folder::replay(plan, &game.slot).display().to_string())
    })?;

    let wrong = |name: &str| format!("{name} is not what the games give; {}", folder.cure());
    let standings = folder.standings();
    ensure!(standings.as_ref() == Some(&results.standings), wrong(folder::STANDINGS));
    let rows = |table: &[u8]| {
        csv::Reader::from_reader(table).into_records().collect::<Result<Vec<_>, _>>().ok()
    };
    let stored = fs::read(folder.path(folder::GAMES)).unwrap_or_default();
    ensure!(rows(&stored) == rows(&games_csv::table(&results)?), wrong(folder::GAMES));
    Ok(results)
}

fn check_game(Results { folder, plan, .. }: &Results, Played { slot, .. }: &Played) -> Result<()> {
    let file = folder.path(Folder::replay(plan, slot));
    replay::verify(ares_files::load::replay(&file)?)?;
    Record::check(folder, plan, slot)?
        .agrees_with(&file, plan, slot)
        .map_err(|it| anyhow!(it.cause))
}
