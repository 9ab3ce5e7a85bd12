//! `games.csv`: a row for each team in each game.

use anyhow::Result;
use ares_wid::outcome::Fate;
use serde::Serialize;

use crate::plan::Role;
use crate::results::folder::Folder;
use crate::results::{Played, Results};
use crate::text::cell;

const COLUMNS: [&str; 18] = [
    "team",
    "game",
    "world",
    "rules",
    "seed",
    "score",
    "digest",
    "replay",
    "submission",
    "opponent",
    "saved_alive",
    "saved_dead",
    "rounds",
    "agents_dead",
    "agents_failed",
    "overruns",
    "stalls",
    "depends_on_timing",
];

pub fn table(results: &Results) -> Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    let listed = results
        .plan
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| matches!(entry.role, Role::Student | Role::Baseline));
    for (entry, _) in listed {
        for (number, (game, side)) in (1..).zip(results.games_in_order(entry)) {
            table.serialize(row(results, number, game, side))?;
        }
    }
    Ok(table.into_inner()?)
}

fn row<'a>(
    Results { plan, .. }: &'a Results,
    number: usize,
    Played { slot, outcome, .. }: &'a Played,
    side: usize,
) -> impl Serialize + 'a {
    let (entry, team) = (&plan.entries[slot.entries[side]], &outcome.teams[side]);
    let opponent = slot.entries.get(1 - side).map_or("", |&other| plan.entries[other].name());
    let with_status = |status| team.agents.iter().filter(|agent| agent.status == status).count();
    (
        (
            cell(entry.name()),
            number,
            cell(&plan.worlds[slot.world].name),
            cell(&plan.rules[slot.rules].name),
            plan.seed(slot),
        ),
        (team.score, &outcome.digest, Folder::replay(plan, slot), entry.hash(), cell(opponent)),
        (
            team.saved_alive,
            team.saved_dead,
            outcome.rounds,
            with_status(Fate::Dead),
            with_status(Fate::Failed),
        ),
        team.agents.iter().map(|agent| agent.overruns).sum::<u32>(),
        team.agents.iter().map(|agent| agent.stalls).sum::<u32>(),
        outcome.depends_on_timing,
    )
}
