//! The `map` and `costs` strings, changed only where a cell has changed.

use ares_protocol::{Energy, Location};
use ares_wid::world::World;
use toml_edit::Value;

pub struct Drawing {
    pub key: &'static str,
    draw: fn(&World, Location) -> String,
    /// Whether what was drawn for a cell of one world is as true of the other.
    is_same: fn(&World, &World, Location) -> bool,
    /// How many bytes at the start of a text draw one cell.
    length: fn(&str) -> usize,
}

pub const BOTH: [Drawing; 2] = [
    Drawing {
        key: "map",
        draw: |world, at| world.symbol_at(at).to_string(),
        // A map may draw any one of a cell's features, or none.
        is_same: |old, new, at| old[at].kind == new[at].kind && names(old, at).eq(names(new, at)),
        length: |text| text.chars().next().map_or(0, char::len_utf8),
    },
    Drawing {
        key: "costs",
        draw: |world, at| world[at].move_cost.to_string(),
        is_same: |old, new, at| old[at].move_cost == new[at].move_cost,
        length: |text| text.find(is_gap).unwrap_or(text.len()),
    },
];

fn names(world: &World, at: Location) -> impl Iterator<Item = &str> {
    world.features.at(at).iter().map(|fact| fact.name.as_ref())
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;\"'".contains(character)
}

impl Drawing {
    /// `None` if the file can stay as it is.
    pub fn revised(&self, written: Option<&Value>, old: &World, world: &World) -> Option<Value> {
        let fits = (old.rows(), old.cols()) == (world.rows(), world.cols());
        let text = match written {
            None if world.grids().all(|(_, cell)| cell.move_cost == Energy(1)) => return None,
            Some(_) if fits && world.grids().all(|(at, _)| (self.is_same)(old, world, at)) => {
                return None;
            }
            Some(Value::String(text)) if fits && !text.display_repr().contains('\\') => {
                self.patched(&text.display_repr(), old, world)
            }
            _ => self.redrawn(world),
        };
        text.parse().ok()
    }

    fn patched(&self, mut rest: &str, old: &World, world: &World) -> String {
        let mut text = String::new();
        for (at, _) in world.grids() {
            let (gap, next) = rest.split_at(rest.find(|next| !is_gap(next)).unwrap_or(0));
            let (drawn, after) = next.split_at((self.length)(next));
            rest = after;
            text += gap;
            if (self.is_same)(old, world, at) {
                text += drawn;
                continue;
            }
            let (new, width) = ((self.draw)(world, at), drawn.chars().count());
            // Columns stay aligned as far as there are spaces to spare.
            for _ in width..new.chars().count() {
                if text.ends_with("  ") || text.ends_with("\n ") {
                    text.pop();
                }
            }
            text += &format!("{new:>width$}");
        }
        text + rest
    }

    fn redrawn(&self, world: &World) -> String {
        let drawn: Vec<_> = world.grids().map(|(at, _)| (self.draw)(world, at)).collect();
        let width = drawn.iter().map(String::len).max().unwrap_or(1);
        let padded: Vec<_> = drawn.iter().map(|cell| format!("{cell:>width$}")).collect();
        let rows: Vec<_> = padded.chunks(world.cols() as usize).map(|row| row.join(" ")).collect();
        format!("\"\"\"\n{}\n\"\"\"", rows.join("\n"))
    }
}
