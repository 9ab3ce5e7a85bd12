//! What differs between operating systems about files and about this process.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;

pub use os::*;

/// Whether this program would run on Gradescope's machines.
pub const IS_LINUX_ON_X86: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// In place of `canonicalize`, whose paths on Windows are fit for neither people nor programs.
pub trait RealPath {
    /// The absolute path with no links in it.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        os::real_path(self)
    }
}

/// A path as it is stored, hashed and sent to a page: with `/`, which every system accepts.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
