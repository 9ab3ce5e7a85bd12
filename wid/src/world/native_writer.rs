//! Writes the native format, laid out as a person would.

use std::fmt::{self, Write};

use ares_protocol::{Energy, Fact, GridKind, Layer, Location, Value};

use super::{Levels, Serials, Stacked, Start, VERSION, World, kinds_legend, symbol};
use crate::families::Feature;
use crate::{Problem, escape, limits};

impl World {
    pub fn to_toml(&self) -> String {
        let mut file = String::new();
        self.write_toml(&mut file).expect("a string can grow");
        file
    }

    /// Refuses a world, known as `name`, that could be written but never read again.
    pub fn to_readable_toml(&self, name: impl fmt::Display) -> Result<String, Problem> {
        let file = self.to_toml();
        if file.len() <= limits::NATIVE_BYTES {
            return Ok(file);
        }
        let (size, limit) = (file.len().div_ceil(1 << 20), limits::NATIVE_BYTES >> 20);
        let cause = format!("it takes {size} MiB as a native world, and the limit is {limit} MiB");
        Err(Problem::new(name, cause))
    }

    /// How the map draws a cell: by its kind, or by the uppermost feature of a normal one.
    pub fn symbol_at(&self, at: Location) -> char {
        let feature = self.features.uppermost(at).filter(|_| self[at].kind == GridKind::Normal);
        feature.map_or(symbol(self[at].kind), |(feature, _)| feature.symbol)
    }

    /// The features that the map alone does not describe.
    fn listed_features(&self) -> impl Iterator<Item = (Location, &Fact)> {
        self.features.iter().filter(|&(at, fact)| {
            !fact.values.is_empty()
                || Feature::named(&fact.name).is_none_or(|kind| kind.symbol != self.symbol_at(at))
        })
    }

    fn write_toml(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "version = {VERSION}")?;
        if !self.description.is_empty() {
            writeln!(out, "description = {}", quoted(&self.description))?;
        }
        let energy = self.energy.map(|energy| energy.0.into());
        for (key, value) in
            [("seed", self.seed), ("rounds", self.rounds.map(u64::from)), ("energy", energy)]
        {
            if let Some(value) = value {
                writeln!(out, "{key} = {value}")?;
            }
        }
        if let Some(Levels { low, mid, high }) = self.levels {
            writeln!(out, "levels = {{ low = {low}, mid = {mid}, high = {high} }}")?;
        }
        if !self.scatter {
            writeln!(out, "scatter = false")?;
        }

        writeln!(out, "\n# {}", kinds_legend(&GridKind::ALL))?;
        let is_drawn = |feature: &&Feature| {
            let mut facts = self.features.named(feature.form.name);
            facts.any(|(at, _)| self.symbol_at(at) == feature.symbol)
        };
        let legend = |feature: &Feature| format!("{} {}", feature.symbol, feature.form.name);
        let legend: Vec<_> = Feature::all().filter(is_drawn).map(legend).collect();
        if !legend.is_empty() {
            writeln!(out, "# {}", legend.join("   "))?;
        }
        self.write_drawing(out, "map", 1, |at| self.symbol_at(at))?;
        if self.grids.iter().any(|grid| grid.move_cost != Energy(1)) {
            let highest = self.grids.iter().map(|grid| grid.move_cost).max().unwrap_or_default();
            writeln!(out)?;
            self.write_drawing(out, "costs", highest.to_string().len(), |at| self[at].move_cost)?;
        }
        if !self.starts.is_empty() {
            writeln!(out, "\nstarts = [")?;
            self.starts.iter().try_for_each(|start| write_start(out, start))?;
            writeln!(out, "]")?;
        }
        if self.labels.spawns.is_some() {
            let cells =
                self.spawn_cells().into_iter().map(|at| format!("[{}, {}]", at.row, at.col));
            writeln!(out, "spawns = [{}]", Vec::from_iter(cells).join(", "))?;
        }
        let mut listed = self.listed_features().peekable();
        if listed.peek().is_some() {
            writeln!(out, "\nfeatures = [")?;
            listed.try_for_each(|(at, fact)| write_feature(out, at, fact))?;
            writeln!(out, "]")?;
        }

