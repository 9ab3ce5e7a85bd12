//! Students' text stays text in a spreadsheet and in a path, too.

pub use ares_wid::plain::*;

use crate::submission::hash_of;

/// For a CSV. A spreadsheet would run a cell that starts like a formula.
pub fn cell(content: &str) -> String {
    let shown = text(content).replace('\t', "\\t").replace('\n', "\\n");
    if shown.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{shown}") } else { shown }
}

/// A file name that is safe everywhere, and differs for different names.
pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let readable = words.collect::<Vec<_>>().join("-").to_lowercase();
    let readable = if readable.is_empty() { "team" } else { &readable };
    format!("{readable:.40}-{:.8}", hash_of(&[name]))
}
