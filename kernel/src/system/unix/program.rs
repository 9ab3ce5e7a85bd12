//! This very program, whose file may be replaced while it runs.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

pub use super::os::{restore_name, running_program as running};

/// Where it was when first asked. Another release may lie there by now.
pub fn installed() -> io::Result<&'static Path> {
    static PLACE: OnceLock<PathBuf> = OnceLock::new();
    if let Some(place) = PLACE.get() {
        return Ok(place);
    }
    let told = std::env::current_exe()?;
    let place = told.canonicalize().unwrap_or_else(|_| {
        // Linux adds this to the path of a program whose file has gone.
        let unmarked = told.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
        unmarked.map_or(told.clone(), PathBuf::from)
    });
    Ok(PLACE.get_or_init(|| place))
}

/// Starts this program again in another role.
pub fn own_command(role: &str) -> io::Result<Command> {
    let mut command = Command::new(running()?);
    command.arg0(installed()?).args([crate::INTERNAL, role]);
    // A group of its own, so that Ctrl-C reaches only the kernel, which then tidies up.
    command.process_group(0);
    Ok(command)
}
