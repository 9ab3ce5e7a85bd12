//! Proves a tournament's folder again: each replay, that it is the game planned, and the sums.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ares_wid::replay::{self, Reader};

use crate::folder::{self, Folder};
use crate::means::News;
use crate::plan::WorldEntry;
use crate::record::Side;
use crate::results::{Played, Results, Standings};
use crate::submission::{fingerprint, hash_of};
use crate::{games_csv, pool};

pub fn verify(path: &Path, tell: &(dyn Fn(News) + Sync)) -> Result<Results> {
    let (folder, plan) = Folder::open(path)?;
    let results = Results::gather(folder, plan).map_err(|error| anyhow!("{error}"))?;
    let Results { folder, plan, games, .. } = &results;
    tell(News::Stage("verifying", games.len()));
    let check = |game: &Played| {
        check_game(&results, game)
            .with_context(|| Folder::replay(plan, &game.slot).display().to_string())?;
        tell(News::Step);
        Ok(())
    };
    for checked in pool::map(games, pool::cores(), || false, check) {
        checked.map_err(|error| anyhow!("{error:#}"))?;
    }
    for entry in plan.entries.iter().filter(|entry| !entry.hash().is_empty()) {
        let found = fingerprint(&folder.submissions().join(entry.hash())).ok();
        ensure!(
            found.as_deref() == Some(entry.hash()),
            "the stored submission of {} is not the one that played",
            entry.name()
        );
    }

    let stored =
        |name: &str| fs::read(folder.path(name)).with_context(|| format!("cannot read {name}"));
    let claimed = serde_json::from_slice::<Standings>(&stored(folder::STANDINGS)?).ok();
    ensure!(
        claimed.as_ref() == Some(&results.standings),
        "{} is not what the games give",
        folder::STANDINGS
    );
    let rows = |table: &[u8]| {
        csv::Reader::from_reader(table).into_records().collect::<Result<Vec<_>, _>>().ok()
    };
    ensure!(
        rows(&stored(folder::GAMES)?) == rows(&games_csv::table(&results)?),
        "{} is not what the games give",
        folder::GAMES
    );
    Ok(results)
}

fn check_game(
    Results { folder, plan, .. }: &Results,
    Played { slot, outcome, sides }: &Played,
) -> Result<()> {
    let file = folder.path(Folder::replay(plan, slot));
    let verified = replay::verify(&file)?;
    ensure!(
        !verified.cut_short && verified.outcome == *outcome,
        "the recorded result is not this replay's"
    );
    ensure!(
        Side::read_all(&file, outcome)? == *sides,
        "the recorded rescues and moves are not this replay's"
    );

    let Reader { header, world: map, .. } = Reader::open(&file)?;
    let (world, entry) = (&plan.worlds[slot.world], &plan.rules[slot.rules]);
    let mut rules = entry.rules.clone();
    map.adapt(&mut rules, entry.rounds).map_err(anyhow::Error::msg)?;
    let same_world = hash_of(&[&world.name, &header.world]) == world.hash
        && map.census().people() == world.people
        && WorldEntry::bonuses(&map, &plan.rules) == world.bonuses;
    ensure!(
        same_world && header.rules == rules && header.seed == plan.seed(slot),
        "it has another world, rules or seed than planned"
    );

    let teams =
        slot.entries.iter().map(|&entry| (plan.entries[entry].name(), plan.entries[entry].hash()));
    let planned = teams.flat_map(|team| std::iter::repeat_n(team, rules.game.agents as usize));
    let seated = header
        .agents
        .iter()
        .map(|agent| (agent.team.as_str(), agent.submission.as_deref().unwrap_or_default()));
    ensure!(planned.eq(seated), "it was played by another submission than planned");
    Ok(())
}
