//! Opens and closes files to agents that run as other users, and later leaves them as they were.
//!
//! A path is given to the agents' group, whose rights then say what agents may do with it. The
//! rights of its owner and of other users never change. A note in the state folder keeps the old
//! group and mode. Whoever needs a change holds a lock on its note, and the last to let go undoes
//! it. After a crash, the next game does.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::unistd::{AccessFlags, access};
use serde::{Deserialize, Serialize};

use super::users::{GROUP, STATE, lock_file};
use crate::disk::entries;
use crate::system::Grant;

const NONE: u32 = 0;
const ENTER: u32 = 0o1;
const WRITE: u32 = 0o2;
const READ: u32 = 0o4;
/// The group's rights, and the bit by which new files in a folder get the folder's group.
const GROUP_BITS: u32 = 0o2070;
const NOTE: &str = "changed-";

/// Every user may write in these, so agents could leave messages there.
const PUBLIC_FOLDERS: [&str; 5] = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"];

/// Undone when it is dropped.
#[derive(Default)]
pub struct Changes(Vec<File>);

#[derive(Serialize, Deserialize)]
struct Original {
    path: OsString,
    group: u32,
    mode: u32,
}

impl Changes {
    /// Makes every change that it can, and returns the first error.
    pub fn make(&mut self, grants: &[Grant], hidden: &[PathBuf]) -> Result<()> {
        let _turn = wait_for_turn()?;
        undo_unneeded();
        let mut first_error = Ok(());
        for (path, rights) in needed(grants, hidden) {
            let made = self.change(&path, rights).or_else(|error| match error.kind() {
                ErrorKind::NotFound => Ok(()),
                _ => Err(error),
            });
            let failed = || format!("ARES cannot set the rights of agents to {}", path.display());
            first_error = first_error.and(made.with_context(failed));
        }
        first_error
    }

    fn change(&mut self, path: &Path, rights: u32) -> io::Result<()> {
        let found = path.symlink_metadata()?;
        let mut hasher = DefaultHasher::new();
        path.hash(&mut hasher);
        let note = &*self.0.push_mut(lock_file(&format!("{NOTE}{:x}", hasher.finish()))?);
        note.lock_shared()?;
        let mut mode = found.mode() & 0o7777;
        if found.gid() != GROUP {
            let original = Original { path: path.into(), group: found.gid(), mode };
            note.set_len(0)?;
            io::Write::write_all(&mut &*note, &serde_json::to_vec(&original)?)?;
            mode &= !GROUP_BITS;
            lchown(path, None, Some(GROUP))?;
        }
        mode |= rights << 3;
        if found.mode() & 0o7777 != mode || found.gid() != GROUP {
            fs::set_permissions(path, PermissionsExt::from_mode(mode))?;
        }
        let now = path.symlink_metadata()?;
        if (now.gid(), now.mode() & 0o070) != (GROUP, mode & 0o070) {
            return Err(io::Error::other("its file system keeps no groups or modes"));
        }
        Ok(())
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        if self.0.is_empty() {
            return;
        }
        let _turn = wait_for_turn();
        // Closing is not enough while a fork of this process has the file open too.
        for note in &self.0 {
            let _ = note.unlock();
        }
        undo_unneeded();
    }
}

fn wait_for_turn() -> io::Result<File> {
    let turn = lock_file("turn")?;
    turn.lock().map(|()| turn)
}

fn undo_unneeded() {
    let is_note = |path: &PathBuf| {
        path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(NOTE.as_bytes()))
    };
    for path in entries(Path::new(STATE)).filter(is_note) {
        let Some(note) = File::open(&path).ok().filter(|note| note.try_lock().is_ok()) else {
            continue;
        };
        if let Ok(original) = serde_json::from_reader(io::BufReader::new(&note)) {
            let _ = undo(&original);
        }
        let _ = fs::remove_file(path);
    }
}

/// A file that has been replaced since is left alone.
fn undo(Original { path, group, mode }: &Original) -> io::Result<()> {
    let found = fs::symlink_metadata(path)?;
    if found.gid() == GROUP && !found.is_symlink() {
        lchown(path, None, Some(*group))?;
        let others = found.mode() & 0o707;
        fs::set_permissions(path, PermissionsExt::from_mode(others | mode & !0o707))?;
    }
    Ok(())
}

/// The rights to give to the agents' group, for each path where those of other users are wrong.
fn needed(grants: &[Grant], hidden: &[PathBuf]) -> BTreeMap<PathBuf, u32> {
    let hidden = BTreeSet::from_iter(hidden.iter().map(PathBuf::as_path));
    let wanted = wanted(grants);
    let mut needed = BTreeMap::new();
    // Folders that agents could not enter before. Only what is wanted in them may be reached.
    let mut private = BTreeSet::new();
    let mut unwanted = Vec::from_iter(hidden.iter().map(PathBuf::from));
    for (&path, &rights) in &wanted {
        let Some(others) = rights_of_others(path).filter(|_| rights != NONE) else { continue };
        let is_in_private = path.parent().is_some_and(|parent| private.contains(parent));
        let is_private = is_in_private || hidden.contains(path) || others & rights != rights;
        if is_private || path.is_dir() && others & WRITE != 0 {
            needed.insert(
                path.to_owned(),
                rights | if path.is_dir() { NONE } else { others & ENTER },
            );
        }
        if is_private {
            private.insert(path);
            unwanted.extend(entries(path).filter(|_| rights == ENTER));
        }
    }

    let public = PUBLIC_FOLDERS.iter().filter_map(|folder| fs::canonicalize(folder).ok());
    unwanted.extend(public.filter(|folder| access(folder, AccessFlags::W_OK).is_ok()));
    let is_closed = |folder: &Path| {
        !wanted.contains_key(folder)
            && (hidden.contains(folder)
                || rights_of_others(folder).is_some_and(|it| it & ENTER == 0))
    };
    for path in unwanted {
        let is_open = rights_of_others(&path).is_some_and(|rights| rights != NONE);
        if is_open && !wanted.contains_key(&*path) && !path.ancestors().skip(1).any(is_closed) {
            needed.insert(path, NONE);
        }
    }
    needed
}

/// Parents come first. What an agent may write is its own, and needs no rights for the group.
fn wanted(grants: &[Grant]) -> BTreeMap<&Path, u32> {
    let mut wanted = BTreeMap::new();
    for grant in grants {
        let (path, rights) = match grant {
            Grant::Write(path) => (path, NONE),
            Grant::List(path) | Grant::Read(path) if path.is_dir() => (path, READ | ENTER),
            Grant::List(path) | Grant::Read(path) => (path, READ),
        };
        *wanted.entry(path.as_path()).or_default() |= rights;
        for above in path.ancestors().skip(1) {
            *wanted.entry(above).or_default() |= ENTER;
        }
    }
    wanted
}

/// `None` for a link, which has no rights of its own.
fn rights_of_others(path: &Path) -> Option<u32> {
    let found = path.symlink_metadata().ok().filter(|found| !found.is_symlink())?;
    Some(found.mode() & 0o7)
}
