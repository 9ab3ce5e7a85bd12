//! What no agent or build may read of a course: its hidden worlds, its secret, its results and its
//! server's state.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ares_files::load;
use ares_files::system::RealPath;
use ares_kernel::{Confinement, Manifest, SandboxMode};
use ares_wid::rules::DEFAULT_FILE;
use itertools::Itertools;
use walkdir::WalkDir;

use super::folder::{DATABASE, HIDDEN, LADDER, SERVER, STUDENTS};
use super::search::{Search, is_general, places};
use crate::plan::Plan;
use crate::results::folder::Folder;
use crate::settings::{SETTINGS, Settings};

/// A repository holds every file of the folders below it.
const REPOSITORIES: [&str; 4] = [".git", ".hg", ".jj", ".svn"];
/// These hold no files of any user, and are slow or endless to walk.
const VIRTUAL: [&str; 3] = ["/proc", "/sys", "/dev"];
/// A team needs these, even in a folder of worlds.
const TEAM_FILES: [&str; 3] = [Manifest::FILE, "Cargo.toml", "pyproject.toml"];

/// Also hides what is private to any course near `search`.
pub(super) fn confine(confinement: Confinement, search: &Search) -> Confinement {
    if confinement.sandbox == SandboxMode::Off {
        return confinement;
    }
    let private = near(search, &confinement.readable());
    confinement.hiding(private)
}

/// The private paths of every course above the search's paths and the current folder, and of every
/// course that an agent could reach: in its team's folder, or in one that is `granted` to it.
fn near(search: &Search, granted: &[PathBuf]) -> Vec<PathBuf> {
    let here = PathBuf::from(".");
    let real = |path: &PathBuf| path.real_path().ok();
    let teams = Vec::from_iter(search.teams.iter().filter_map(real));
    let others = granted.iter().chain(search.has_command.then_some(&here));
    let others = Vec::from_iter(others.filter_map(real));

    let places =
        Vec::from_iter(search.paths().chain(granted).chain([&here]).flat_map(|it| places(it)));
    let above = BTreeSet::from_iter(places.iter().flat_map(|place| place.ancestors()));
    let mut private = BTreeSet::new();
    let mut walked = BTreeSet::from_iter(teams.iter().chain(&others).cloned());
    // The team of a single file has the sources that lie beside and below it.
    let files = teams.iter().filter(|team| team.is_file() && !crate::intake::is_archive(team));
    let beside = files.filter_map(|file| file.parent()).filter(|folder| !is_general(folder));
    walked.extend(beside.map(Path::to_owned));
    for folder in above.into_iter().filter(|folder| is_course(folder)) {
        private.extend(of_course(folder));
        // A course may lie in a folder that every agent reads, such as /usr/src.
        walked.extend(folder.real_path().ok().filter(|folder| !is_general(folder)));
    }
    let mut walked = Vec::from_iter(walked);
    walked.dedup_by(|inner, outer| inner.starts_with(outer.as_path()));
    private.extend(walked.iter().flat_map(|folder| below(folder)));

    // The kernel never hides a team's own folder from it, and grants a folder inside a hidden one.
    let is_covered = |root: &&PathBuf| private.contains(*root) || is_among_results(root);
    let covered = Vec::from_iter(teams.iter().chain(&others).filter(is_covered));
    let contents = covered.into_iter().flat_map(|root| entries(root).chain([root.clone()]));
    contents.chain(private).collect()
}

/// The private paths of the courses in copies of teams. A team's files can name any path, so only
/// paths among the copies count.
pub(crate) fn in_copies(copies: &Path) -> Vec<PathBuf> {
    let Ok(copies) = copies.real_path() else { return Vec::new() };
    below(&copies).into_iter().filter(|path| path.starts_with(&copies)).collect()
}

