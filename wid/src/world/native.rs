//! Reads the native format: TOML that a person can write and diff.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{Energy, Fact, GridKind, Layer, Location, TeamId, Value};
use serde::Deserialize;
use toml::Spanned;

use super::draft::{Draft, Mark};
use super::{Levels, ParsedWorld, Start};
use crate::families::Feature;
use crate::limits::NATIVE_BYTES;
use crate::{Problem, Source};

pub const VERSION: i64 = 1;

/// About how much of a large file is parsed at a time.
const PIECE_BYTES: usize = 64 << 10;

/// How the map draws a kind of cell.
pub const fn symbol(kind: GridKind) -> char {
    match kind {
        GridKind::Normal => '.',
        GridKind::Charging => 'C',
        GridKind::Fire => 'F',
        GridKind::Killer => 'X',
    }
}

/// `C charging   F fire`
pub fn kinds_legend(kinds: &[GridKind]) -> String {
    let entries = kinds.iter().map(|&kind| format!("{} {}", symbol(kind), kind.name()));
    entries.collect::<Vec<_>>().join("   ")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: i64,
    #[serde(default)]
    description: String,
    seed: Option<Spanned<u64>>,
    rounds: Option<Spanned<u32>>,
    energy: Option<Spanned<u32>>,
    levels: Option<Levels>,
    scatter: Option<bool>,
    map: Spanned<String>,
    costs: Option<Spanned<String>>,
    #[serde(default)]
    starts: Vec<Spanned<StartEntry>>,
    spawns: Option<Vec<Spanned<Vec<i32>>>>,
    #[serde(default)]
    features: Vec<Spanned<FeatureEntry>>,
    stack: Option<Vec<StackEntry>>,
}

/// A part of a file that holds only stacks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stacks {
    stack: Vec<StackEntry>,
}

