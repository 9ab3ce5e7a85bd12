//! The `map` and `costs` strings, retouched grid by grid.

use ares_protocol::Energy;
use ares_wid::world::{Grid, World, symbol};
use toml_edit::Value;

pub struct Drawing {
    pub key: &'static str,
    draw: fn(&Grid) -> String,
    /// How many bytes at the start of a text draw one grid.
    length: fn(&str) -> usize,
}

pub const BOTH: [Drawing; 2] = [
    Drawing { key: "map", draw: |grid| symbol(grid.kind).to_string(), length: |_| 1 },
    Drawing {
        key: "costs",
        draw: |grid| grid.move_cost.to_string(),
        length: |text| text.find(is_gap).unwrap_or(text.len()),
    },
];

fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;\"'".contains(character)
}

impl Drawing {
    /// `None` if the file can stay as it is.
    pub fn revised(&self, written: Option<&Value>, old: &World, world: &World) -> Option<Value> {
        let fits = (old.rows(), old.cols()) == (world.rows(), world.cols());
        let pairs = || old.grids().zip(world.grids()).map(|((_, old), (_, new))| (old, new));
        let text = match written {
            None if world.grids().all(|(_, grid)| grid.move_cost == Energy(1)) => return None,
            Some(_) if fits && pairs().all(|(old, new)| (self.draw)(old) == (self.draw)(new)) => {
                return None;
            }
            Some(Value::String(text)) if fits && !text.display_repr().contains('\\') => {
                self.retouched(&text.display_repr(), pairs())
            }
            _ => self.redrawn(world),
        };
        text.parse().ok()
    }

    fn retouched<'a>(
        &self,
        mut rest: &str,
        grids: impl Iterator<Item = (&'a Grid, &'a Grid)>,
    ) -> String {
        let mut text = String::new();
        for (old, new) in grids {
            let (gap, next) = rest.split_at(rest.find(|next| !is_gap(next)).unwrap_or(0));
            let (drawn, after) = next.split_at((self.length)(next));
            rest = after;
            text += gap;
            let new = (self.draw)(new);
            if (self.draw)(old) == new {
                text += drawn;
                continue;
            }
            // Columns stay aligned as far as there are spaces to spare.
            for _ in drawn.len()..new.len() {
                if text.ends_with("  ") || text.ends_with("\n ") {
                    text.pop();
                }
            }
            text += &format!("{new:>0$}", drawn.len());
        }
        text + rest
    }

    fn redrawn(&self, world: &World) -> String {
        let drawn: Vec<_> = world.grids().map(|(_, grid)| (self.draw)(grid)).collect();
        let width = drawn.iter().map(String::len).max().unwrap_or(1);
        let padded: Vec<_> = drawn.iter().map(|grid| format!("{grid:>width$}")).collect();
        let rows: Vec<_> = padded.chunks(world.cols() as usize).map(|row| row.join(" ")).collect();
        format!("\"\"\"\n{}\n\"\"\"", rows.join("\n"))
    }
}
