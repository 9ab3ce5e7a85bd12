//! A world's file as its author wrote it. A save changes in it only what changed in the world.

mod drawing;
mod features;
mod list;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use ares_protocol::Location;
use ares_wid::world::{Grid, ParsedWorld, World};
use toml_edit::{DocumentMut, Item, TableLike, Value};

use list::Slot;

pub struct WorldDocument {
    document: DocumentMut,
    /// What the document says.
    world: World,
    has_windows_line_ends: bool,
}

impl WorldDocument {
    /// `None` unless `text`, from which `world` was read, is in the native format.
    pub fn read(text: &str, world: &World) -> Option<Self> {
        let document: DocumentMut = text.replace("\r\n", "\n").parse().ok()?;
        document.get("map")?;
        Some(Self { document, world: world.clone(), has_windows_line_ends: text.contains("\r\n") })
    }

    /// The file for `world`. If the patched text does not read back as `world`, a fresh one is
    /// written, with the old comments at its end.
    pub fn revised(&self, world: &World) -> String {
        let says_it = |text: &String| {
            ParsedWorld::from_bytes("", text.as_bytes())
                .is_ok_and(|read| renumbered(read.world) == renumbered(world.clone()))
        };
        let text = self.patched(world).filter(says_it);
        let text =
            text.unwrap_or_else(|| world.to_toml() + &list::comments(&self.document.to_string()));
        if self.has_windows_line_ends { text.replace('\n', "\r\n") } else { text }
    }

    fn patched(&self, world: &World) -> Option<String> {
        let (old, mut document) = (&self.world, self.document.clone());
        let has_serials = renumbered(old.clone()) != *old;
        let fresh = if has_serials { world.to_toml() } else { renumbered(world.clone()).to_toml() };
        let fresh: DocumentMut = fresh.parse().ok()?;

        let mut orphans = String::new();
        for ((key, old), (_, new)) in settings(old).into_iter().zip(settings(world)) {
            match new {
                _ if old.as_ref().map(Value::to_string) == new.as_ref().map(Value::to_string) => {}
                Some(value) => set(&mut document, &fresh, key, value),
                None => orphans += &list::remove_key(document.as_table_mut(), key),
            }
        }
        for drawing in drawing::BOTH {
            let written = document.get(drawing.key).and_then(Item::as_value);
            if let Some(value) = drawing.revised(written, old, world) {
                set(&mut document, &fresh, drawing.key, value);
            }
        }
        if old.starts != world.starts {
            let slots = list::align(&old.starts, &world.starts, list::entries(fresh.get("starts")));
            match document.get_mut("starts") {
                Some(starts) => orphans += &list::rebuild(starts, slots),
                None => set(&mut document, &fresh, "starts", fresh["starts"].as_value()?.clone()),
            }
        }
        orphans += &features::patch(&mut document, world)?;
        match (document.get_mut("stack"), fresh.get("stack")) {
            (Some(stacks), fresh) => orphans += &patch_stacks(stacks, fresh, old, world)?,
            (None, Some(fresh)) => {
                let stacks = document.entry("stack").or_insert(toml_edit::array());
                patch_stacks(stacks, Some(fresh), old, world)?;
            }
            (None, None) => {}
        }
        let gap = if orphans.is_empty() { "" } else { "\n" };
        Some(format!("{document}{gap}{orphans}"))
    }
}

fn settings(world: &World) -> [(&'static str, Option<Value>); 4] {
    let number = |number: Option<u32>| number.map(|number| i64::from(number).into());
    [
        ("description", Some(&world.description).filter(|text| !text.is_empty()).map(Value::from)),
        ("seed", world.seed.map(|seed| seed.cast_signed().into())),
        ("rounds", number(world.rounds)),
        ("energy", number(world.energy.map(|energy| energy.0))),
    ]
}

/// A new key is laid out, and put in order, as the `fresh` file has it.
fn set(document: &mut DocumentMut, fresh: &DocumentMut, key: &str, value: Value) {
    match (document.get_mut(key).and_then(Item::as_value_mut), fresh.key(key)) {
        (Some(written), _) => overwrite(written, value),
        (None, Some(key)) => {
            let later = fresh.iter().map(|(name, _)| name).skip_while(|name| *name != key.get());
            let later: Vec<_> = later.collect();
            let written = document.iter().map(|(name, _)| name.to_owned());
            let moved: Vec<_> =
                written.skip_while(|name| !later.contains(&name.as_str())).collect();
            document.insert_formatted(key, Item::Value(value));
            for name in moved {
                if let Some((key, item)) = document.remove_entry(&name) {
                    document.insert_formatted(&key, item);
                }
            }
        }
        (None, None) => {}
    }
}

fn overwrite(written: &mut Value, mut value: Value) {
    *value.decor_mut() = written.decor().clone();
    *written = value;
}

/// Returns the comments that are left without an entry to stand above.
fn patch_stacks(
    stacks: &mut Item,
    fresh: Option<&Item>,
    old: &World,
    world: &World,
) -> Option<String> {
    let fresh = list::entries(fresh).into_iter().map(|stack| Some((place(stack)?, stack)));
    let fresh: BTreeMap<_, _> = fresh.collect::<Option<_>>()?;
    let (mut slots, mut kept, mut orphans) = (Vec::new(), BTreeSet::new(), String::new());
    for stack in list::entries_mut(stacks) {
        let at = place(stack)?;
        let is_real = !list::entries(stack.get("layers")).is_empty();
        match fresh.get(&at) {
            Some(fresh) if is_real => {
                let (layers, fresh) =
                    (stack.get_mut("layers")?, list::entries(fresh.get("layers")));
                let slots =
                    list::align(&identities(&old[at]), &identities(&world[at]), fresh.clone());
                orphans += &list::rebuild(layers, slots);
                list::entries_mut(layers).into_iter().zip(fresh).for_each(patch_figures);
                kept.insert(at);
            }
            None if !is_real && world.contains(at) => {}
            _ => {
                slots.push(Slot::Drop);
                continue;
            }
        }
        slots.push(Slot::Keep);
    }
    slots.extend(fresh.iter().filter(|(at, _)| !kept.contains(at)).map(|(_, &new)| Slot::Add(new)));
    Some(orphans + &list::rebuild(stacks, slots))
}

fn place(entry: &dyn TableLike) -> Option<Location> {
    let number = |index| entry.get("at")?.get(index)?.as_integer()?.try_into().ok();
    Some(Location::new(number(0)?, number(1)?))
}

/// The layers from the top. A layer keeps its kind and serial through any change of its figures.
fn identities(cell: &Grid) -> Vec<impl PartialEq + use<>> {
    cell.stack.iter().rev().map(|stacked| (discriminant(&stacked.layer), stacked.serial)).collect()
}

fn patch_figures((layer, fresh): (&mut dyn TableLike, &dyn TableLike)) {
    for key in ["agents", "count", "energy", "damage", "mass", "mental", "serial"] {
        let wanted = fresh.get(key).and_then(Item::as_integer);
        match (layer.get_mut(key).and_then(Item::as_value_mut), wanted) {
            (Some(_), None) if key == "serial" => {}
            (Some(written), _) if written.as_integer() != wanted.or(Some(0)) => {
                overwrite(written, wanted.unwrap_or(0).into());
            }
            (None, Some(wanted)) => {
                layer.insert(key, toml_edit::value(wanted));
                list::tidy(layer);
            }
            _ => {}
        }
    }
}

/// The world with the serials that a file implies when it names none.
pub fn renumbered(mut world: World) -> World {
    world.renumber();
    world
}

#[cfg(test)]
mod tests;
