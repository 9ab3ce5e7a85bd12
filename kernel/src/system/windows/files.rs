//! Files of agents and builds. Windows has no file modes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::limits::Resources;

/// Without a sandbox, nothing needs to be granted.
pub fn system_paths() -> Vec<PathBuf> {
    Vec::new()
}

/// Without a sandbox, an agent could undo this.
pub fn make_unlistable(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub fn temp_allows_programs() -> bool {
    true
}

/// The copy may be written, even if the original may not.
pub fn copy_for_build(from: &Path, to: &Path) -> io::Result<()> {
    copy_with_time(File::open(from)?, to)
}

/// Keeps the time, by which Python and `make` know that what was made from a file is current.
pub(super) fn copy_with_time(mut original: File, to: &Path) -> io::Result<()> {
    let mut copy = fs::File::create_new(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}

pub fn restore_run_bits(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub fn rust_build_script(script: &str, _build_dir: &Path) -> io::Result<String> {
    Ok(script.to_owned())
}

/// Says which limit is passed by the files in `folder`.
pub(super) fn scratch_excess(folder: &Path, most: Resources) -> Option<String> {
    let mut bytes = 0;
    WalkDir::new(folder).into_iter().flatten().zip(1..).find_map(|(entry, files)| {
        // The size in a folder's listing is out of date while the file is open.
        bytes += entry.path().symlink_metadata().map_or(0, |file| file.len());
        most.scratch_excess(bytes, files)
    })
}
