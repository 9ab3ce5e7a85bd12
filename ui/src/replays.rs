//! Games that were recorded: in the folder, or by a job.

use std::path::PathBuf;

use anyhow::Result;
use ares_files::load;
use ares_page::Feed;
use ares_wid::film::Film;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use serde::Deserialize;

use crate::choices::Choices;
use crate::folder::Folder;
use crate::jobs::{Job, Started};
use crate::reply::{Reply, blocking};
use crate::trouble::Trouble;
use crate::{App, Routes, Shared};

/// The name of a live game's replay in its job's folder.
pub const OF_A_GAME: &str = "game.ares";

#[derive(Deserialize)]
struct Recorded {
    /// The job whose folder has the file. Without one, it is in the app's folder.
    job: Option<u64>,
    file: String,
}

impl Recorded {
    fn path(&self, app: &App) -> Reply<PathBuf> {
        let Some(job) = self.job else { return app.folder.file(&self.file) };
        let kept = Folder::at(app.jobs.find(job)?.scratch())?;
        Ok(kept.root().join(kept.file(&self.file)?))
    }
}

pub fn routes() -> Routes {
    Routes::new()
        .route("/replays", post(open))
        .route("/replays/difference", post(difference))
        .route("/jobs/{id}/replay", get(download))
}

/// Sends what `film` has gained since the last call.
pub fn send_pieces(feed: &mut Feed, film: &Film, job: &Job) -> Result<()> {
    while let Some(piece) = feed.next(film)? {
        job.say_json("piece", &piece);
    }
    Ok(())
}

#[derive(Deserialize)]
struct Wanted {
    replay: Recorded,
    /// Its teams, if they are known, so that a failure can lead to their files.
    #[serde(flatten)]
    choices: Choices,
}

async fn open(State(app): Shared, Json(wanted): Json<Wanted>) -> Reply<Json<Started>> {
    blocking(move || {
        let (file, teams) = (wanted.replay.path(&app)?, wanted.choices.within(&app.folder)?.teams);
        app.start(Vec::new(), move |app, job, _| {
            let film = load::film(&file)?;
            send_pieces(&mut Feed::new(), &film, job)?;
            let troubles = film.outcome().map(|it| Trouble::of_outcome(it, &app.folder, &teams));
            troubles.into_iter().flatten().for_each(|trouble| job.say("trouble", trouble));
            Ok(film.outcome().cloned())
        })
    })
    .await
}

/// Answers with the round in which two games part.
async fn difference(
    State(app): Shared,
    Json([one, other]): Json<[Recorded; 2]>,
) -> Reply<Json<Option<u32>>> {
    blocking(move || {
        let (one, other) = (load::film(&one.path(&app)?)?, load::film(&other.path(&app)?)?);
        Ok(ares_page::first_difference(&one, &other))
    })
    .await
}

async fn download(State(app): Shared, Path(id): Path<u64>) -> Reply<impl IntoResponse> {
    let recorded = Recorded { job: Some(id), file: OF_A_GAME.to_owned() };
    let Json(bytes) = blocking(move || Ok(std::fs::read(recorded.path(&app)?)?)).await?;
    Ok(([(CONTENT_TYPE, "application/octet-stream"), (CONTENT_DISPOSITION, "attachment")], bytes))
}
