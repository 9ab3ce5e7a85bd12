//! Copies of a team's files: one for each sandboxed agent to start in, and one for a build.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, File, Metadata};
use std::io;
use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use ares_files::system::{RealPath, has_run_bit, symlink};
use serde::{Deserialize, Serialize};

use crate::limits::{MIB, Resources};

/// For one agent, and for all the agents of a team. Files past these are linked, to be read only.
const MOST_BYTES: u64 = 256 * MIB;
const MOST_TEAM_BYTES: u64 = 2048 * MIB;
const MOST_FILES: usize = 10_000;
/// A file system rounds each file up to whole blocks.
const BLOCK_BYTES: u64 = 4096;

/// Listed once for a team, and made by each agent's keeper.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TeamCopy {
    /// The team's real folder.
    pub source: PathBuf,
    /// By their paths inside it, parents first.
    items: Vec<(PathBuf, Item)>,
    bytes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Item {
    Folder,
    File,
    /// A relative target lies in the copy.
    Link(PathBuf),
}

/// What to copy of one team.
pub struct Listing<'a> {
    pub source: &'a Path,
    /// The team's own entries in `source`.
    pub entries: Vec<PathBuf>,
    pub is_hidden: &'a dyn Fn(&Path) -> bool,
    pub agents: u32,
    /// Whether agents can read the originals, so that a link can stand for a large file.
    pub may_link: bool,
    /// Whether a program can be started from the disk that the copy will lie on.
    pub copies_can_run: bool,
}

impl TeamCopy {
    pub fn list(listing: Listing<'_>) -> Self {
        let Listing { source, entries, is_hidden, agents, may_link, copies_can_run } = listing;
        let most_bytes = MOST_BYTES.min(MOST_TEAM_BYTES / u64::from(agents.max(1)));
        let mut copy = Self { source: source.to_owned(), ..Self::default() };
        // What cannot be listed is left out, since the agent could not read it either.
        let _ = walk(entries, is_hidden, |path, found| {
            let Some(inside) = path.strip_prefix(source).ok().filter(|_| path.to_str().is_some())
            else {
                return Ok(false);
            };
            let bytes = found.len().max(1).next_multiple_of(BLOCK_BYTES);
            let fits = copy.bytes + bytes <= most_bytes && copy.items.len() < MOST_FILES;
            let is_program = found.is_file() && has_run_bit(found);
            let is_linked = !fits || is_program && !copies_can_run || is_made_by_a_tool(path);
            let item = if found.is_symlink() {
                let Some(target) = target_of(path, source) else { return Ok(false) };
                Item::Link(target)
            } else if may_link && is_linked || is_repository_or_environment(path) {
                Item::Link(path.to_owned())
            } else if found.is_dir() {
                Item::Folder
            } else if found.is_file() {
                Item::File
            } else {
                return Ok(false);
            };
            let is_folder = matches!(item, Item::Folder);
            copy.bytes += if matches!(item, Item::Link(_)) { BLOCK_BYTES } else { bytes };
            copy.items.push((inside.to_owned(), item));
            Ok(is_folder)
        });
        copy
    }

    /// Of its files, folders and links, inside it.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.items.iter().map(|(path, _)| path.as_path())
    }

    /// As [`Self::paths`], of the plain files alone.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let files = self.items.iter().filter(|(_, item)| matches!(item, Item::File));
        files.map(|(path, _)| path.as_path())
    }

    /// The copy does not use up the room that an agent has for files of its own.
    pub fn added_to(&self, resources: Resources) -> Resources {
        Resources {
            scratch_bytes: resources.scratch_bytes + self.bytes,
            scratch_files: resources.scratch_files + self.items.len() as u64,
            ..resources
        }
    }

    pub fn make_in(
        &self,
        scratch: &Path,
        copy_file: fn(File, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        for (inside, item) in &self.items {
            let copy = scratch.join(inside);
            match item {
                Item::Folder => fs::create_dir(copy)?,
                Item::Link(target) => symlink(scratch.join(target), copy)?,
                Item::File => match File::open(self.source.join(inside)) {
                    Ok(original) => copy_file(original, &copy)?,
                    // The agent could not have read the original either.
                    Err(error) if matches!(error.kind(), NotFound | PermissionDenied) => {}
                    Err(error) => return Err(error),
                },
            }
        }
        Ok(())
    }
}

/// Copies `entries`, which lie in one folder, to the new folder `to`. Links are kept as they are.
pub fn copy_all(
    entries: Vec<PathBuf>,
    is_hidden: &dyn Fn(&Path) -> bool,
    to: &Path,
    copy_file: fn(&Path, &Path) -> io::Result<()>,
) -> io::Result<()> {
    fs::create_dir(to)?;
    let source = entries.first().and_then(|top| top.parent()).unwrap_or(to).to_owned();
    walk(entries, is_hidden, |path, found| {
        let copy = to.join(path.strip_prefix(&source).map_err(io::Error::other)?);
        if found.is_dir() {
            fs::create_dir(copy)?;
        } else if found.is_symlink() {
            symlink(path.read_link()?, copy)?;
        } else if found.is_file() {
            copy_file(path, &copy)?;
        }
        Ok(found.is_dir())
    })
}

/// Visits parents first, in one order on every machine, so that the same files fit. `visit` says
/// whether to enter a folder. The walk goes on after an error, and returns the first.
fn walk(
    mut entries: Vec<PathBuf>,
    is_hidden: &dyn Fn(&Path) -> bool,
    mut visit: impl FnMut(&Path, &Metadata) -> io::Result<bool>,
) -> io::Result<()> {
    entries.sort();
    let (mut waiting, mut first_error) = (VecDeque::from(entries), Ok(()));
    while let Some(path) = waiting.pop_front() {
        let mut step = || {
            if !is_hidden(&path) && visit(&path, &path.symlink_metadata()?)? {
                let inner = fs::read_dir(&path)?.flatten().map(|entry| entry.path());
                waiting.extend(BTreeSet::from_iter(inner));
            }
            Ok(())
        };
        first_error = first_error.and(step());
    }
    first_error
}

fn target_of(link: &Path, source: &Path) -> Option<PathBuf> {
    let real = link.real_path().ok().filter(|real| real.to_str().is_some())?;
    Some(real.strip_prefix(source).unwrap_or(&real).to_owned())
}

fn is_repository_or_environment(path: &Path) -> bool {
    path.ends_with(".git") || ["pyvenv.cfg", "conda-meta"].iter().any(|it| path.join(it).exists())
}

/// Cargo, among others, marks its output with this tag.
fn is_made_by_a_tool(path: &Path) -> bool {
    path.ends_with("node_modules") || path.join("CACHEDIR.TAG").exists()
}
