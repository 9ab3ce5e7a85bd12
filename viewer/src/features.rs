//! What the rule families' features look like, from their descriptions alone.

use ares_protocol::{Fact, GridKind};
use ares_wid::families::{Feature, Paint, Shown};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use crate::map::{self, Tile};
use crate::theme;

/// A plain floor is toned down, so that what lies on it stands out.
fn ground(kind: &Feature) -> Option<Color> {
    let Paint::Ground([red, green, blue]) = kind.paint else { return None };
    let is_plain = kind.glyph == ' ' && !kind.blocks;
    let shade = if is_plain && kind.shown == Shown::Fixed { 0.4 } else { 0.0 };
    Some(theme::blend(Color::Rgb(red, green, blue), theme::BACKGROUND, shade))
}

/// The glyph is never blank, so that the map can be read without colour.
fn glyph(kind: &Feature) -> char {
    if kind.glyph == ' ' { kind.symbol } else { kind.glyph }
}

pub fn mark(kind: &Feature) -> Span<'static> {
    let glyph = glyph(kind).to_string();
    match (kind.paint, ground(kind)) {
        (Paint::Ink([red, green, blue]), _) => glyph.fg(Color::Rgb(red, green, blue)).bold(),
        (_, ground) => glyph.fg(theme::against(ground.unwrap_or(theme::BACKGROUND))),
    }
}

/// The feature as the map shows it, in one column.
pub fn sample(kind: &Feature) -> Span<'static> {
    match ground(kind) {
        Some(ground) if kind.is_solid() => map::SOLID.fg(ground),
        Some(ground) if kind.glyph == ' ' => mark(kind).fg(ground).bg(ground),
        Some(ground) => mark(kind).bg(ground),
        None => mark(kind),
    }
}

/// One entry of a legend.
pub fn entry(kind: &Feature) -> Line<'static> {
    theme::explained(sample(kind), kind.form.name)
}

/// Entries of a legend, on as few lines as hold them. Each ends in a gap that may be cut off.
pub fn wrap(entries: impl IntoIterator<Item = Line<'static>>, width: u16) -> Vec<Line<'static>> {
    let mut lines = Vec::<Line<'_>>::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if line.width() + entry.width() <= usize::from(width) + 2 => {
                line.extend(entry)
            }
            _ => lines.push(entry),
        }
    }
    lines
}

/// Its figures, as in `lock 2, damage 5`.
pub fn figures(fact: &Fact) -> String {
    theme::inline(&theme::listed(fact.values.iter().map(|(key, value)| format!("{key} {value}"))))
}

/// One feature with all its figures.
pub fn line(fact: &Fact) -> Line<'static> {
    let sample = Feature::named(&fact.name).map_or(" ".into(), sample);
    let name = format!(" {} ", theme::inline(&fact.name));
    vec![sample, name.into(), figures(fact).fg(theme::FAINT)].into()
}

/// Adds a cell's features to its tile.
pub fn add<'a>(tile: &mut Tile, terrain: GridKind, features: impl IntoIterator<Item = &'a Fact>) {
    let mut kinds: Vec<_> =
        features.into_iter().filter_map(|fact| Feature::named(&fact.name)).collect();
    kinds.sort_by_key(|kind| kind.height);
    if !kinds.is_empty() {
        tile.marks.retain(|mark| mark.content != map::BARE);
    }
    let mut floor = None;
    for kind in kinds {
        // A lasting floor, such as fuel, must not hide that a cell is deadly or charges.
        let is_covered = terrain != GridKind::Normal && kind.shown == Shown::Fixed && !kind.blocks;
        match ground(kind) {
            Some(_) if is_covered => {}
            Some(ground) => (tile.ground, floor) = (ground, Some(kind)),
            None => tile.marks.insert(0, mark(kind)),
        }
    }
    match floor {
        Some(kind) if kind.is_solid() => {
            tile.is_solid = true;
            tile.marks.retain(|mark| mark.content != map::HEAP);
        }
        Some(kind) if kind.blocks => tile.marks.insert(0, mark(kind)),
        Some(kind) if kind.glyph == ' ' || terrain.is_deadly() => {
            tile.watermark = Some(glyph(kind))
        }
        Some(kind) => tile.marks.push(mark(kind)),
        None => {}
    }
}
