//! The one form that every rule family's commands, percepts and features take.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::Location;

/// Lower-case letters, digits and underscores.
pub type Name = Cow<'static, str>;

/// `NAME ( ROW 3 , COL 4 , KEY value )` in `text`, and `{"type":"name","at":[3,4],"key":value}`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Fact {
    #[serde(rename = "type")]
    pub name: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Location>,
    #[serde(flatten)]
    pub values: BTreeMap<Name, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(untagged, expecting = "write a whole number, not negative, or a word")]
pub enum Value {
    Number(u32),
    Word(Name),
}

/// What a command or a feature may hold. Each of its keys may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub name: &'static str,
    /// Whether it names a grid.
    pub placed: bool,
    pub keys: &'static [Key],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub name: &'static str,
    /// The words that it takes. Without any, it takes a number.
    pub words: &'static [&'static str],
}

impl Fact {
    /// The largest number. It fits the 32-bit integers of every client.
    pub const MOST: u32 = 1_000_000_000;

    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), at: None, values: BTreeMap::new() }
    }

    pub fn placed(name: impl Into<Name>, at: Location) -> Self {
        Self { at: Some(at), ..Self::new(name) }
    }

    pub fn with(mut self, key: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.values.insert(key.into(), value.into());
        self
    }

    pub fn is_name(text: &str) -> bool {
        !text.is_empty()
            && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    }

    /// Whether its name, keys and words are all [`Name`]s. Those read from a file may be any text.
    pub fn is_well_named(&self) -> bool {
        let words = self.values.keys().filter_map(|key| self.word(key));
        let mut names = self.values.keys().chain([&self.name]).map(AsRef::as_ref).chain(words);
        names.all(Self::is_name)
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        if let Value::Number(number) = self.values.get(key)? { Some(*number) } else { None }
    }

    pub fn word(&self, key: &str) -> Option<&str> {
        if let Value::Word(word) = self.values.get(key)? { Some(word) } else { None }
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Number(number.min(Fact::MOST))
    }
}

impl From<&'static str> for Value {
    fn from(word: &'static str) -> Self {
        Self::Word(word.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// For people: `door at (3,4), key 2`.
impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if let Some(at) = self.at {
            write!(f, " at {at}")?;
        }
        self.values.iter().try_for_each(|(key, value)| write!(f, ", {key} {value}"))
    }
}

impl Key {
    pub const fn number(name: &'static str) -> Self {
        Self { name, words: &[] }
    }

    pub const fn word(name: &'static str, words: &'static [&'static str]) -> Self {
        Self { name, words }
    }
}

impl Form {
    pub const fn bare(name: &'static str) -> Self {
        Self { name, placed: false, keys: &[] }
    }

    pub const fn placed(name: &'static str) -> Self {
        Self { name, placed: true, keys: &[] }
    }

    pub const fn with(self, keys: &'static [Key]) -> Self {
        Self { keys, ..self }
    }

    /// Says why `fact`, which has this name, does not fit.
    pub fn check(&self, fact: &Fact) -> Result<(), String> {
        let name = self.name;
        match (self.placed, fact.at) {
            (true, None) => return Err(format!("{name} needs a row and a column")),
            (false, Some(_)) => return Err(format!("{name} takes no place")),
            _ => {}
        }
        fact.values.iter().try_for_each(|(given, value)| {
            let Some(key) = self.keys.iter().find(|key| key.name == given) else {
                let keys: Vec<_> = self.keys.iter().map(|key| key.name).collect();
                return Err(match keys.as_slice() {
                    [] => format!("{name} takes no key, so not {given:.40}"),
                    _ => format!("{name} takes {}, not {given:.40}", keys.join(" and ")),
                });
            };
            match (key.words, value) {
                ([], Value::Number(..=Fact::MOST)) => Ok(()),
                ([], _) => Err(format!("{given} is a whole number from 0 to {}", Fact::MOST)),
                (words, Value::Word(word)) if words.contains(&word.as_ref()) => Ok(()),
                (words, _) => Err(format!("{given} is {}", words.join(" or "))),
            }
        })
    }
}
