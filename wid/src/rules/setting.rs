//! The types that a rule can have: how each is read, shown and described.

use std::ops::RangeInclusive;

use ares_protocol::{Dialect, Energy, RuleValue};
use serde_json::{Value, json};

type Range = RangeInclusive<u32>;

pub(crate) trait Setting: Sized {
    fn value(&self) -> RuleValue;
    fn read(value: &RuleValue, range: Range) -> Option<Self>;
    fn allowed(range: Range) -> String;
    fn schema(range: Range) -> Value;
}

macro_rules! choices {
    ($($Name:ident { $($Variant:ident = $word:literal),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Name {
            $($Variant,)+
        }

        impl $crate::rules::setting::Choice for $Name {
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
        (Self::AegisSeptember2024, Self::AegisSeptember2024.name()),
        (Self::AegisOctober2024, Self::AegisOctober2024.name()),
        (Self::AegisNovember2024, Self::AegisNovember2024.name()),
        (Self::Aegis2024, Self::Aegis2024.name()),
        (Self::AegisDecember2024, Self::AegisDecember2024.name()),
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
