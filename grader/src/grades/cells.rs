//! The cells in which a course system writes several things at once.

use super::spelling::is_number;

const POINTS_GRADE: &str = "points grade";

/// The parts of `Rescue [Total Pts: 100 Score] |1234`, whose words are translated.
pub struct BlackboardItem<'a> {
    pub name: &'a str,
    pub maximum: &'a str,
    pub shown_as: &'a str,
    pub id: &'a str,
}

impl<'a> BlackboardItem<'a> {
    pub fn parse(title: &'a str) -> Option<Self> {
        let (rest, id) = title.rsplit_once('|').filter(|(_, id)| id.parse::<u64>().is_ok())?;
        let (name, details) = rest.trim_end().strip_suffix(']')?.rsplit_once('[')?;
        let details = details.split_once([':', '：'])?.1.trim();
        let (maximum, shown_as) = details.split_once(' ').unwrap_or((details, ""));
        Some(Self { name, maximum, shown_as, id })
    }

    /// Blackboard works out such a column itself, and says `up to 30` of it.
    pub fn is_total(&self) -> bool {
        !is_number(self.maximum)
    }
}

/// The number of `Participant 17`, in any language.
pub fn participant(cell: &str) -> Option<&str> {
    let (word, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    let fits = word.starts_with(char::is_alphabetic) && number.bytes().all(|b| b.is_ascii_digit());
    fits.then_some(number)
}

/// The parts of `Title (1234)`.
pub fn canvas_assignment(title: &str) -> Option<(&str, &str)> {
    title.strip_suffix(')')?.rsplit_once('(').filter(|(_, id)| id.parse::<u64>().is_ok())
}

/// The item of `Item Points Grade <Numeric MaxPoints:20>`.
pub fn brightspace_item(title: &str) -> Option<&str> {
    let at = title.to_ascii_lowercase().rfind(POINTS_GRADE)?;
    let rest = title[at + POINTS_GRADE.len()..].trim_start();
    (rest.is_empty() || rest.starts_with('<')).then_some(&title[..at])
}
