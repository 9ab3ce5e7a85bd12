//! Rules by their dotted keys: the one way in for files, flags and replays.

use std::collections::BTreeMap;

use ares_protocol::RuleValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::{KEYS, Rules};

pub struct RuleKey {
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub get: fn(&Rules) -> RuleValue,
    pub(crate) set: fn(&mut Rules, &RuleValue) -> Option<()>,
    /// The values that it takes, in words.
    pub allowed: fn() -> String,
    /// The same, as JSON Schema.
    pub schema: fn() -> Value,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RuleError {
    #[error("there is no rule {typed}; did you mean {nearest}?")]
    UnknownKey { typed: String, nearest: &'static str },
    #[error("{key} must be {allowed}, not {value}")]
    BadValue { key: &'static str, allowed: String, value: RuleValue },
    #[error("no preset is called {0:?}; the presets are {all}", all = Vec::from_iter(Rules::presets()).join(", "))]
    UnknownPreset(String),
    #[error("these rules make a team of {0} from its roles; set the number in each role instead")]
    TeamSizeFixed(u32),
}

macro_rules! range_or_any {
    () => {
        0..=0
    };
    ($range:expr) => {
        $range
    };
}

/// One section of the rules file: its struct, its defaults and its keys.
macro_rules! section {
    ($section:ident: $Section:ident {
        $($(#[doc = $doc:literal])+ $key:ident: $type:ty = $default:expr $(, $range:expr)?;)+
    }) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $Section {
            $($(#[doc = $doc])+ pub $key: $type,)+
        }

        impl Default for $Section {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        impl $Section {
            pub(crate) const KEYS: &[$crate::rules::RuleKey] = {
                use $crate::rules::setting::Setting;
                &[$($crate::rules::RuleKey {
                    name: concat!(stringify!($section), ".", stringify!($key)),
                    doc: &[$($doc),+],
                    get: |rules| Setting::value(&rules.$section.$key),
                    set: |rules, value| {
                        rules.$section.$key = Setting::read(value, range_or_any!($($range)?))?;
                        Some(())
                    },
                    allowed: || <$type as Setting>::allowed(range_or_any!($($range)?)),
                    schema: || <$type as Setting>::schema(range_or_any!($($range)?)),
                },)+]
            };
        }
    };
}

/// The classic sections, and then the modules of `families` that each bring one of their own.
macro_rules! rules {
    ($($section:ident: $Section:ident $keys:tt)+ [$($(#[$when:meta])* $family:ident),+]) => {
        $(section! { $section: $Section $keys })+

        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct Rules {
            $(pub $section: $Section,)+
            $($(#[$when])* pub $family: crate::families::$family::Section,)+
        }

        pub static KEYS: std::sync::LazyLock<Vec<&RuleKey>> = std::sync::LazyLock::new(|| {
            let sections =
                [$($Section::KEYS,)+ $($(#[$when])* crate::families::$family::Section::KEYS,)+];
            sections.into_iter().flatten().collect()
        });

        /// In the order in which they take their part of a round.
        pub static FAMILIES: &[&crate::families::Family] =
            &[$($(#[$when])* &crate::families::$family::FAMILY,)+];
    };
}

impl RuleKey {
    /// The section, and the name within it.
    pub fn parts(&self) -> (&'static str, &'static str) {
        self.name.split_once('.').unwrap_or_default()
    }

    /// How close `name` comes to this key, with or without its section.
    fn likeness(&self, name: &str) -> f64 {
        let last = name.rsplit('.').next().unwrap_or(name);
        let likeness = strsim::normalized_damerau_levenshtein;
        likeness(name, self.name) + likeness(last, self.parts().1)
    }
}

impl Rules {
    pub fn set(&mut self, name: &str, value: &RuleValue) -> Result<(), RuleError> {
        let Some(key) = KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(name)) else {
            let typed: String = name.to_lowercase().chars().take(80).collect();
            let nearest =
                KEYS.iter().max_by(|a, b| a.likeness(&typed).total_cmp(&b.likeness(&typed)));
            let nearest = nearest.map_or("", |key| key.name);
            return Err(RuleError::UnknownKey { typed, nearest });
        };
        (key.set)(self, value).ok_or_else(|| RuleError::BadValue {
            key: key.name,
            allowed: (key.allowed)(),
            value: value.clone(),
        })?;
        self.game.agents = self.fixed_team_size().unwrap_or(self.game.agents);
        Ok(())
    }

    pub fn by_key(&self) -> BTreeMap<String, RuleValue> {
        KEYS.iter().map(|key| (key.name.to_owned(), (key.get)(self))).collect()
    }
}

type Sections<K> = BTreeMap<K, BTreeMap<K, RuleValue>>;

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut sections = Sections::new();
        for key in KEYS.iter() {
            let (section, name) = key.parts();
            sections.entry(section).or_default().insert(name, (key.get)(self));
        }
        sections.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut rules = Self::default();
        for (section, values) in Sections::<String>::deserialize(from)? {
            for (name, value) in values {
                rules.set(&format!("{section}.{name}"), &value).map_err(de::Error::custom)?;
            }
        }
        Ok(rules)
    }
}
