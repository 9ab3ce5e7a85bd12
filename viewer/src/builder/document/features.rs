//! The `features` list, which holds the features that the `map` string cannot show.

use std::collections::BTreeSet;

use ares_protocol::{Fact, Location, Value};
use ares_wid::families::Feature;
use ares_wid::world::World;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike};

use super::list::{self, Slot};
use super::{overwrite, place};

/// The map is already that of `world`. Returns the comments that are left without their entry.
pub fn patch(document: &mut DocumentMut, world: &World) -> Option<String> {
    let map = document.get("map")?.as_str()?;
    let drawn: Vec<_> = map.chars().filter(|symbol| !symbol.is_whitespace()).collect();
    let (mut slots, mut kept, mut orphans) = (Vec::new(), BTreeSet::new(), String::new());
    for entry in document.get_mut("features").map(list::entries_mut).unwrap_or_default() {
        let (at, kind) = (place(entry)?, entry.get("kind")?.as_str()?.to_lowercase());
        let Some(fact) = world.features.get(at, &kind) else {
            slots.push(Slot::Drop);
            continue;
        };
        orphans += &patch_figures(entry, fact);
        kept.insert((at, &fact.name));
        slots.push(Slot::Keep);
    }
    let is_drawn = |at, fact: &Fact| {
        let symbol = drawn.get(world.offset(at)).map(char::to_ascii_uppercase);
        fact.values.is_empty() && Feature::named(&fact.name).map(|kind| kind.symbol) == symbol
    };
    let missing = world.features.iter().filter(|&(at, fact)| !kept.contains(&(at, &fact.name)));
    let missing = missing.filter(|&(at, fact)| !is_drawn(at, fact));
    let fresh: Vec<_> = missing.map(|(at, fact)| entry(at, fact)).collect();
    slots.extend(fresh.iter().map(|entry| Slot::Add(entry)));
    if !slots.is_empty() && !document.contains_key("features") {
        document.insert("features", toml_edit::value(Array::new()));
        document.key_mut("features")?.leaf_decor_mut().set_prefix("\n");
    }
    if let Some(features) = document.get_mut("features") {
        orphans += &list::rebuild(features, slots);
    }
    Some(orphans)
}

fn entry(at: Location, fact: &Fact) -> InlineTable {
    let mut entry = InlineTable::new();
    entry.insert("kind", fact.name.as_ref().into());
    entry.insert("at", [at.row, at.col].into_iter().map(i64::from).collect());
    entry.extend(fact.values.iter().map(|(key, value)| (key.as_ref(), written(value))));
    entry
}

fn written(value: &Value) -> toml_edit::Value {
    match value {
        Value::Number(number) => i64::from(*number).into(),
        Value::Word(word) => word.as_ref().into(),
    }
}

/// Keys and words may be written in any case.
fn patch_figures(entry: &mut dyn TableLike, fact: &Fact) -> String {
    let keys = entry.iter().map(|(key, _)| key.to_owned());
    let keys: Vec<_> = keys.filter(|key| !matches!(key.as_str(), "kind" | "at")).collect();
    let mut orphans = String::new();
    for key in &keys {
        let wanted = fact.values.get(key.to_lowercase().as_str());
        match (entry.get_mut(key).and_then(Item::as_value_mut), wanted) {
            (Some(old), Some(wanted)) if !says(old, wanted) => overwrite(old, written(wanted)),
            (_, Some(_)) => {}
            (_, None) => {
                orphans += &list::remove_key(entry, key);
                list::tidy(entry);
            }
        }
    }
    for (name, value) in &fact.values {
        if keys.iter().all(|key| key.to_lowercase() != *name) {
            entry.insert(name, Item::Value(written(value)));
            list::tidy(entry);
        }
    }
    orphans
}

fn says(written: &toml_edit::Value, value: &Value) -> bool {
    match value {
        Value::Number(number) => written.as_integer() == Some((*number).into()),
        Value::Word(word) => written.as_str().is_some_and(|text| text.to_lowercase() == *word),
    }
}
