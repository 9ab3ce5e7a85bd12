//! Everyone in the class, to be looked up by id, key, name or group.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::spelling::{as_key, folded, name_orders};

/// The most people that a message lists.
const MOST_LISTED: usize = 6;

/// One student, by all that a sheet or a download says of them.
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
    /// When they handed in, as Moodle's sheet spells it.
    pub handed_in: Option<String>,
    /// Their line in the sheet.
    pub line: Option<usize>,
}

impl Person {
    pub fn is_called(&self, name: &str) -> bool {
        name_orders(name).any(|order| name_orders(&self.name).any(|own| own == order))
    }

    /// The name, with the id or key by which a roster can name them.
    pub fn label(&self) -> String {
        match self.id.as_ref().or(self.keys.first()) {
            Some(key) if self.name.is_empty() => format!("{} {key}", self.alias).trim().to_owned(),
            Some(key) if *key != self.name => format!("{} ({key})", self.name),
            _ => self.name.clone(),
        }
    }
}

/// The sheet's people, then those whom only a download or a roster names. A number is a position
/// in `all`.
#[derive(Default)]
pub struct People {
    pub all: Vec<Person>,
    ids: Index,
    logins: Index,
    keys: Index,
    names: Index,
    groups: Index,
    /// The groups' names, by their letters and digits.
    spellings: HashMap<String, BTreeSet<String>>,
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, words: impl IntoIterator<Item = String>, person: usize) {
        for word in words {
            let people = self.0.entry(word).or_default();
            if people.last() != Some(&person) {
                people.push(person);
            }
        }
    }

    fn get(&self, word: &str) -> Vec<usize> {
        self.0.get(word).cloned().unwrap_or_default()
    }
}

impl People {
    pub fn add(&mut self, person: Person) -> usize {
        let at = self.all.len();
        self.ids.add(person.id.clone(), at);
        self.logins.add(person.login.as_deref().map(as_key), at);
        self.keys.add(person.keys.iter().map(|key| as_key(key)), at);
        self.names.add(name_orders(&person.name), at);
        for group in &person.groups {
            self.groups.add([group.nfc().collect()], at);
            self.spellings.entry(folded(group)).or_default().insert(group.nfc().collect());
        }
        self.all.push(person);
        at
    }

    /// Adds what a roster says of someone, and gives their position back. The sheet's name stays,
    /// but a download's may be that of their group.
    pub fn learn(&mut self, at: usize, listed: &Person) -> usize {
        let is_new = |key: &&String| self.with_key(key).is_empty();
        let keys = Vec::from_iter(listed.keys.iter().filter(is_new).cloned());
        self.keys.add(keys.iter().map(|key| as_key(key)), at);
        let person = &mut self.all[at];
        person.keys.extend(keys);
        if person.line.is_none() && !listed.name.is_empty() {
            person.name.clone_from(&listed.name);
            self.names.add(name_orders(&listed.name), at);
        }
        at
    }

    pub fn with_id(&self, id: &str) -> Vec<usize> {
        self.ids.get(id.trim())
    }

    pub fn with_login(&self, login: &str) -> Vec<usize> {
        self.logins.get(&as_key(login))
    }

    pub fn with_key(&self, key: &str) -> Vec<usize> {
        self.keys.get(&as_key(key))
    }

    pub fn called(&self, name: &str) -> Vec<usize> {
        united(name_orders(name).map(|order| self.names.get(&order)))
    }

    /// Everyone whom the instructor may mean by an id, an email, a login or a name.
    pub fn meant_by(&self, text: &str) -> Vec<usize> {
        let keyed = united([self.with_key(text), self.with_id(text)]);
        if !keyed.is_empty() {
            return keyed;
        }
        // As in `Participant 17`.
        let (alias, id) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let mut hidden = self.with_id(id);
        hidden.retain(|&at| !alias.is_empty() && folded(&self.all[at].alias) == folded(alias));
        united([hidden, self.called(text)])
    }

    /// A download drops a group's punctuation, so that alone may not tell two groups apart.
    pub fn in_group(&self, name: &str) -> Vec<usize> {
        let alike = self.spellings.get(&folded(name)).filter(|alike| alike.len() == 1);
        match alike.and_then(BTreeSet::first) {
            Some(only) => self.groups.get(only),
            None => self.groups.get(&String::from_iter(name.nfc())),
        }
    }

    pub fn list(&self, people: &[usize]) -> String {
        let labels = people.iter().take(MOST_LISTED).map(|&at| self.all[at].label());
        let others = people.len().saturating_sub(MOST_LISTED);
        labels.chain((others > 0).then(|| format!("{others} others"))).join(" or ")
    }
}

pub fn united(lists: impl IntoIterator<Item = Vec<usize>>) -> Vec<usize> {
    Vec::from_iter(BTreeSet::from_iter(lists.into_iter().flatten()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accent_matches_however_it_is_encoded() {
        let mut people = People::default();
        let keys = vec!["zoë@example.edu".to_owned()];
        people.add(Person { name: "Müller, Zoë".into(), keys, ..Person::default() });
        people.add(Person { name: "Muller, Zoe".into(), ..Person::default() });
        assert_eq!(people.meant_by("Zoe\u{308} Mu\u{308}ller"), [0]);
        assert_eq!(people.meant_by("zoe\u{308}@example.edu"), [0]);
        assert_eq!(people.meant_by("Zoe Muller"), [1]);
    }
}
