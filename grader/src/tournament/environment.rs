//! Notices a change in the course's environment, so that no class is graded under two of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use ares_files::system::RealPath;
use ares_kernel::Confinement;
use ares_kernel::stamps::{self, Stamp};
use ares_wid::Problem;
use walkdir::DirEntry;

use crate::litter::is_litter;
use crate::results::folder::Folder;

const NOTED: &str = "environment.json";

/// By each file's path.
type Stamps = BTreeMap<String, Stamp>;

/// A file that was added is no change, since that is how a held team gets its missing package.
pub fn check_is_unchanged(folder: &Folder, confinement: &Confinement) -> Result<()> {
    // Without its environment a tournament plays no game, but it can still write its pages.
    if confinement.environment.is_empty() || confinement.environment.iter().any(|it| !it.exists()) {
        return Ok(());
    }
    let now = stamp_all(folder, confinement);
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

fn stamp_all(folder: &Folder, confinement: &Confinement) -> Stamps {
    let hidden = confinement.hidden.iter().cloned().chain([folder.path("")]);
    let hidden = Vec::from_iter(hidden.filter_map(|path| path.real_path().ok()));
    let counts = |it: &DirEntry| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy());
    let found = confinement.environment.iter().flat_map(|top| stamps::walk(top, &hidden, counts));
    let stamp =
        |file: DirEntry| Some((file.path().to_string_lossy().into(), stamps::of(file.path())?));
    found.flatten().filter_map(stamp).collect()
}
