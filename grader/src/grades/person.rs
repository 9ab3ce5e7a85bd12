//! One student, by all that a sheet or a download says of them.

use super::spelling::name_orders;

#[derive(Clone, Debug, Default)]
pub struct Person {
    /// Empty where the sheet hides it.
    pub name: String,
    /// The course system's own, as its download names it.
    pub id: Option<String>,
    /// Moodle's word before the id, such as `Participant`. Blind marking puts it in place of a name.
    pub alias: String,
    /// Blackboard's user name, which is among the `keys` too.
    pub login: Option<String>,
    /// Emails, logins and student numbers.
    pub keys: Vec<String>,
    pub groups: Vec<String>,
    /// In the sheet.
    pub line: Option<usize>,
}

impl Person {
    pub fn is_called(&self, name: &str) -> bool {
        name_orders(name).any(|order| name_orders(&self.name).any(|own| own == order))
    }

    /// With the best handle for a roster.
    pub fn label(&self) -> String {
        match self.id.as_ref().or(self.keys.first()) {
            Some(key) if self.name.is_empty() => format!("{} {key}", self.alias).trim().to_owned(),
            Some(key) if *key != self.name => format!("{} ({key})", self.name),
            _ => self.name.clone(),
        }
    }
}
