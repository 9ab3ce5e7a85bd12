//! Notices a change in the course's environment, so that no class is graded under two of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use ares_files::system::RealPath;
use ares_kernel::Confinement;
use ares_wid::Problem;
use walkdir::{DirEntry, WalkDir};

use crate::litter::is_litter;
use crate::results::folder::Folder;

const NOTED: &str = "environment.json";

/// By path, each file's size and the time of its last change, in microseconds.
type Stamps = BTreeMap<String, (u64, u128)>;

/// A file that was added is no change, since that is how a held team gets its missing package.
pub fn check_is_unchanged(folder: &Folder, confinement: &Confinement) -> Result<()> {
    // Without its environment a tournament plays no game, but it can still write its pages.
    if confinement.environment.is_empty() || confinement.environment.iter().any(|it| !it.exists()) {
        return Ok(());
    }
    let now = stamps(folder, confinement);
    let noted = folder.read_json::<Stamps>(NOTED).filter(|_| folder.path("games").exists());
    let noted = noted.unwrap_or_default();

    let is_in_use =
        |path: &str| confinement.environment.iter().any(|it| Path::new(path).starts_with(it));
    let mut changed =
        noted.iter().filter(|&(path, old)| is_in_use(path) && now.get(path) != Some(old));
    if let Some((path, _)) = changed.next() {
        let [games, builds, noted] = ["games", "builds", NOTED].map(|it| folder.path(it));
        bail!(Problem::new(
            path,
            format!(
                "this part of the environment has changed since games were played with it. To play \
                 every game again, delete {} and {}. If the change affects no team, delete {}",
                games.display(),
                builds.display(),
                noted.display()
            )
        ));
    }
    folder.write(NOTED, serde_json::to_vec(&now)?)
}

fn stamps(folder: &Folder, confinement: &Confinement) -> Stamps {
    let hidden = confinement.hidden.iter().cloned().chain([folder.path("")]);
    let hidden = Vec::from_iter(hidden.filter_map(|path| path.real_path().ok()));
    let is_read = |it: &DirEntry| {
        let is_litter = it.depth() > 0 && is_litter(&it.file_name().to_string_lossy());
        !is_litter && !hidden.iter().any(|path| path == it.path())
    };
    let stamp = |file: DirEntry| {
        let facts = file.path().metadata().ok().filter(|it| it.is_file())?;
        let changed = facts.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some((file.path().to_string_lossy().into_owned(), (facts.len(), changed.as_micros())))
    };
    let walk = |top| WalkDir::new(top).into_iter().filter_entry(is_read).flatten();
    confinement.environment.iter().flat_map(walk).filter_map(stamp).collect()
}
