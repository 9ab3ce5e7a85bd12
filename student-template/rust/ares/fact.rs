//! The one form of all that the rule families tell and take.

use std::collections::BTreeMap;

use crate::json::{quoted, Json};
use crate::Location;

/// Anything that a rule family tells: a feature of a cell, a badge of the agent, or news.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fact {
    pub name: String,
    pub at: Option<Location>,
    pub values: BTreeMap<String, Value>,
}

/// What a fact or a command holds under a key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    Number(i32),
    Word(String),
}

impl Fact {
    /// The number under `key`, if there is one.
    pub fn number(&self, key: &str) -> Option<i32> {
        let Value::Number(number) = self.values.get(key)? else { return None };
        Some(*number)
    }

    /// The word under `key`, if there is one.
    pub fn word(&self, key: &str) -> Option<&str> {
        let Value::Word(word) = self.values.get(key)? else { return None };
        Some(word)
    }

    /// The facts of a briefing or a turn.
    pub(crate) fn all_of(holder: &Json) -> Vec<Fact> {
        holder["facts"].items().iter().map(Fact::read).collect()
    }

    fn read(told: &Json) -> Fact {
        let values = told.members().iter().filter_map(|(key, value)| match value {
            Json::Number(_) => Some((key.to_string(), Value::Number(value.number()))),
            Json::String(word) if key != "type" => {
                Some((key.to_string(), Value::Word(word.to_string())))
            }
            _ => None,
        });
        let name = told["type"].text().to_owned();
        Fact { name, at: Location::read(&told["at"]), values: values.collect() }
    }
}

/// A command, as JSON.
pub(crate) fn written(name: &str, at: Option<Location>, values: &[(&str, Value)]) -> String {
    let mut members = vec![format!(r#""type":{}"#, quoted(name))];
    members.extend(at.map(|at| format!(r#""at":[{},{}]"#, at.row, at.col)));
    members.extend(values.iter().map(|(key, value)| match value {
        Value::Number(number) => format!("{}:{number}", quoted(key)),
        Value::Word(word) => format!("{}:{}", quoted(key), quoted(word)),
    }));
    format!("{{{}}}", members.join(","))
}