/// Adds to what a plan hides, as the courses around it are now.
pub(crate) fn hide(plan: &mut Plan, folder: &Folder) {
    let paths = plan.confinement.hidden.iter().map(PathBuf::as_path).chain(folder.root().parent());
    let search = paths.fold(Search::default(), |search, path| search.output(Some(path)));
    let mut private = near(&search, &plan.confinement.readable());
    private.extend(in_copies(&folder.submissions()));
    // A plan is stored as JSON, and the kernel grants no such path either.
    private.retain(|path| path.to_str().is_some() && path != folder.root());
    private.append(&mut plan.confinement.hidden);
    plan.confinement.hidden = private.into_iter().sorted().dedup().collect();
}

/// Whether `folder` is a tournament's or a class server's.
pub fn is_results(folder: &Path) -> bool {
    Folder::is_at(folder) || is_state_of_a_server(folder)
}

fn is_state_of_a_server(folder: &Path) -> bool {
    folder.ends_with(SERVER) && folder.join(DATABASE).is_file()
}

/// Whether a real path lies in a tournament's folder, and is no team that is stored there.
fn is_among_results(path: &Path) -> bool {
    let Some(results) = path.ancestors().find(|above| Folder::is_at(above)) else { return false };
    let is_stored_in = |store| path.parent().is_some_and(|it| it.starts_with(results.join(store)));
    !["submissions", "builds"].into_iter().any(is_stored_in)
}

fn below(top: &Path) -> Vec<PathBuf> {
    let mut private = Vec::new();
    let mut walk = WalkDir::new(top).into_iter();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let folder = entry.path();
        if is_course(folder) {
            private.extend(of_course(folder));
        }
        let is_repository = REPOSITORIES.iter().any(|name| folder.ends_with(name));
        if is_repository || is_results(folder) || VIRTUAL.map(Path::new).contains(&folder) {
            walk.skip_current_dir();
        }
    }
    private
}

fn is_course(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file()
        || folder.join(STUDENTS).join(DEFAULT_FILE).is_file() && folder.join(HIDDEN).is_dir()
        || Folder::is_at(folder)
        || is_state_of_a_server(&folder.join(SERVER))
}

/// Real paths, with no links in them.
fn of_course(root: &Path) -> Vec<PathBuf> {
    let Ok(root) = root.real_path() else { return Vec::new() };
    let worlds = Settings::load(&root).map(|settings| settings.worlds).unwrap_or_default();
    let mut private = Vec::new();
    if Folder::is_at(&root) {
        private.push(root.clone());
    }
    if is_state_of_a_server(&root.join(SERVER)) {
        private.extend([SERVER, LADDER].map(|name| root.join(name)));
        // A roster, a backup and a grades file may lie here, and each names students.
        let names_students = |file: &PathBuf| {
            let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
            ending == "csv" || ending == "sqlite" || file.ends_with("grades.toml")
        };
        private.extend(entries(&root).filter(names_students));
    }
    let hidden = root.join(HIDDEN);
    if hidden.is_dir()
        && (root.join(STUDENTS).is_dir()
            || load::world_files(std::slice::from_ref(&hidden)).is_ok())
    {
        // One by one too, since a world may be a link, or lie in a folder that is granted.
        let inside = WalkDir::new(&hidden).into_iter().flatten().map(|entry| entry.into_path());
        private.extend(inside.filter(|file| is_world_file(file)));
        private.push(hidden);
    }
    let files =
        worlds.into_iter().flat_map(|world| load::world_files(&[world]).unwrap_or_default());
    private.extend(files.filter(|file| is_world_file(file)));
    // Editors keep copies under names such as `tournament.toml~`.
    let is_settings = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().contains(SETTINGS))
    };
    private.extend(entries(&root).filter(is_settings));
    private.extend(root.ancestors().flat_map(|above| REPOSITORIES.map(|name| above.join(name))));
    private.iter().filter_map(|path| path.real_path().ok()).collect()
}

fn is_world_file(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
    file.is_absolute()
        && (ending == "toml" || ending == "world")
        && !TEAM_FILES.iter().any(|name| file.ends_with(name))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
