//! Writing to the terminal. Text from students and their files can never steer it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use ares_grader::plain::count;
use ares_wid::{Problem, disk, plain};

/// A name, kept to its one line.
pub fn name(text: &str) -> String {
    text.replace('\n', "\\n")
}

pub fn text(text: &str) -> Result<()> {
    verbatim(&plain::text(text))
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    verbatim(&plain::json(value)?)
}

/// For a format that does its own escaping.
pub fn verbatim(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    delivered(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

/// A reader that has had enough, as `head` does, is no error.
pub fn delivered(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Writes files into a folder, all or none, unless any of them is there already. Only the user
/// can read the entries of the folder that are named `private`.
pub fn new_files(
    folder: &Path,
    files: &[(PathBuf, impl AsRef<str>)],
    private: &[&str],
) -> Result<()> {
    let places = files.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = places.clone().find(|place| place.symlink_metadata().is_ok()) {
        let cause = "this is already there, so nothing was written; name another folder";
        return Err(Problem::new(taken.display(), cause).into());
    }
    // Sorted, so that a folder comes before what it holds.
    let missing = |path: &&Path| !path.as_os_str().is_empty() && path.symlink_metadata().is_err();
    let mut fresh = BTreeSet::new();
    for place in places.clone() {
        fresh.extend(place.ancestors().take_while(missing).map(Path::to_owned));
    }
    let written = places.zip(files).try_for_each(|(place, (name, text))| {
        let parent = place.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|error| disk::unwritable(folder, error))?;
        let Some(top) = private.iter().map(Path::new).find(|top| name.starts_with(top)) else {
            return disk::write_new(&place, text.as_ref());
        };
        if name != top {
            // Some file systems have no modes.
            let _ = fs::set_permissions(folder.join(top), fs::Permissions::from_mode(0o700));
        }
        disk::write_private(&place, text.as_ref().as_bytes())
    });
    if written.is_err() {
        for path in fresh.iter().rev() {
            let _ = fs::remove_dir(path).or_else(|_| fs::remove_file(path));
        }
    }
    written
}

pub fn progress(line: &str) {
    let _ = io::stderr().write_all((plain::text(line) + "\n").as_bytes());
}

pub fn warn(warning: impl std::fmt::Display) {
    progress(&format!("warning: {warning}"));
}

/// Ends a command with exit status 1 although nothing went wrong, as when the user quits.
#[derive(Debug)]
pub struct Stopped(pub String);

impl std::fmt::Display for Stopped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn report(error: &anyhow::Error) {
    let label = if error.is::<Stopped>() { "" } else { "error: " };
    progress(&format!("{label}{error:#}"));
}
