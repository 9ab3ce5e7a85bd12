//! Lists folders.

use std::fs;
use std::path::{Path, PathBuf};

/// The paths in `folder`. One that cannot be read has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
