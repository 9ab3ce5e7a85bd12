//! The routes of the screen that builds worlds. The page only draws: each change is made here, on
//! the model of the terminal's builder, and is on disk before it is answered.

mod edit;
mod open_world;
mod outlook;
mod view;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ares_viewer::builder::file::{Clash, unsaved_worlds};
use axum::Json;
use axum::extract::State;
use axum::routing::{get, post};
use serde::Deserialize;

use crate::catalog::{DEPTH, MOST_ENTRIES};
use crate::choices::Choices;
use crate::folder::Folder;
use crate::reply::{Refusal, Reply, blocking};
use crate::{App, Routes, Shared};
use edit::Edit;
use open_world::OpenWorld;
use outlook::Outlook;
use view::View;

/// The worlds that are open, by the file that each is saved to.
#[derive(Default)]
pub struct Drafts(Mutex<BTreeMap<PathBuf, OpenWorld>>);

impl Drafts {
    fn all(&self) -> MutexGuard<'_, BTreeMap<PathBuf, OpenWorld>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn routes() -> Routes {
    Routes::new()
        .route("/build/unsaved", get(unsaved))
        .route("/build/open", post(open))
        .route("/build/edit", post(edit))
        .route("/build/save", post(save))
        .route("/build/outlook", post(outlook))
}

fn not_open() -> Refusal {
    Refusal::missing("This world is no longer open. Open it again.")
}

/// Answers with the worlds that have unsaved work, the newest first.
async fn unsaved(State(app): Shared) -> Reply<Json<Vec<String>>> {
    blocking(move || {
        let entries = app.folder.walk(app.folder.root(), DEPTH - 1).take(MOST_ENTRIES);
        let folders = entries.filter(|entry| entry.file_type().is_dir());
        let mut found = Vec::from_iter(folders.flat_map(|folder| unsaved_worlds(folder.path())));
        found.sort();
        let mut names = Vec::new();
        for name in found.iter().rev().filter_map(|(_, world)| app.folder.name_of(world)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Ok(names)
    })
    .await
}

fn is_toml(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|ending| ending == "toml")
}

/// The world is a file, a shipped world, or a `.toml` file to create. Without one it is a new world.
async fn open(State(app): Shared, Json(mut choices): Json<Choices>) -> Reply<Json<View>> {
    blocking(move || {
        let is_new = |name: &mut String| is_toml(&*name) && !Path::new(name).exists();
        let new = choices.world.take_if(is_new).map(|name| app.folder.place(&name)).transpose()?;
        let chosen = choices.within(&app.folder)?;
        let (choice, rules) = (new.or(chosen.world), chosen.rules.as_deref());
        let mut all = app.drafts.all();
        if let Some(world) = choice.as_ref().and_then(|choice| all.get_mut(choice)) {
            world.refresh(rules)?;
            return Ok(View::of(world, &app.folder));
        }
        let world = OpenWorld::open(choice.as_deref(), rules)?;
        let view = View::of(&world, &app.folder);
        all.insert(world.file.path.clone(), world);
        Ok(view)
    })
    .await
}

#[derive(Deserialize)]
struct Editing {
    file: String,
    #[serde(flatten)]
    edit: Edit,
}

async fn edit(State(app): Shared, Json(request): Json<Editing>) -> Reply<Json<View>> {
    blocking(move || {
        let (path, mut all) = (app.folder.place(&request.file)?, app.drafts.all());
        let world = all.get_mut(&path).ok_or_else(not_open)?;
        let outcome = world.change(request.edit);
        Ok(View::of(world, &app.folder).after(outcome))
    })
    .await
}

#[derive(Deserialize)]
struct Saving {
    file: String,
    /// Another file to save to.
    to: Option<String>,
    /// Whether the user has agreed to lose what is in the file now.
    #[serde(default)]
    overwrite: bool,
}

async fn save(State(app): Shared, Json(request): Json<Saving>) -> Reply<Json<View>> {
    blocking(move || save_world(&app, &request)).await
}

fn save_world(app: &App, request: &Saving) -> Reply<View> {
    let path = app.folder.place(&request.file)?;
    let to = request.to.as_deref().map(|name| toml_file(&app.folder, name)).transpose()?;
    let (to, mut all) = (to.unwrap_or_else(|| path.clone()), app.drafts.all());
    let world = all.get_mut(&path).ok_or_else(not_open)?;
    let name = app.folder.name_of(&to).unwrap_or_default();
    let question = match world.file.clash(&to) {
        Some(Clash::Original) => {
            let cause = "that is the original, in another format; choose another name";
            return Ok(View::of(world, &app.folder).after(Err(cause.to_owned())));
        }
        Some(Clash::ChangedOnDisk) => Some(format!("{name} has changed since it was read.")),
        Some(Clash::OtherFile) => Some(format!("{name} already exists.")),
        None => None,
    };
    if let Some(question) = question.filter(|_| !request.overwrite) {
        return Ok(View::of(world, &app.folder).asking(question));
    }
    let outcome = world.save(&to).map(|()| Some(format!("saved {name}")));
    let view = View::of(world, &app.folder).after(outcome);
    if let Some(world) = all.remove(&path) {
        all.insert(world.file.path.clone(), world);
    }
    Ok(view)
}

/// A name without the ending gets it.
fn toml_file(folder: &Folder, name: &str) -> Reply<PathBuf> {
    let ending = if is_toml(name) { "" } else { ".toml" };
    let path = folder.place(&format!("{name}{ending}"))?;
    if is_toml(&path) { Ok(path) } else { Err(Refusal::invalid("Write a name for the file.")) }
}

#[derive(Deserialize)]
struct Named {
    file: String,
}

async fn outlook(State(app): Shared, Json(Named { file }): Json<Named>) -> Reply<Json<Outlook>> {
    blocking(move || {
        let path = app.folder.place(&file)?;
        // The planner takes seconds, so it works on a copy while the user goes on painting.
        let game = app.drafts.all().get(&path).ok_or_else(not_open)?.game();
        Ok(Outlook::of(&game))
    })
    .await
}