        let mut serials = Serials::default();
        for (at, grid) in self.grids().filter(|(_, grid)| !grid.stack.is_empty()) {
            writeln!(out, "\n[[stack]]\nat = [{}, {}]\nlayers = [", at.row, at.col)?;
            let implied: Vec<_> =
                grid.stack.iter().map(|stacked| serials.next(stacked.layer)).collect();
            for (level, (stacked, implied)) in grid.stack.iter().zip(implied).enumerate().rev() {
                write_layer(
                    out,
                    stacked,
                    implied,
                    self.labels.layer_ids.get(&(at, level)).copied(),
                )?;
            }
            writeln!(out, "]")?;
        }
        Ok(())
    }

    fn write_drawing<T: fmt::Display>(
        &self,
        out: &mut String,
        key: &str,
        width: usize,
        draw: impl Fn(Location) -> T,
    ) -> fmt::Result {
        writeln!(out, "{key} = \"\"\"")?;
        for (at, _) in self.grids() {
            let gap = if at.col + 1 == self.cols { '\n' } else { ' ' };
            write!(out, "{:>width$}{gap}", draw(at))?;
        }
        writeln!(out, "\"\"\"")
    }
}

/// A world may be printed, and TOML would leave some characters that steer a terminal unescaped.
fn quoted(text: &str) -> String {
    match escape::json(&text) {
        Ok(escaped) if text.contains(escape::steers) => escaped.trim_end().to_owned(),
        _ => toml::Value::from(text).to_string(),
    }
}

fn write_start(out: &mut String, start: &Start) -> fmt::Result {
    write!(out, "  {{ at = [{}, {}]", start.at.row, start.at.col)?;
    let team = start.team.map(|team| team.0);
    write_keys(out, [("team", team), ("agent", start.agent), ("count", start.count)])
}

fn write_feature(out: &mut String, at: Location, fact: &Fact) -> fmt::Result {
    write!(out, "  {{ kind = \"{}\", at = [{}, {}]", fact.name, at.row, at.col)?;
    for (key, value) in &fact.values {
        match value {
            Value::Number(number) => write!(out, ", {key} = {number}")?,
            Value::Word(word) => write!(out, ", {key} = \"{word}\"")?,
        }
    }
    writeln!(out, " }},")
}

fn write_layer(
    out: &mut String,
    stacked: &Stacked,
    implied_serial: u32,
    id: Option<u32>,
) -> fmt::Result {
    let unless_zero = |figure| Some(figure).filter(|&figure| figure != 0);
    let (kind, keys) = match stacked.layer {
        Layer::Rubble { agents, energy } => {
            ("rubble", vec![("agents", Some(agents)), ("energy", Some(energy.0))])
        }
        Layer::Group { count, energy } => {
            ("group", vec![("count", Some(count)), ("energy", Some(energy.0))])
        }
        Layer::Survivor { energy, damage, mass, mental } => {
            let extras = [("damage", damage), ("mass", mass), ("mental", mental)];
            let extras = extras.map(|(key, figure)| (key, unless_zero(figure)));
            ("survivor", [("energy", Some(energy.0))].into_iter().chain(extras).collect())
        }
    };
    write!(out, "  {{ kind = \"{kind}\"")?;
    let serial = Some(stacked.serial).filter(|&serial| serial != implied_serial);
    write_keys(out, keys.into_iter().chain([("serial", serial), ("id", id)]))
}

/// Finishes an inline table with the keys that have a value.
fn write_keys<'a>(
    out: &mut String,
    keys: impl IntoIterator<Item = (&'a str, Option<u32>)>,
) -> fmt::Result {
    for (key, value) in keys {
        if let Some(value) = value {
            write!(out, ", {key} = {value}")?;
        }
    }
    writeln!(out, " }},")
}
