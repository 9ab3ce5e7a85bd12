//! Writes files whole or not at all, so that a full disk never leaves half a file, or destroys an old one.
//!
//! A path that cannot be written is a [`Problem`]. A lack of room is not the user's mistake.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use ares_wid::Problem;
use tempfile::{Builder, TempDir};

use crate::system::{self, RealPath};
pub use crate::system::{rename, same_file};

/// Makes or replaces a file.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |mut file| file.write_all(content.as_ref()))
}

/// As a shell's `>` does, this follows a link, keeps the file's mode and feeds a pipe or device.
pub fn write_with(path: &Path, fill: impl FnOnce(File) -> io::Result<()>) -> Result<()> {
    let write = || match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => replace(path, |_| Ok(()), fill),
        Err(error) => Err(error),
        Ok(file) => match file.metadata() {
            Ok(old) if old.is_file() => {
                // Windows may refuse to replace a file that is open.
                drop(file);
                replace(&path.real_path()?, |draft| draft.set_permissions(old.permissions()), fill)
            }
            _ => fill(file),
        },
    };
    match write() {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| unwritable(path, error)),
    }
}

/// Fails as [`write`] would for a wrong path, so that long work need not end in that. Changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let whole = std::path::absolute(path)?;
            let open = |draft: &Path| File::create_new(draft);
            Builder::new()
                .prefix(".ares-")
                .make_in(whole.parent().unwrap_or(&whole), open)
                .map(drop)
        }
        Err(error) => Err(error),
        Ok(old) if old.is_file() || old.is_dir() => {
            File::options().write(true).open(path).map(drop)
        }
        // To open and close a pipe would end it for its reader.
        Ok(_) => Ok(()),
    };
    check().map_err(|error| unwritable(path, error))
}

/// For marks and secrets: only the user can read it, and a link is replaced, not followed.
pub fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return Err(unwritable(
            path,
            io::Error::new(ErrorKind::InvalidInput, "it is no ordinary file"),
        ));
    }
    replace(path, system::make_file_private, |mut file| file.write_all(content))
        .map_err(|error| unwritable(path, error))
}

/// Makes a file that must not exist yet.
pub fn write_new(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Problem::new(path.display(), "it exists; name another file").into()
        }
        _ => unwritable(path, error),
    })?;
    file.write_all(content.as_ref()).and_then(|()| file.sync_data()).map_err(|error| {
        let _ = fs::remove_file(path);
        unwritable(path, error)
    })
}

/// Writes files into a folder, all or none, unless any of them is there already. Only the user
/// can read the entries of the folder that are named `private`.
pub fn write_all_new(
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
        fs::create_dir_all(parent).map_err(|error| unwritable(folder, error))?;
        let Some(top) = private.iter().map(Path::new).find(|top| name.starts_with(top)) else {
            return write_new(&place, text.as_ref());
        };
        if name != top {
            // Some file systems have no modes.
            let _ = system::make_folder_private(&folder.join(top));
        }
        write_private(&place, text.as_ref().as_bytes())
    });
    if written.is_err() {
        for path in fresh.iter().rev() {
            let _ = fs::remove_dir(path).or_else(|_| fs::remove_file(path));
        }
    }
    written
}

pub fn refuse_to_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Problem> {
    if inputs.into_iter().any(|input| same_file(input.as_ref(), output)) {
        return Err(Problem::new(
            output.display(),
            "this would overwrite one of the command's own inputs; name another file",
        ));
    }
    Ok(())
}

/// A replay may replace only a replay. A user who takes the flag for a switch names a world after it.
pub fn refuse_to_record_over(file: &Path) -> Result<(), Problem> {
    const GZIP: [u8; 2] = [0x1f, 0x8b];
    let mut start = GZIP;
    if file.is_file() && file.extension().is_none_or(|ending| ending != "ares") {
        let _ = File::open(file).and_then(|mut old| old.read_exact(&mut start));
    }
    let cause =
        "this file exists, and is no replay; name a new one for the replay, such as game.ares";
    if start == GZIP { Ok(()) } else { Err(Problem::new(file.display(), cause)) }
}

pub fn unwritable(path: &Path, error: io::Error) -> anyhow::Error {
    use ErrorKind::*;
    let problem = Problem::new(path.display(), format!("cannot write it: {error}"));
    match error.kind() {
        NotFound | AlreadyExists | IsADirectory | NotADirectory | InvalidFilename
        | InvalidInput | PermissionDenied | ReadOnlyFilesystem => problem.into(),
        _ => anyhow!("{problem}"),
    }
}

fn replace(
    path: &Path,
    set_mode: impl FnOnce(&File) -> io::Result<()>,
    fill: impl FnOnce(File) -> io::Result<()>,
) -> io::Result<()> {
    let whole = std::path::absolute(path)?;
    // Opened here, since the errors of `tempfile_in` would name the draft.
    let open = |draft: &Path| File::create_new(draft);
    let draft = Builder::new().prefix(".ares-").make_in(whole.parent().unwrap_or(&whole), open)?;
    // Some file systems have no modes.
    let _ = set_mode(draft.as_file());
    fill(draft.as_file().try_clone()?)?;
    // A network file system may only now find that it is full.
    draft.as_file().sync_data()?;
    let mut draft = draft.into_temp_path();
    rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Only the user can enter it. Its path has no links, so a sandbox can be told it.
pub fn temporary_folder() -> Result<TempDir> {
    let parent = std::env::temp_dir();
    let make = |parent| system::private_folders().prefix("ares-").tempdir_in(parent);
    parent.real_path().and_then(make).with_context(|| {
        format!(
            "cannot write in the temporary folder {} ({} can name another)",
            parent.display(),
            system::TEMP_VARIABLE
        )
    })
}
