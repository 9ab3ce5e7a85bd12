//! Text for people to read. Students' text stays text in a spreadsheet and in a path, too.

use ares_wid::escape;
use itertools::Itertools;

use crate::hash::hash_of;

/// "1 agent", "2 agents".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A cell of a CSV file. A spreadsheet would run a cell that starts like a formula.
pub fn cell(content: &str) -> String {
    let shown = escape::text(content).replace('\t', "\\t").replace('\n', "\\n");
    if shown.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{shown}") } else { shown }
}

/// A file name of letters and digits in any script, which differs for different names.
pub fn slug(name: &str) -> String {
    let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let readable = words.join("-").to_lowercase();
    let readable = if readable.is_empty() { "team" } else { &readable };
    format!("{readable:.40}-{:.8}", hash_of(&[name]))
}

/// The first few of `names`, for a sentence.
pub(crate) fn some_of(names: &[impl AsRef<str>]) -> String {
    first_of(names, 6)
}

/// "a, b and 3 more", where `most` is 2.
pub(crate) fn first_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown = names.iter().take(most).map(AsRef::as_ref).join(", ");
    match names.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
