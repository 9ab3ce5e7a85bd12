//! `ares world show`

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use anyhow::Result;
use ares_protocol::{GridKind, Layer, Location};
use ares_wid::Places;
use ares_wid::families::Feature;
use ares_wid::world::{ParsedWorld, World, kinds_legend, symbol};

use super::{feature_counts, figures, headline};
use crate::output;

const SOLID: char = '█';

pub fn run(loaded: &ParsedWorld, places: Places, json: bool) -> Result<()> {
    if json {
        return output::json(&figures(loaded));
    }
    let mut text = headline(&loaded.name(), &loaded.world) + "\n";
    if !loaded.world.description.is_empty() {
        writeln!(text, "{}", loaded.world.description)?;
    }
    draw(&mut text, &loaded.world, places)?;
    output::text(&text)
}

fn draw(out: &mut String, world: &World, places: Places) -> fmt::Result {
    let starts: BTreeSet<Location> = world.starts.iter().map(|start| start.at).collect();
    write!(out, "\n    ")?;
    (0..world.cols()).try_for_each(|col| write!(out, "{:>3}", col % 100))?;
    for (at, _) in world.grids() {
        if at.col == 0 {
            write!(out, "\n{:>4}", places.row_label(at.row))?;
        }
        write!(out, "{:>3}", glyph(world, at, starts.contains(&at)))?;
    }
    let kinds = kinds_legend(&GridKind::ALL[1..]);
    writeln!(out, "\n\n1-9 people (+ for more)   # rubble   @ start   {kinds}")?;
    let entry = |(name, count): (&str, u64)| {
        Some(format!("{} {name} ({count})", mark(Feature::named(name)?)))
    };
    let legend: Vec<_> = feature_counts(world).into_iter().filter_map(entry).collect();
    legend.chunks(4).try_for_each(|entries| writeln!(out, "{}", entries.join("   ")))
}

/// As in a world's file, but a solid obstacle is filled in, since `#` is rubble here.
fn mark(feature: &Feature) -> char {
    if feature.is_solid() { SOLID } else { feature.symbol }
}

fn glyph(world: &World, at: Location, is_start: bool) -> String {
    let (cell, feature) = (&world[at], world.features.uppermost(at).map(|(kind, _)| mark(kind)));
    let ground = match cell.kind {
        GridKind::Normal => is_start.then_some('@'),
        kind => Some(symbol(kind)),
    };
    let content = match cell.people() {
        0 => matches!(cell.top(), Some(Layer::Rubble { .. })).then_some('#'),
        people => char::from_digit(people, 10).or(Some('+')),
    };
    match (ground, feature, content) {
        (None, None, None) => ".".to_owned(),
        (None, Some(SOLID), None) => String::from_iter([SOLID; 3]),
        _ => [ground, feature, content].into_iter().flatten().collect(),
    }
}
