//! The ways in which one name or number may be written.

use unicode_normalization::UnicodeNormalization;

/// Without case, spaces and punctuation. An accent is the same however it is encoded.
pub fn folded(text: &str) -> String {
    text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// An email, a login or a student number, whose punctuation counts.
pub fn as_key(text: &str) -> String {
    unformatted(text.trim()).to_lowercase().nfc().collect()
}

/// `Lovelace, Ada` is also `Ada Lovelace`, and Canvas's `lovelaceada`.
pub fn name_orders(name: &str) -> impl Iterator<Item = String> + use<> {
    let turned = name.split_once(',').map(|(last, first)| folded(&format!("{first}{last}")));
    [folded(name)].into_iter().chain(turned).filter(|order| !order.is_empty())
}

pub fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
}

/// A spreadsheet may have saved the id 30004 as `30004.0` or `30,004`.
pub fn unformatted(id: &str) -> String {
    let whole = id.strip_suffix(".0").or(id.strip_suffix(",0")).unwrap_or(id);
    let groups: Vec<_> =
        whole.split(|c: char| matches!(c, ',' | '.' | '\'') || c.is_whitespace()).collect();
    let digits = groups.concat();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped && digits.parse::<u64>().is_ok() { digits } else { id.to_owned() }
}
