//! What the folder holds and what ARES ships, for the app's lists.

use std::cmp::Reverse;
use std::path::Path;

use ares_files::load;
use ares_grader::course::{HIDDEN, PRACTICE, RulesInForce, Search, private};
use ares_kernel::Manifest;
use ares_wid::rules::{DEFAULT_FILE, Rules};
use axum::Json;
use axum::extract::State;
use axum::routing::get;
use serde::Serialize;

use crate::folder::Folder;
use crate::reply::{Reply, blocking};
use crate::{Routes, Shared};

/// The app may be started in a home folder, and must still open at once.
pub const DEPTH: usize = 4;
pub const MOST_ENTRIES: usize = 5000;
/// A larger file is not read just to see what it is.
const MOST_BYTES_READ: u64 = 256 << 10;
/// The names of an entry point, which make a team of a folder that has no `agent.toml`.
const ENTRY_POINTS: [&str; 3] = ["agent", "main", "run"];
const SOURCE_ENDINGS: [&str; 9] = ["py", "java", "c", "cpp", "rs", "js", "mjs", "sh", "jar"];

/// Each is a path from the folder.
#[derive(Default, Serialize)]
pub struct Contents {
    /// The one that was edited last comes first.
    pub teams: Vec<String>,
    pub zips: Vec<String>,
    pub worlds: Vec<String>,
    pub rules: Vec<String>,
    pub replays: Vec<String>,
    pub pages: Vec<String>,
}

#[derive(Serialize)]
struct Shipped {
    teams: &'static [&'static str],
    worlds: Vec<&'static str>,
    rules: Vec<&'static str>,
    languages: Vec<&'static str>,
}

#[derive(Serialize)]
struct Catalog {
    folder: String,
    own: Contents,
    shipped: Shipped,
    /// The rules that hold when none are chosen, in words, or why they cannot be read.
    rules_in_force: String,
    /// The course's first practice world.
    first_world: Option<String>,
    /// The team that earns the course's best mark.
    best_anchor: Option<String>,
}

pub fn routes() -> Routes {
    Routes::new().route("/catalog", get(catalog))
}

async fn catalog(State(app): Shared) -> Reply<Json<Catalog>> {
    blocking(move || {
        let found = RulesInForce::find(&Search::default(), None, &[]);
        let course = found.as_ref().ok().and_then(|found| found.course.as_ref());
        let practice = course.map(|course| course.practice_worlds()).unwrap_or_default();
        let curve = found.as_ref().ok().and_then(|found| found.curve().ok()?);
        Ok(Catalog {
            best_anchor: curve.and_then(|it| Some(it.anchors().last()?.0.to_owned())),
            folder: app.folder.root().display().to_string(),
            own: Contents::of(&app.folder),
            shipped: Shipped {
                teams: ares_teams::NAMES,
                worlds: ares_wid::world::shipped().collect(),
                rules: Rules::presets().collect(),
                languages: ares_teams::kit::LANGUAGES.into(),
            },
            first_world: practice.first().and_then(|world| app.folder.name_of(world)),
            rules_in_force: found.map_or_else(|problem| problem.to_string(), |it| it.describe()),
        })
    })
    .await
}

impl Contents {
    pub fn of(folder: &Folder) -> Self {
        let mut contents = Self::default();
        let mut entries = 0;
        // Level by level, so that a large folder deep down cannot hide what lies at the top.
        let mut level = vec![folder.root().to_owned()];
        for _ in 0..DEPTH {
            let mut below = Vec::new();
            for parent in level {
                let inside = folder.walk(&parent, 1).skip(1).take(MOST_ENTRIES - entries);
                let (folders, files): (Vec<_>, Vec<_>) =
                    inside.partition(|it| it.file_type().is_dir());
                entries += folders.len() + files.len();
                let is_team = files.iter().any(|file| marks_a_team(file.path()));
                contents.teams.extend(folder.name_of(&parent).filter(|_| is_team));
                files.iter().for_each(|file| contents.add(folder, file.path()));
                if !is_team || parent == folder.root() {
                    let folders = folders.into_iter().map(walkdir::DirEntry::into_path);
                    below.extend(folders.filter(|it| !private::is_results(it)));
                }
            }
            level = below;
        }
        let last_edit = |team: &String| {
            let files = folder.walk(Path::new(team), 1).filter(|entry| entry.file_type().is_file());
            Reverse(files.filter_map(|file| file.metadata().ok()?.modified().ok()).max())
        };
        contents.teams.sort_by_cached_key(last_edit);
        contents
    }

    fn add(&mut self, folder: &Folder, file: &Path) {
        let Some(name) = folder.name_of(file).filter(|_| file.is_file()) else { return };
        let is_small = || file.metadata().is_ok_and(|it| it.len() <= MOST_BYTES_READ);
        let is_among_worlds =
            file.parent().is_some_and(|it| it.ends_with(PRACTICE) || it.ends_with(HIDDEN));
        let list = match &*lowercase(file.extension()) {
            "md" => &mut self.pages,
            "zip" => &mut self.zips,
            "ares" if lowercase(file.file_stem()) == "config" => &mut self.rules,
            "ares" => &mut self.replays,
            "yaml" if is_small() && load::rules(file).is_ok() => &mut self.rules,
            "world" => &mut self.worlds,
            "toml" if file.ends_with(DEFAULT_FILE) => &mut self.rules,
            "toml" if is_among_worlds => &mut self.worlds,
            "toml" if file.ends_with(Manifest::FILE) => return,
            "toml" if !is_small() || load::world(file).is_ok() => &mut self.worlds,
            "toml" if load::rules(file).is_ok() => &mut self.rules,
            _ => return,
        };
        list.push(name);
    }
}

fn lowercase(part: Option<&std::ffi::OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().to_lowercase()
}

fn marks_a_team(file: &Path) -> bool {
    Manifest::is_name(&lowercase(file.file_name()))
        || ENTRY_POINTS.contains(&&*lowercase(file.file_stem()))
            && SOURCE_ENDINGS.contains(&&*lowercase(file.extension()))
}
