//! The SHA-256 hashes that results folders store. Their encodings must never change.

use std::fs::File;
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// The hash of several texts.
pub fn hash_of(parts: &[impl AsRef<str>]) -> String {
    let mut hash = Sha256::new();
    for part in parts.iter().map(AsRef::as_ref) {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hex::encode(hash.finalize())
}

/// A file's hash and its length.
pub(crate) fn hash_of_file(file: &Path) -> io::Result<(String, u64)> {
    let mut hash = Sha256::new();
    let length = io::copy(&mut File::open(file)?, &mut hash)?;
    Ok((hex::encode(hash.finalize()), length))
}

/// SHA-256 over a folder's names, contents, links and run bits, in a frozen encoding.
pub fn fingerprint(folder: &Path) -> io::Result<String> {
    fingerprint_without(folder, |_| false)
}

/// The [`fingerprint`] that a folder would have without the names that `is_left_out`.
pub(crate) fn fingerprint_without(
    folder: &Path,
    is_left_out: fn(&str) -> bool,
) -> io::Result<String> {
    let mut hash = Sha256::new();
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !is_left_out(&entry.file_name().to_string_lossy())) {
        let entry = entry?;
        let (path, metadata) = (entry.path(), entry.metadata()?);
        let inside = path.strip_prefix(folder).map_err(io::Error::other)?;
        let steps = Vec::from_iter(inside.iter().map(|step| step.as_encoded_bytes()));
        hash.update(steps.join(&b'/'));
        if metadata.is_symlink() {
            let target = path.read_link()?.into_os_string();
            hash.update([b"\0link\0", target.as_encoded_bytes(), b"\0"].concat());
        } else if metadata.is_file() {
            let runs = ares_files::system::has_run_bit(&metadata);
            hash.update(format!("\0file\0{runs}\0{}\0", metadata.len()));
            io::copy(&mut File::open(path)?, &mut hash)?;
        } else {
            hash.update("\0folder\0");
        }
    }
    Ok(hex::encode(hash.finalize()))
}
