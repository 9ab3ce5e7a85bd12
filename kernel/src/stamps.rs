//! Knows a library's files by their sizes and times, which spares reading them.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use walkdir::{DirEntry, WalkDir};

/// A file's size, and the time of its last change in microseconds.
pub type Stamp = (u64, u128);

/// `None` for anything but a file, or a link to one.
pub fn of(path: &Path) -> Option<Stamp> {
    let facts = path.metadata().ok().filter(|it| it.is_file())?;
    let changed = facts.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some((facts.len(), changed.as_micros()))
}

/// `top` and all below it that `counts`, in the order of their names. `hidden` has real paths.
pub fn walk(
    top: &Path,
    hidden: &[PathBuf],
    counts: fn(&DirEntry) -> bool,
) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let all = WalkDir::new(top).follow_root_links(false).sort_by_file_name().into_iter();
    all.filter_entry(move |it| counts(it) && !hidden.iter().any(|path| path == it.path()))
}
