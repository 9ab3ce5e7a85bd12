//! The copy of its team's folder in which a sandboxed agent starts, and may write anywhere.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use nix::sys::statvfs::{FsFlags, statvfs};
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
pub struct PrivateCopy {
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
}

impl PrivateCopy {
    pub fn list(listing: Listing<'_>) -> Self {
        let Listing { source, entries, is_hidden, agents, may_link } = listing;
        let most_bytes = MOST_BYTES.min(MOST_TEAM_BYTES / u64::from(agents.max(1)));
        let copies_can_run =
            !statvfs(&std::env::temp_dir()).is_ok_and(|disk| forbids_programs(disk.flags()));
        let mut copy = Self { source: source.to_owned(), ..Self::default() };
        let mut waiting = VecDeque::from(sorted(entries));
        while let Some(path) = waiting.pop_front() {
            let (Ok(inside), Ok(found)) = (path.strip_prefix(source), path.symlink_metadata())
            else {
                continue;
            };
            if is_hidden(&path) || path.to_str().is_none() {
                continue;
            }
            let bytes = found.len().max(1).next_multiple_of(BLOCK_BYTES);
            let fits = copy.bytes + bytes <= most_bytes && copy.items.len() < MOST_FILES;
            let is_program = found.is_file() && found.permissions().mode() & 0o100 != 0;
            let is_linked = !fits || is_program && !copies_can_run || is_made_by_a_tool(&path);
            let item = if found.is_symlink() {
                let Some(target) = target_of(&path, source) else { continue };
                Item::Link(target)
            } else if may_link && is_linked || is_repository_or_environment(&path) {
                Item::Link(path.clone())
            } else if found.is_dir() {
                let inner = fs::read_dir(&path).into_iter().flatten().flatten();
                waiting.extend(sorted(inner.map(|entry| entry.path()).collect()));
                Item::Folder
            } else if found.is_file() {
                Item::File
            } else {
                continue;
            };
            copy.bytes += if matches!(item, Item::Link(_)) { BLOCK_BYTES } else { bytes };
            copy.items.push((inside.to_owned(), item));
        }
        copy
    }

    /// The copy does not use up the room that an agent has for files of its own.
    pub fn added_to(&self, resources: Resources) -> Resources {
        Resources {
            scratch_bytes: resources.scratch_bytes + self.bytes,
            scratch_files: resources.scratch_files + self.items.len() as u64,
            ..resources
        }
    }

    pub fn make_in(&self, scratch: &Path) -> io::Result<()> {
        for (inside, item) in &self.items {
            let copy = scratch.join(inside);
            match item {
                Item::Folder => fs::create_dir(copy)?,
                Item::Link(target) => symlink(scratch.join(target), copy)?,
                Item::File => match File::open(self.source.join(inside)) {
                    Ok(original) => copy_file(original, &copy)?,
                    // The agent could not have read the original either.
                    Err(error)
                        if matches!(
                            error.kind(),
                            ErrorKind::NotFound | ErrorKind::PermissionDenied
                        ) => {}
                    Err(error) => return Err(error),
                },
            }
        }
        Ok(())
    }
}

/// Keeps the time, by which Python and `make` know that what was made from a file is current.
fn copy_file(mut original: File, to: &Path) -> io::Result<()> {
    let found = original.metadata()?;
    let mode = found.permissions().mode() & 0o700 | 0o600;
    let mut copy = File::options().write(true).create_new(true).mode(mode).open(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(found.modified()?)
}

/// In one order on every machine, so that the same files fit.
fn sorted(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort();
    paths
}

fn target_of(link: &Path, source: &Path) -> Option<PathBuf> {
    let real = link.canonicalize().ok().filter(|real| real.to_str().is_some())?;
    Some(real.strip_prefix(source).unwrap_or(&real).to_owned())
}

fn is_repository_or_environment(path: &Path) -> bool {
    path.ends_with(".git") || ["pyvenv.cfg", "conda-meta"].iter().any(|it| path.join(it).exists())
}

/// Cargo, among others, marks its output with this tag.
fn is_made_by_a_tool(path: &Path) -> bool {
    path.ends_with("node_modules") || path.join("CACHEDIR.TAG").exists()
}

#[cfg(target_os = "linux")]
fn forbids_programs(flags: FsFlags) -> bool {
    flags.contains(FsFlags::ST_NOEXEC)
}

#[cfg(not(target_os = "linux"))]
fn forbids_programs(_: FsFlags) -> bool {
    false
}
