//! Text for people to read. Students' text stays text in a spreadsheet and in a path, too.

pub(crate) use ares_wid::escape::text;

use crate::intake::submission::hash_of;

/// "1 agent", "2 agents".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// For a CSV. A spreadsheet would run a cell that starts like a formula.
pub(crate) fn cell(content: &str) -> String {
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
