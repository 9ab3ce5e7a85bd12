//! A team's feedback, replays and logs.

use std::fs;
use std::path::{Path, PathBuf};

use ares_files::load;
use ares_grader::ladder::{self, GameRow};
use axum::http::StatusCode;
use minijinja::context;

use super::call::Call;
use super::reply::{self, Refusal, Reply};
use crate::finals;
use crate::store::ladders;

/// The games of old ladders are deleted, and a backup has none.
fn stored(file: PathBuf) -> Reply<PathBuf> {
    let gone = || Refusal::new(StatusCode::GONE, "The server no longer has these games.");
    if file.is_file() { Ok(file) } else { Err(gone()) }
}

pub fn page_in(file: &Path) -> Reply {
    reply::page_apart(fs::read_to_string(file).map_err(|_| Refusal::missing())?)
}

/// A game of the last ladder that the submission played, and its replay.
fn game(call: &Call<'_>) -> Reply<(GameRow, PathBuf)> {
    let (_, submission) = call.submission()?;
    let &(ladder, _) = submission.score.as_ref().ok_or_else(Refusal::missing)?;
    let score = call.app.store.read(|db| ladders::score(db, submission.id, ladder))?;
    let number = call.number("game")?;
    let mut games = score.into_iter().flat_map(|score| score.games).zip(1..);
    let (game, _) = games.find(|(_, own)| *own == number).ok_or_else(Refusal::missing)?;
    let replay = stored(call.app.state.games(ladder, submission.id).join(&game.replay))?;
    Ok((game, replay))
}

pub fn feedback(call: &Call<'_>) -> Reply {
    let (_, submission) = call.submission()?;
    let &(ladder, _) = submission.score.as_ref().ok_or_else(Refusal::missing)?;
    page_in(&stored(call.app.state.feedback(ladder, submission.id))?)
}

pub fn watch(call: &Call<'_>) -> Reply {
    reply::page_apart(ares_page::html(&load::film(&game(call)?.1)?)?)
}

pub fn replay(call: &Call<'_>) -> Reply {
    let (game, replay) = game(call)?;
    reply::attachment(&format!("{}-{}.ares", game.world, game.seed), fs::read(replay)?)
}

pub fn logs(call: &Call<'_>) -> Reply {
    let (game, replay) = game(call)?;
    let logs = Vec::from_iter(ladder::logs_of(&replay)?);
    let (submission, number) = (call.number("submission")?, call.number("game")?);
    call.page("logs.html", context! { submission, number, game, logs })
}

fn released_page(call: &Call<'_>) -> Reply<String> {
    let team = call.own_team().ok_or_else(Refusal::missing)?;
    call.app.store.read(|db| finals::released_page(db, team.id))?.ok_or_else(Refusal::missing)
}

pub fn final_feedback(call: &Call<'_>) -> Reply {
    reply::page_apart(released_page(call)?)
}

/// Only a game to which the team's released feedback links. It links to none unless the course
/// reveals its worlds, and never to one with another team in it.
pub fn watch_final(call: &Call<'_>) -> Reply {
    let page = call.path.get("page").ok_or_else(Refusal::missing)?;
    let is_plain = page.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    let feedback = released_page(call)?.replace("&#x2f;", "/");
    // A team's own text on that page has no `<` or `"`, so it cannot forge a link.
    if !is_plain || !feedback.contains(&format!("<a href=\"../watch/{page}\">")) {
        return Err(Refusal::missing());
    }
    page_in(&call.app.state.results().join("watch").join(page))
}