#[derive(Deserialize)]
#[serde(expecting = "a feature, such as { kind = \"wall\", at = [0, 0] }")]
struct FeatureEntry {
    kind: String,
    at: Vec<i32>,
    #[serde(flatten)]
    values: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a start place, such as { at = [0, 0] }")]
struct StartEntry {
    at: Vec<i32>,
    team: Option<u32>,
    agent: Option<u32>,
    count: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StackEntry {
    at: Spanned<Vec<i32>>,
    layers: Vec<Spanned<LayerEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a layer, such as { kind = \"survivor\", energy = 100 }")]
struct LayerEntry {
    kind: String,
    energy: Energy,
    agents: Option<u32>,
    count: Option<u32>,
    damage: Option<u32>,
    mass: Option<u32>,
    mental: Option<u32>,
    serial: Option<u32>,
    id: Option<u32>,
}

fn mark<T>(spanned: &Spanned<T>) -> Mark {
    Some(spanned.span().start)
}

/// The TOML parser takes some 55 times a text's size in memory, so it gets the stacks piece by piece.
///
/// A cut inside a string or a list leaves the piece before it unreadable. Then, and for any other
/// fault, this gives `None`, and the file must be parsed whole.
fn parse_in_pieces(source: &Source) -> Option<File> {
    let text =
        Some(&source.text).filter(|text| (PIECE_BYTES..=NATIVE_BYTES).contains(&text.len()))?;
    let mut cuts = text.match_indices("\n[[stack]]").map(|(line_end, _)| line_end + 1);
    let mut start = cuts.next().filter(|_| source.undecoded(|_| true).is_none())?;
    let file: File = toml::from_str(&text[..start]).ok()?;
    let mut stacks = Vec::new();
    while start < text.len() {
        let end = cuts.find(|&cut| cut >= start + PIECE_BYTES).unwrap_or(text.len());
        let Stacks { stack } = toml::from_str(&text[start..end]).ok()?;
        for StackEntry { at, layers } in stack {
            let layers = layers.into_iter().map(|layer| shifted(layer, start)).collect();
            stacks.push(StackEntry { at: shifted(at, start), layers });
        }
        start = end;
    }
    (file.version == VERSION && file.stack.is_none())
        .then_some(File { stack: Some(stacks), ..file })
}

fn shifted<T>(spanned: Spanned<T>, by: usize) -> Spanned<T> {
    let span = spanned.span();
    Spanned::new(span.start + by..span.end + by, spanned.into_inner())
}

pub(super) fn read(source: Source) -> Result<ParsedWorld, Problem> {
    let file = match parse_in_pieces(&source) {
        Some(file) => file,
        None => source.toml_up_to(NATIVE_BYTES, "world", VERSION)?,
    };
    let map = drawn_rows(&source, &file.map);
    let costs = file.costs.as_ref().map(|costs| (mark(costs), drawn_rows(&source, costs)));
    let side = |length: usize| i32::try_from(length).unwrap_or(i32::MAX);
    let cols = map.first().map_or(0, |(_, row)| symbols(row).count());
    let mut draft = Draft::new(source, mark(&file.map), side(map.len()), side(cols))?;

    read_kinds(&mut draft, &map)?;
    if let Some((mark, rows)) = costs {
        read_costs(&mut draft, mark, &rows)?;
    }
    for start in &file.starts {
        read_start(&mut draft, mark(start), start.get_ref())?;
    }
    if let Some(spawns) = &file.spawns {
        let places = spawns.iter().map(|at| place(&draft, mark(at), at.get_ref()));
        draft.world.labels.spawns = Some(places.collect::<Result<_, _>>()?);
    }
    read_features(&mut draft, &file.features)?;
    read_stacks(&mut draft, file.stack.unwrap_or_default())?;
    if let Some(seed) = &file.seed {
        draft.set_seed(mark(seed), *seed.get_ref())?;
    }
    if let Some(rounds) = &file.rounds {
        draft.set_rounds(mark(rounds), *rounds.get_ref())?;
    }
    if let Some(energy) = &file.energy {
        draft.set_energy(mark(energy), *energy.get_ref())?;
    }
    draft.world.levels = file.levels;
    draft.world.scatter = file.scatter.unwrap_or(true);
    draft.world.description = file.description.trim().replace('\r', "");
    draft.finish()
}

/// The lines of a multi-line string that are not blank, each with its place in the file.
fn drawn_rows<'a>(source: &Source, drawing: &'a Spanned<String>) -> Vec<(Mark, &'a str)> {
    let (mut cursor, end) = (drawing.span().start, drawing.span().end);
    let rows = drawing.get_ref().lines().map(str::trim).filter(|row| !row.is_empty());
    rows.map(|row| {
        let found = source.text[cursor..end].find(row).map(|offset| cursor + offset);
        // Searching on after a row written with escapes would read the whole string for each row.
        cursor = found.map_or(end, |start| start + row.len());
        (found.or(mark(drawing)), row)
    })
    .collect()
}

fn symbols(row: &str) -> impl Iterator<Item = char> {
    row.chars().filter(|symbol| !symbol.is_whitespace())
}

fn check_width(draft: &Draft, mark: Mark, found: usize, what: &str) -> Result<(), Problem> {
    let cols = draft.world.cols();
    if found == cols as usize {
        return Ok(());
    }
    Err(draft.problem(mark, format!("this row has {found} {what}, but the map's first has {cols}")))
}

fn read_kinds(draft: &mut Draft, rows: &[(Mark, &str)]) -> Result<(), Problem> {
    for (row, &(mark, text)) in (0..).zip(rows) {
        check_width(draft, mark, symbols(text).count(), "cells")?;
        for (col, drawn) in (0..).zip(symbols(text)) {
            let (at, upper) = (Location::new(row, col), drawn.to_ascii_uppercase());
            if let Some(kind) = GridKind::ALL.into_iter().find(|&kind| symbol(kind) == upper) {
                draft.world[at].kind = kind;
            } else if let Some(feature) = Feature::all().find(|feature| feature.symbol == upper) {
                draft.world.features.put(Fact::placed(feature.form.name, at));
            } else {
                let kinds = GridKind::ALL.map(|kind| format!("{} ({})", symbol(kind), kind.name()));
                let cause = format!(
                    "{drawn:?} is no kind of cell; draw {} or the symbol of a rule family's feature",
                    kinds.join(", ")
                );
                return Err(draft.problem(mark, cause));
            }
        }
    }
    Ok(())
}

fn read_costs(draft: &mut Draft, mark: Mark, rows: &[(Mark, &str)]) -> Result<(), Problem> {
    if rows.len() != draft.world.rows() as usize {
        let cause =
            format!("costs has {} rows, but the map has {}", rows.len(), draft.world.rows());
        return Err(draft.problem(mark, cause));
    }
    for (row, &(mark, text)) in (0..).zip(rows) {
        let costs = || {
            text.split(|c: char| c.is_whitespace() || c == ',' || c == ';')
                .filter(|cost| !cost.is_empty())
        };
        check_width(draft, mark, costs().count(), "move costs")?;
        for (col, cost) in (0..).zip(costs()) {
            let not_a_cost =
                |_| draft.problem(mark, format!("{cost:?} is no move cost; write a whole number"));
            let cost = cost.parse().map_err(not_a_cost)?;
            draft.set_cost(mark, Location::new(row, col), cost)?;
        }
    }
    Ok(())
}

fn place(draft: &Draft, mark: Mark, at: &[i32]) -> Result<Location, Problem> {
    let &[row, col] = at else {
        return Err(draft.problem(mark, "write a place as at = [row, column]"));
    };
    let (at, rows, cols) = (Location::new(row, col), draft.world.rows(), draft.world.cols());
    if draft.world.contains(at) {
        return Ok(at);
    }
    Err(draft.problem(mark, format!("{at} is off the {rows} x {cols} map, whose corner is (0,0)")))
}

fn read_start(draft: &mut Draft, mark: Mark, entry: &StartEntry) -> Result<(), Problem> {
    let StartEntry { team, agent, count, .. } = *entry;
    if [team, agent, count].contains(&Some(0)) {
        return Err(draft.problem(mark, "team, agent and count start at 1"));
    }
    if agent.is_some() && count.is_some() {
        return Err(draft.problem(mark, "a place kept for one agent takes no count"));
    }
    let at = place(draft, mark, &entry.at)?;
    draft.add_start(mark, Start { at, team: team.map(TeamId), agent, count });
    Ok(())
}

/// An entry takes the place of a drawn feature of its kind, and so gives it figures.
fn read_features(draft: &mut Draft, entries: &[Spanned<FeatureEntry>]) -> Result<(), Problem> {
    let mut listed = BTreeSet::new();
    for entry in entries {
        let (mark, FeatureEntry { kind, at, values }) = (mark(entry), entry.get_ref());
        let at = place(draft, mark, at)?;
        let Some(Feature { form, .. }) = Feature::named(&kind.to_lowercase()) else {
            let kinds: Vec<_> = Feature::all().map(|feature| feature.form.name).collect();
            let cause = format!("{kind:?} is no kind of feature; choose from {}", kinds.join(", "));
            return Err(draft.problem(mark, cause));
        };
        if !listed.insert((at, form.name)) {
            return Err(draft.problem(mark, format!("{} at {at} is listed twice", form.name)));
        }
        let fact = values.iter().fold(Fact::placed(form.name, at), |fact, (key, value)| {
            let value = match value {
                Value::Word(word) => Value::Word(word.to_lowercase().into()),
                number => number.clone(),
            };
            fact.with(key.to_lowercase(), value)
        });
        form.check(&fact).map_err(|cause| draft.problem(mark, cause))?;
        draft.world.features.put(fact);
    }
    Ok(())
}

fn read_stacks(draft: &mut Draft, entries: Vec<StackEntry>) -> Result<(), Problem> {
    let mut stacks = Vec::new();
    for entry in entries {
        stacks.push((place(draft, mark(&entry.at), entry.at.get_ref())?, entry));
    }
    // Serial numbers follow the map, so that reordering the file changes nothing.
    stacks.sort_by_key(|&(at, _)| at);
    for (at, entry) in stacks {
        if !draft.world[at].stack.is_empty() {
            return Err(draft.problem(mark(&entry.at), format!("{at} already has a stack")));
        }
        for written in entry.layers.iter().rev() {
            let layer =
                written.get_ref().layer().map_err(|cause| draft.problem(mark(written), cause))?;
            let serial = written.get_ref().serial;
            draft.check_figure(mark(written), "the serial number", at, serial.unwrap_or(0))?;
            let stacked = draft.stack(mark(written), at, layer)?;
            stacked.serial = serial.unwrap_or(stacked.serial);
            if let Some(id) = written.get_ref().id {
                draft.check_figure(mark(written), "the id", at, id)?;
                draft.set_layer_id(at, id);
            }
        }
    }
    Ok(())
}

impl LayerEntry {
    fn layer(&self) -> Result<Layer, String> {
        let Self { energy, agents, count, damage, mass, mental, .. } = *self;
        let personal = damage.or(mass).or(mental);
        let usage = match (self.kind.to_lowercase().as_str(), agents, count, personal) {
            ("rubble", Some(agents), None, None) => return Ok(Layer::Rubble { agents, energy }),
            ("group", None, Some(count), None) => return Ok(Layer::Group { count, energy }),
            ("survivor", None, None, _) => {
                let [damage, mass, mental] = [damage, mass, mental].map(Option::unwrap_or_default);
                return Ok(Layer::Survivor { energy, damage, mass, mental });
            }
            ("rubble", ..) => "rubble has exactly the keys agents and energy",
            ("group", ..) => "a group has exactly the keys count and energy",
            ("survivor", ..) => "a survivor has energy, and optionally damage, mass and mental",
            _ => "a layer's kind is \"rubble\", \"survivor\" or \"group\"",
        };
        Err(usage.to_owned())
    }
}
