//! This very program, whose file may be replaced while it runs.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use crate::system::{restore_name, running_program as running};

/// Where it was when first asked. Another release may lie there by now.
pub fn installed() -> io::Result<&'static Path> {
    static PLACE: OnceLock<PathBuf> = OnceLock::new();
    if let Some(place) = PLACE.get() {
        return Ok(place);
    }
    let told = std::env::current_exe()?;
    let place = told.canonicalize().unwrap_or_else(|_| {
        // So Linux marks a program whose file has gone.
        let unmarked = told.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
        unmarked.map_or(told.clone(), PathBuf::from)
    });
    Ok(PLACE.get_or_init(|| place))
}
