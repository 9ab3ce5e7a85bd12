//! From scores to marks, and from marks into a course system.

mod class;
mod curve;
pub mod gradescope;
mod layout;
mod marks;
mod people;
mod policy;
mod rulings;
mod sheet;
mod table;

use std::io::Write;
use std::path::Path;

use ares_wid::Problem;

pub use marks::Marks;
pub use policy::{POLICY, Policy};
pub use sheet::Sheet;

/// Nobody can upload half a file, and a link at `path` is replaced, not written through.
fn write_whole(path: &Path, content: &[u8]) -> Result<(), Problem> {
    let write = || -> std::io::Result<()> {
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(std::io::Error::other("it is no ordinary file"));
        }
        let whole = std::path::absolute(path)?;
        let mut draft = tempfile::NamedTempFile::new_in(whole.parent().unwrap_or(&whole))?;
        draft.write_all(content)?;
        Ok(draft.persist(path).map(drop)?)
    };
    write().map_err(|error| Problem::new(path.display(), format!("cannot write it: {error}")))
}
