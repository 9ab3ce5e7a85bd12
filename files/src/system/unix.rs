//! Linux and macOS.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub use std::os::unix::fs::symlink;

pub const TEMP_VARIABLE: &str = "TMPDIR";
/// What a user types for Python, and for the pip of an environment named `venv`.
pub const PYTHON: &str = "python3";
pub const PIP_OF_VENV: &str = "venv/bin/pip";

pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

pub fn with_large_stack<T: Send>(main: fn() -> T) -> T {
    main()
}

/// The words of the command line, in which the shell has expanded `*` and `?`.
pub fn arguments() -> Vec<OsString> {
    std::env::args_os().collect()
}

/// One word of a command that a message tells the user to type.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// Whether a folder can hold an ordinary file of just this name.
pub fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\0'])
}

pub fn private_file() -> Permissions {
    Permissions::from_mode(0o600)
}

pub fn private_folder() -> Permissions {
    Permissions::from_mode(0o700)
}

pub fn make_file_private(file: &File) -> io::Result<()> {
    file.set_permissions(private_file())
}

pub fn make_folder_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, private_folder())
}

/// Makes temporary folders that only the user can enter.
pub fn private_folders<'a, 'b>() -> tempfile::Builder<'a, 'b> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(private_folder());
    builder
}

pub fn has_run_bit(file: &Metadata) -> bool {
    file.mode() & 0o100 != 0
}

/// Everyone may then read it, and only its owner may write it.
pub fn set_run_bit(path: &Path, runs: bool) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(if runs { 0o755 } else { 0o644 }))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Whether both paths lead to one file, through links of either kind.
pub fn same_file(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User(u32);

impl User {
    pub fn this_one() -> Self {
        Self(nix::unistd::geteuid().as_raw())
    }

    pub fn owner_of(file: &Metadata) -> Self {
        Self(file.uid())
    }
}

impl std::fmt::Display for User {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// For files that can be made again, and should outlast a restart. In the home folder, a build's
/// tools would look for settings in the folders above, which the sandbox closes.
pub fn lasting_temporary_folder() -> Option<std::path::PathBuf> {
    Some("/var/tmp".into())
}

/// Whether every user keeps files of their own in `folder`, as in `/tmp`.
pub fn is_shared(folder: &Path) -> bool {
    const STICKY_AND_OPEN: u32 = 0o1002;
    folder.metadata().is_ok_and(|folder| folder.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

pub fn free_bytes(folder: &Path) -> io::Result<u128> {
    let disk = nix::sys::statvfs::statvfs(folder)?;
    Ok(u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()))
}

/// Input and output with no buffers, which would split one message into several writes.
pub fn raw_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    Ok((input.into(), io::stdout().as_fd().try_clone_to_owned()?.into()))
}

/// A flag that the first Ctrl-C sets. The second ends the program at once.
pub fn interruption() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_shutdown(SIGINT, 1, Arc::clone(&interrupted))?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    Ok(interrupted)
}

/// Ctrl-C then reaches this process and not the one that `command` starts.
pub fn shield_from_ctrl_c(command: &mut Command) -> &mut Command {
    command.process_group(0)
}
