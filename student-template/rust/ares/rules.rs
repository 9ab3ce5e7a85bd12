//! The rules in force.

use std::collections::BTreeMap;
use std::ops::Index;

use crate::json::Json;

/// The value of one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    Number(i32),
    Word(String),
    Switch(bool),
}

/// The rules in force, by the keys that `ares rules show` lists, such as "energy.upkeep".
///
/// `rules[key]` is any [`Rule`], such as `rubble.max_lift`, which is a number or "none".
#[derive(Clone, Debug)]
pub struct Rules(BTreeMap<String, Rule>);

impl Rules {
    /// A rule that is a number, such as `energy.max`.
    #[track_caller]
    pub fn number(&self, key: &str) -> i32 {
        match &self[key] {
            Rule::Number(number) => *number,
            other => panic!("the rule {key} is {other:?}, which is no number"),
        }
    }

    /// A rule that is a choice, such as `energy.recharge`.
    #[track_caller]
    pub fn word(&self, key: &str) -> &str {
        match &self[key] {
            Rule::Word(word) => word,
            other => panic!("the rule {key} is {other:?}, which is no word"),
        }
    }

    /// A rule that is on or off, such as `briefing.move_costs`.
    #[track_caller]
    pub fn switch(&self, key: &str) -> bool {
        match &self[key] {
            Rule::Switch(on) => *on,
            other => panic!("the rule {key} is {other:?}, which is no switch"),
        }
    }

    pub(crate) fn read(told: &Json) -> Rules {
        let known = told.members().iter().filter_map(|(key, value)| {
            let rule = match value {
                Json::Number(_) => Rule::Number(value.number()),
                Json::String(word) => Rule::Word(word.to_string()),
                Json::Bool(on) => Rule::Switch(*on),
                _ => return None,
            };
            Some((key.to_string(), rule))
        });
        Rules(known.collect())
    }
}

impl Index<&str> for Rules {
    type Output = Rule;

    #[track_caller]
    fn index(&self, key: &str) -> &Rule {
        match self.0.get(key) {
            Some(rule) => rule,
            None => {
                let nearest = self.0.keys().max_by_key(|known| likeness(key, known));
                panic!("{key} is no rule; did you mean {}?", nearest.map_or("", String::as_str))
            }
        }
    }
}

/// Each shared pair of letters counts for a key, and its length a little against it.
fn likeness(typed: &str, known: &str) -> isize {
    let pairs = (2..=typed.len()).filter_map(|end| typed.get(end - 2..end));
    4 * pairs.filter(|pair| known.contains(pair)).count() as isize - known.len() as isize
}
