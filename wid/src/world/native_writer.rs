//! Writes the native format, laid out as a person would.

use std::fmt::{self, Write};

use ares_protocol::{Energy, Layer};

use super::{Grid, Levels, Serials, Stacked, Start, VERSION, World, symbol};

impl World {
    pub fn to_toml(&self) -> String {
        let mut file = String::new();
        self.write_toml(&mut file).expect("a string can grow");
        file
    }

    fn write_toml(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "version = {VERSION}")?;
        if !self.description.is_empty() {
            writeln!(out, "description = {}", toml::Value::from(self.description.as_str()))?;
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

        writeln!(out, "\n# . normal   C charging   F fire   X killer")?;
        self.write_drawing(out, "map", 1, |grid| symbol(grid.kind))?;
        if self.grids.iter().any(|grid| grid.move_cost != Energy(1)) {
            let dearest = self.grids.iter().map(|grid| grid.move_cost).max().unwrap_or_default();
            writeln!(out)?;
            self.write_drawing(out, "costs", dearest.to_string().len(), |grid| grid.move_cost)?;
        }
        if !self.starts.is_empty() {
            writeln!(out, "\nstarts = [")?;
            self.starts.iter().try_for_each(|start| write_start(out, start))?;
            writeln!(out, "]")?;
        }

        let mut serials = Serials::default();
        for (at, grid) in self.grids().filter(|(_, grid)| !grid.stack.is_empty()) {
            writeln!(out, "\n[[stack]]\nat = [{}, {}]\nlayers = [", at.row, at.col)?;
            let implied: Vec<_> =
                grid.stack.iter().map(|stacked| serials.next(stacked.layer)).collect();
            for (stacked, implied) in grid.stack.iter().zip(implied).rev() {
                write_layer(out, stacked, implied)?;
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
        draw: impl Fn(&Grid) -> T,
    ) -> fmt::Result {
        writeln!(out, "{key} = \"\"\"")?;
        for (at, grid) in self.grids() {
            let gap = if at.col + 1 == self.cols { '\n' } else { ' ' };
            write!(out, "{:>width$}{gap}", draw(grid))?;
        }
        writeln!(out, "\"\"\"")
    }
}

fn write_start(out: &mut String, start: &Start) -> fmt::Result {
    write!(out, "  {{ at = [{}, {}]", start.at.row, start.at.col)?;
    let team = start.team.map(|team| team.0);
    write_keys(out, [("team", team), ("agent", start.agent), ("count", start.count)])
}

fn write_layer(out: &mut String, stacked: &Stacked, implied_serial: u32) -> fmt::Result {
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
    write_keys(out, keys.into_iter().chain([("serial", serial)]))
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
