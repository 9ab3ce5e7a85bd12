//! Rules by their dotted keys: the one way in for files, flags and replays.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ares_protocol::{Dialect, Energy, RuleValue};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Value, json};

use super::{KEYS, Rules};

type Range = RangeInclusive<u32>;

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

pub(crate) trait Setting: Sized {
    fn value(&self) -> RuleValue;
    fn read(value: &RuleValue, range: Range) -> Option<Self>;
    fn allowed(range: Range) -> String;
    fn schema(range: Range) -> Value;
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
                use $crate::rules::key::Setting;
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

macro_rules! choices {
    ($($Name:ident { $($Variant:ident = $word:literal),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Name {
            $($Variant,)+
        }

        impl $crate::rules::key::Choice for $Name {
            const WORDS: &[(Self, &str)] = &[$((Self::$Variant, $word)),+];
        }
    )+};
}

pub(crate) trait Choice: Copy + PartialEq + 'static {
    const WORDS: &[(Self, &str)];
}

impl Choice for Dialect {
    const WORDS: &[(Self, &str)] = &[
        (Self::Ares2014, Self::Ares2014.name()),
        (Self::Aegis2024, Self::Aegis2024.name()),
        (Self::Aegis2025, Self::Aegis2025.name()),
    ];
}

impl<T: Choice> Setting for T {
    fn value(&self) -> RuleValue {
        let word = T::WORDS.iter().find(|(choice, _)| choice == self).map_or("", |(_, word)| word);
        RuleValue::Word(word.to_owned())
    }

    fn read(value: &RuleValue, _: Range) -> Option<Self> {
        let given = value.to_string();
        T::WORDS
            .iter()
            .find(|(_, word)| word.eq_ignore_ascii_case(&given))
            .map(|(choice, _)| *choice)
    }

    fn allowed(_: Range) -> String {
        T::WORDS.iter().map(|(_, word)| format!("{word:?}")).collect::<Vec<_>>().join(" or ")
    }

    fn schema(_: Range) -> Value {
        json!({ "enum": T::WORDS.iter().map(|(_, word)| word).collect::<Vec<_>>() })
    }
}

impl Setting for bool {
    fn value(&self) -> RuleValue {
        RuleValue::Switch(*self)
    }

    fn read(value: &RuleValue, _: Range) -> Option<Self> {
        if let RuleValue::Switch(on) = value { Some(*on) } else { None }
    }

    fn allowed(_: Range) -> String {
        "true or false".to_owned()
    }

    fn schema(_: Range) -> Value {
        json!({ "type": "boolean" })
    }
}

impl Setting for u32 {
    fn value(&self) -> RuleValue {
        RuleValue::Number((*self).into())
    }

    fn read(value: &RuleValue, range: Range) -> Option<Self> {
        let RuleValue::Number(number) = value else { return None };
        u32::try_from(*number).ok().filter(|number| range.contains(number))
    }

    fn allowed(range: Range) -> String {
        format!("a whole number from {} to {}", range.start(), range.end())
    }

    fn schema(range: Range) -> Value {
        json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
    }
}

impl Setting for Energy {
    fn value(&self) -> RuleValue {
        self.0.value()
    }

    fn read(value: &RuleValue, range: Range) -> Option<Self> {
        u32::read(value, range).map(Self)
    }

    fn allowed(range: Range) -> String {
        u32::allowed(range)
    }

    fn schema(range: Range) -> Value {
        u32::schema(range)
    }
}

impl Setting for Option<u32> {
    fn value(&self) -> RuleValue {
        self.map_or(RuleValue::Word("none".to_owned()), |number| number.value())
    }

    fn read(value: &RuleValue, range: Range) -> Option<Self> {
        if value.to_string().eq_ignore_ascii_case("none") {
            return Some(None);
        }
        u32::read(value, range).map(Some)
    }

    fn allowed(range: Range) -> String {
        format!("{}, or \"none\"", u32::allowed(range))
    }

    fn schema(range: Range) -> Value {
        json!({ "anyOf": [u32::schema(range), { "const": "none" }] })
    }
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
    pub fn set(&mut self, name: &str, value: &RuleValue) -> Result<(), String> {
        let Some(key) = KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(name)) else {
            let typed: String = name.to_lowercase().chars().take(80).collect();
            let nearest =
                KEYS.iter().max_by(|a, b| a.likeness(&typed).total_cmp(&b.likeness(&typed)));
            let nearest = nearest.map_or("", |key| key.name);
            return Err(format!("there is no rule {typed}; did you mean {nearest}?"));
        };
        (key.set)(self, value)
            .ok_or_else(|| format!("{} must be {}, not {value}", key.name, (key.allowed)()))?;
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
