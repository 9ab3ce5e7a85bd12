//! Who is who, across a download, a roster and a sheet.

use unicode_normalization::UnicodeNormalization;

use super::layout::{System, unformatted};
use super::sheet::Sheet;
use crate::submission::Member;

#[derive(Clone, Debug, Default)]
pub struct Person {
    pub name: String,
    /// The course system's own, as its download names it.
    pub id: Option<String>,
    /// Emails, logins and student numbers.
    pub keys: Vec<String>,
    pub groups: Vec<String>,
    /// In the sheet.
    pub line: Option<usize>,
}

/// The sheet's people, then those whom only a download or a roster names.
pub struct People {
    pub all: Vec<Person>,
    system: Option<System>,
}

impl Person {
    fn has_key(&self, key: &str) -> bool {
        let key = unformatted(key.trim()).to_lowercase();
        self.keys.iter().any(|own| own.to_lowercase().nfc().eq(key.nfc()))
    }

    /// Only Gradescope gives an email, and its id is the student number.
    pub fn has_key_of(&self, member: &Member) -> bool {
        member.email.iter().chain(&member.id).any(|key| self.has_key(key))
    }

    /// `Lovelace, Ada` is also `Ada Lovelace`, and Canvas's `lovelaceada`.
    pub fn is_called(&self, name: &str) -> bool {
        let orders = |name: &str| {
            let turned =
                name.split_once(',').map(|(last, first)| folded(&format!("{first}{last}")));
            [folded(name)].into_iter().chain(turned).filter(|order| !order.is_empty())
        };
        orders(name).any(|order| orders(&self.name).any(|own| own == order))
    }

    /// The best handle for a roster.
    pub fn key(&self) -> Option<&str> {
        self.id.as_deref().or(self.keys.first().map(String::as_str))
    }

    pub fn label(&self) -> String {
        match self.key() {
            Some(key) if self.name.is_empty() => key.to_owned(),
            Some(key) if key != self.name => format!("{} ({key})", self.name),
            _ => self.name.clone(),
        }
    }
}

impl People {
    pub fn new(sheet: Option<&Sheet>) -> Self {
        let all = sheet.map(|sheet| sheet.people.clone()).unwrap_or_default();
        Self { all, system: sheet.map(|sheet| sheet.system) }
    }

    fn those(&self, fits: impl Fn(&Person) -> bool) -> Vec<usize> {
        (0..self.all.len()).filter(|&at| fits(&self.all[at])).collect()
    }

    /// Everyone whom the instructor may mean by an id, an email, a login or a name.
    pub fn meant_by(&self, text: &str) -> Vec<usize> {
        let keyed = self.those(|it| it.has_key(text) || it.id.as_deref() == Some(text.trim()));
        if keyed.is_empty() { self.those(|person| person.is_called(text)) } else { keyed }
    }

    /// Everyone whom a download's member may be.
    pub fn like(&self, member: &Member) -> Vec<usize> {
        let named = self.those(|person| person.line.is_some() && person.is_called(&member.name));
        let keyed = match (&member.email, &member.id, self.system) {
            (Some(_), ..) => self.those(|person| person.has_key_of(member)),
            (None, None, _) => self.meant_by(&member.name),
            // The id in a Brightspace download is in no export.
            (None, Some(_), Some(System::Brightspace)) => Vec::new(),
            (None, Some(id), _) => match self.those(|person| person.id.as_ref() == Some(id)) {
                // A namesake with another id is someone else.
                none if none.is_empty() => return none,
                some => some,
            },
        };
        let agree = named.is_empty() || keyed.iter().any(|person| named.contains(person));
        if agree { keyed } else { [keyed, named].concat() }
    }

    /// Whether a Moodle id and name agree. Blind marking hides names, and older releases put the
    /// group's name before the student's.
    pub fn fits_participant(&self, member: &Member) -> bool {
        let agrees = |person: &Person| {
            person.is_called(&member.name) || folded(&member.name).ends_with(&folded(&person.name))
        };
        self.all.iter().any(|person| person.id == member.id && agrees(person))
    }

    /// A download drops a group's punctuation, so that alone may not tell two groups apart.
    pub fn in_group(&self, name: &str) -> Vec<usize> {
        let all = self.all.iter().flat_map(|person| &person.groups);
        let mut alike: Vec<_> = all.filter(|group| folded(group) == folded(name)).collect();
        alike.sort();
        alike.dedup();
        let group = if let [only] = alike[..] { only } else { name };
        self.those(|person| person.groups.iter().any(|own| own.nfc().eq(group.nfc())))
    }

    pub fn add(&mut self, name: &str, id: Option<String>, email: Option<String>) -> usize {
        let keys = email.into_iter().collect();
        self.all.push(Person { name: name.to_owned(), id, keys, ..Person::default() });
        self.all.len() - 1
    }

    pub fn list(&self, people: &[usize]) -> String {
        people.iter().map(|&at| self.all[at].label()).collect::<Vec<_>>().join(" or ")
    }
}

/// Without case, spaces and punctuation. An accent is the same however it is encoded.
pub fn folded(text: &str) -> String {
    text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accent_matches_however_it_is_encoded() {
        let mut people = People::new(None);
        people.add("Müller, Zoë", None, Some("zoë@example.edu".to_owned()));
        people.add("Muller, Zoe", None, None);
        assert_eq!(people.meant_by("Zoe\u{308} Mu\u{308}ller"), [0]);
        assert_eq!(people.meant_by("zoe\u{308}@example.edu"), [0]);
        assert_eq!(people.meant_by("Zoe Muller"), [1]);
    }
}
