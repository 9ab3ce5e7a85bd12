//! This very program. Windows lets nobody replace its file while it runs.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use ares_files::system::{RealPath, shield_from_ctrl_c};

pub fn installed() -> io::Result<&'static Path> {
    static PLACE: OnceLock<PathBuf> = OnceLock::new();
    if let Some(place) = PLACE.get() {
        return Ok(place);
    }
    let place = std::env::current_exe()?.real_path()?;
    Ok(PLACE.get_or_init(|| place))
}

pub fn running() -> io::Result<PathBuf> {
    installed().map(Path::to_owned)
}

pub fn restore_name() {}

/// Starts this program again in another role.
pub fn own_command(role: &str) -> io::Result<Command> {
    let mut command = Command::new(installed()?);
    // Ctrl-C must reach only the kernel, which then tidies up.
    shield_from_ctrl_c(command.args([crate::INTERNAL, role]));
    Ok(command)
}
