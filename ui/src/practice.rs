//! "How am I doing?": the grader's score, comparison and check, each as a job.

use ares_grader::practice::{Game, Terms};
use ares_grader::settings::DEFAULT_SEEDS;
use ares_grader::{check, compare, expected_mark};
use axum::Json;
use axum::extract::{Path, State};
use axum::routing::post;
use serde::Deserialize;
use serde_json::json;

use crate::choices::Choices;
use crate::jobs::Started;
use crate::reply::{Refusal, Reply, blocking};
use crate::trouble::Place;
use crate::{Routes, Shared};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Score,
    /// Of the old team and then the new.
    Compare,
    Check,
}

#[derive(Deserialize)]
struct Wanted {
    #[serde(flatten)]
    choices: Choices,
    seeds: Option<u32>,
}

pub fn routes() -> Routes {
    Routes::new().route("/practice/{question}", post(ask))
}

async fn ask(
    State(app): Shared,
    Path(question): Path<Question>,
    Json(Wanted { choices, seeds }): Json<Wanted>,
) -> Reply<Json<Started>> {
    blocking(move || {
        let chosen = choices.within(&app.folder)?;
        let needed = if question == Question::Compare { 2 } else { 1 };
        if chosen.teams.len() != needed {
            return Err(Refusal::invalid(format!(
                "Choose {}.",
                ares_grader::text::count(needed as u64, "team")
            )));
        }
        app.start(chosen.teams.clone(), move |app, job, options| {
            let (rules, confinement) = chosen.terms(app, options)?;
            let (teams, rules, worlds) = (&chosen.teams, &rules, chosen.world.as_slice());
            let (seeds, replays) = (seeds.unwrap_or(DEFAULT_SEEDS), Some(job.scratch()));
            let terms = Terms { rules, worlds, seeds, confinement, replays };
            Ok(match question {
                Question::Score => {
                    let mut expected = expected_mark::run(&teams[0], terms, options)?;
                    expected.games.iter_mut().for_each(|game| leave_name(&mut game.replay));
                    json!({"curve_in_words": expected.curve_in_words, "score": expected})
                }
                Question::Compare => {
                    let mut comparison = compare::run([&teams[0], &teams[1]], terms, options)?;
                    let games = comparison.old.games.iter_mut().chain(&mut comparison.new.games);
                    games.for_each(|game: &mut Game| leave_name(&mut game.replay));
                    json!({"compare": comparison})
                }
                Question::Check => {
                    let confinement = terms.confinement;
                    let terms = check::Terms {
                        rules,
                        worlds,
                        dialect: None,
                        confinement,
                        replays,
                        keeps_build: true,
                    };
                    let mut report = check::run(&teams[0], &terms, options)?;
                    report.games.iter_mut().flat_map(|game| &mut game.replay).for_each(leave_name);
                    let places = |it: &check::Finding| Place::all_in(&it.cause, &app.folder, teams);
                    let places =
                        Vec::from_iter(report.problems.iter().chain(&report.notes).map(places));
                    let turn = &rules.rules.turn;
                    let limits = json!({"cpu_ms": turn.cpu_ms, "bank_ms": turn.bank_ms, "memory_mb": turn.memory_mb});
                    json!({"check": report, "places": places, "limits": limits})
                }
            })
        })
    })
    .await
}

/// The page names a replay by its job and its file's name.
fn leave_name(path: &mut String) {
    *path = std::path::Path::new(path).file_name().unwrap_or_default().display().to_string();
}
