//! The figures that a user types for a layer or a feature, and their limits.

use std::ops::RangeInclusive;

use ares_protocol::{Energy, Key, Layer, Value};
use ares_wid::limits::FIGURE;

pub fn number<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String>
where
    T: std::str::FromStr + std::fmt::Display + PartialOrd,
{
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or(format!("write a whole number from {} to {}", range.start(), range.end()))
    }
}

/// A field left empty is `None`.
pub fn optional<T>(
    read: impl Fn(&str) -> Result<T, String>,
) -> impl Fn(&str) -> Result<Option<T>, String> {
    move |text| (!text.is_empty()).then(|| read(text)).transpose()
}

/// What a new layer starts from, by the key that adds it.
pub fn new_layer(key: char) -> Option<Layer> {
    match key {
        'r' => Some(Layer::Rubble { agents: 1, energy: Energy(5) }),
        'v' => Some(Layer::Survivor { energy: Energy(100), damage: 0, mass: 0, mental: 0 }),
        'g' => Some(Layer::Group { count: 3, energy: Energy(300) }),
        _ => None,
    }
}

/// The layer's name, and each of its figures with its label.
pub fn layer_figures(layer: &mut Layer) -> (&'static str, Vec<(&'static str, &mut u32)>) {
    match layer {
        Layer::Rubble { agents, energy } => {
            ("Rubble", vec![("agents needed", agents), ("energy from each", &mut energy.0)])
        }
        Layer::Group { count, energy } => {
            ("Group", vec![("survivors", count), ("life energy of all", &mut energy.0)])
        }
        Layer::Survivor { energy, damage, mass, mental } => {
            let labels = ["life energy", "damage", "body mass", "mental state"];
            ("Survivor", labels.into_iter().zip([&mut energy.0, damage, mass, mental]).collect())
        }
    }
}

/// What a feature has under `key`.
pub fn read_value(key: &Key, text: &str) -> Result<Value, String> {
    if key.words.is_empty() {
        return number(0..=FIGURE)(text).map(Value::from);
    }
    let word = key.words.iter().find(|word| word.eq_ignore_ascii_case(text));
    word.map(|&word| word.into()).ok_or_else(|| format!("write {}", key.words.join(" or ")))
}
