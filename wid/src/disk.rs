//! Writes files whole or not at all, so that a full disk leaves no stump and costs no older file.
//!
//! A path that cannot be written is a [`Problem`]. A lack of room is not the user's mistake.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tempfile::{Builder, NamedTempFile, TempDir};

use crate::Problem;

/// Makes or replaces a file.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |mut file| file.write_all(content.as_ref()))
}

/// As a shell's `>` does, this follows a link, keeps the file's mode and feeds a pipe or device.
pub fn write_with(path: &Path, fill: impl FnOnce(File) -> io::Result<()>) -> Result<()> {
    let write = || match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => replace(path, None, fill),
        Err(error) => Err(error),
        Ok(file) => match file.metadata()? {
            old if old.is_file() => replace(&path.canonicalize()?, Some(old.permissions()), fill),
            _ => fill(file),
        },
    };
    match write() {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| unwritable(path, error)),
    }
}

/// For marks and secrets: only the user can read it, and a link is replaced, not followed.
pub fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return Err(unwritable(
            path,
            io::Error::new(ErrorKind::InvalidInput, "it is no ordinary file"),
        ));
    }
    replace(path, Some(Permissions::from_mode(0o600)), |mut file| file.write_all(content))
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

/// Whether both paths lead to one file, through links of either kind.
pub fn same_file(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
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
    mode: Option<Permissions>,
    fill: impl FnOnce(File) -> io::Result<()>,
) -> io::Result<()> {
    let whole = std::path::absolute(path)?;
    // Opened here, since the errors of `tempfile_in` would name the draft.
    let open = |draft: &Path| File::create_new(draft);
    let draft = Builder::new().prefix(".ares-").make_in(whole.parent().unwrap_or(&whole), open)?;
    if let Some(mode) = mode {
        // Some file systems have no modes.
        let _ = draft.as_file().set_permissions(mode);
    }
    fill(draft.as_file().try_clone()?)?;
    // A network file system may only now find that it is full.
    draft.as_file().sync_data()?;
    Ok(draft.persist(path).map(drop)?)
}

/// Only the user can enter it. Its path has no links, so a sandbox can be told it.
pub fn temporary_folder() -> Result<TempDir> {
    let private = Permissions::from_mode(0o700);
    in_temporary(|parent| Builder::new().prefix("ares-").permissions(private).tempdir_in(parent))
}

pub fn temporary_file(content: &str) -> Result<NamedTempFile> {
    in_temporary(|parent| {
        let file = Builder::new().prefix("ares-").tempfile_in(parent)?;
        file.as_file().write_all(content.as_bytes()).map(|()| file)
    })
}

fn in_temporary<T>(make: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
    let parent = std::env::temp_dir();
    let made = parent.canonicalize().and_then(|parent| make(&parent));
    made.with_context(|| {
        format!(
            "cannot write in the temporary folder {} (TMPDIR can name another)",
            parent.display()
        )
    })
}
