//! `games.csv`: a row for each team in each game, anchors aside.

use anyhow::Result;

use super::Results;
use crate::plan::EntryKind;
use crate::scoring::played::Played;
use crate::text::cell;

#[rustfmt::skip]
const COLUMNS: [&str; 18] = [
    "team", "game", "world", "rules", "seed",
    "score", "digest", "replay", "submission", "opponent",
    "saved_alive", "saved_dead", "rounds", "agents_dead", "agents_failed",
    "overruns", "stalls", "depends_on_timing",
];

pub fn table(results: &Results) -> Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    let plan = &results.plan;
    let entries = plan.entries.iter().zip(results.games_in_order());
    for (entry, games) in entries.filter(|(entry, _)| entry.kind != EntryKind::Anchor) {
        for (number, game) in (1_usize..).zip(games) {
            let Played { slot, outcome, .. } = game.played;
            let (world, rules) = (&plan.worlds[slot.world].name, &plan.rules[slot.rules].name);
            let opponent =
                slot.entries.get(1 - game.side).map_or("", |&it| plan.entries[it].name());
            let team = &outcome.teams[game.side];
            table.serialize((
                (cell(entry.name()), number, cell(world), cell(rules), plan.seed(slot)),
                (team.score, &outcome.digest, results.replay(game), entry.hash(), cell(opponent)),
                (team.saved_alive, team.saved_dead, outcome.rounds, game.deaths(), game.crashes()),
                (game.overruns(), game.stalls(), outcome.depends_on_timing),
            ))?;
        }
    }
    Ok(table.into_inner()?)
}
