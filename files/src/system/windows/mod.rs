//! Windows. A file has no mode there: who may read it follows from its folder, and a user's own
//! folders, the temporary one among them, are private.

mod names;
mod raw;

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::os::windows::io::AsHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

pub use names::{is_file_name, quoted};
pub use raw::{free_bytes, interruption};

pub const TEMP_VARIABLE: &str = "TMP";
/// What a user types for Python, and for the pip of an environment named `venv`.
pub const PYTHON: &str = "py";
pub const PIP_OF_VENV: &str = r"venv\Scripts\pip";

/// Without the `\\?\` that Windows puts in front, which most programs refuse.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    // On a network drive, that one remains.
    let shared = real.to_str().and_then(|real| real.strip_prefix(r"\\?\UNC\"));
    Ok(shared.map(|rest| format!(r"\\{rest}").into()).unwrap_or(real))
}

/// Runs `main` with the 8 MiB of stack that it has on other systems. Windows gives it only 1 MiB.
pub fn with_large_stack<T: Send>(main: fn() -> T) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, main);
        let ended = thread.expect("the program's first thread can start").join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// No shell of Windows expands `*` and `?`, so the program does.
pub fn arguments() -> Vec<OsString> {
    wild::args_os().collect()
}

pub fn make_file_private(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn make_folder_private(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn private_folders<'a, 'b>() -> tempfile::Builder<'a, 'b> {
    tempfile::Builder::new()
}

pub fn has_run_bit(_: &Metadata) -> bool {
    false
}

pub fn set_run_bit(_: &Path, _runs: bool) -> io::Result<()> {
    Ok(())
}

/// Most users may make no symbolic link. They get a junction for a folder, and a copy of a file.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let link = link.as_ref();
    // Windows follows no link that has `/` in its target.
    let target = PathBuf::from_iter(target.as_ref().components());
    let place = link.parent().unwrap_or(link).join(&target);
    if place.is_dir() {
        symlink_dir(target, link).or_else(|_| junction::create(place, link))
    } else {
        symlink_file(target, link).or_else(|_| fs::copy(place, link).map(drop))
    }
}

/// A virus scanner opens each new file for a moment, in which it cannot be moved or replaced.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_in_use = |code| matches!(code as u32, ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION);
    for milliseconds in [1, 4, 15, 60, 250, 1000] {
        match fs::rename(from, to) {
            Err(error) if error.raw_os_error().is_some_and(is_in_use) && !to.is_dir() => {
                std::thread::sleep(Duration::from_millis(milliseconds));
            }
            renamed => return renamed,
        }
    }
    fs::rename(from, to)
}

/// Whether both paths lead to one file, through links of either kind.
pub fn same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

/// Owners are not looked up here, so every file counts as the user's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User;

impl User {
    pub fn this_one() -> Self {
        Self
    }

    pub fn owner_of(_: &Metadata) -> Self {
        Self
    }
}

impl std::fmt::Display for User {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("user")
    }
}

/// For files that can be made again, and should outlast a restart.
pub fn lasting_temporary_folder() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

/// Whether unrelated programs keep their files in `folder`.
pub fn is_shared(folder: &Path) -> bool {
    same_file(folder, &std::env::temp_dir())
}

/// Input and output with no buffers, which would split one message into several writes.
pub fn raw_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    Ok((input.into(), io::stdout().as_handle().try_clone_to_owned()?.into()))
}

/// Ctrl-C then reaches this process and not the one that `command` starts.
pub fn shield_from_ctrl_c(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}
