//! What a cell looks like in each view of the map.

use ares_protocol::{Fact, GridKind, Layer, Location};
use ares_wid::families::Feature;
use ares_wid::film::words;
use ares_wid::world::{Grid, World, symbol};
use ratatui::crossterm::event::KeyCode;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use crate::features;
use crate::map::{self, Tile};
use crate::theme::{self, blend};

const PLAIN: Color = Color::from_u32(0x232a30);
const ROUGH: Color = Color::from_u32(0x48503a);
const HEAP: Color = Color::from_u32(0x5e4630);

/// For a screen's help.
pub const KEY: (&str, &str) = ("1 2 3 4", "terrain/cost/depth/life");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Terrain,
    Cost,
    Depth,
    Life,
}

/// The largest figure in each view, which gets its strongest colour.
#[derive(Clone, Copy, Debug)]
pub struct Scale([u32; 4]);

impl Scale {
    pub fn of(world: &World) -> Self {
        let largest = |view: View| world.grids().map(|(_, cell)| view.figure(cell)).max();
        Self(View::ALL.map(|view| largest(view).unwrap_or(0)))
    }
}

fn kind_looks(kind: GridKind) -> Option<(Color, Color)> {
    let (ground, mark) = match kind {
        GridKind::Normal => return None,
        GridKind::Charging => (0x14606b, 0x9ff6ff),
        GridKind::Fire => (0xa3301a, 0xffd7a0),
        GridKind::Killer => (0x3d1257, 0xe2a8ff),
    };
    Some((Color::from_u32(ground), Color::from_u32(mark)))
}

/// A figure in at most three characters.
pub fn brief(figure: u32) -> String {
    match figure {
        0..1_000 => figure.to_string(),
        1_000..100_000 => format!("{}k", figure / 1000),
        _ => "+++".to_owned(),
    }
}

impl View {
    const ALL: [Self; 4] = [Self::Terrain, Self::Cost, Self::Depth, Self::Life];

    pub fn for_key(key: KeyCode) -> Option<Self> {
        Self::ALL.get(key.as_char()?.to_digit(10)?.checked_sub(1)? as usize).copied()
    }

    pub fn name(self) -> &'static str {
        words::VIEWS[self as usize].name
    }

    fn figure(self, cell: &Grid) -> u32 {
        match self {
            Self::Terrain | Self::Cost => cell.move_cost.0,
            Self::Depth => cell.stack.len() as u32,
            Self::Life => cell.life().0,
        }
    }

    /// The scale is logarithmic, since one wall that costs 500 must not flatten the rest.
    fn shade(self, figure: u32, scale: Scale) -> Color {
        let (least, strongest) = match self {
            Self::Terrain => (1, ROUGH),
            Self::Cost => (1, Color::from_u32(0x9a6a12)),
            Self::Depth => (0, Color::from_u32(0x3f5fb0)),
            Self::Life => (0, Color::from_u32(0x1d7f45)),
        };
        let level = |figure: u32| f64::from(figure.saturating_sub(least)).ln_1p();
        blend(PLAIN, strongest, level(figure) / level(scale.0[self as usize]).max(1.0))
    }

    /// A cell of which only the kind, and this view's figure, are known.
    pub fn bare_tile(self, kind: GridKind, figure: Option<u32>, scale: Scale) -> Tile {
        let mut tile = Tile { ground: self.shade(figure.unwrap_or(0), scale), ..Tile::default() };
        if self != Self::Terrain && !kind.is_deadly() {
            let shown = figure.map_or(Some("?".to_owned()), |figure| {
                (figure > 0 || self == Self::Cost).then(|| brief(figure))
            });
            tile.marks.extend(shown.map(Span::from));
        }
        if let Some((ground, mark)) = kind_looks(kind) {
            tile.ground = ground;
            tile.marks.push(symbol(kind).to_string().fg(mark).bold());
        }
        tile
    }

    /// A cell with its features.
    pub fn tile_at(self, world: &World, at: Location, scale: Scale) -> Tile {
        let mut tile = self.tile(&world[at], scale);
        self.add_features(&mut tile, world[at].kind, world.features.at(at));
        tile
    }

    /// Adds features to a tile. A view of figures shows only obstacles.
    pub fn add_features(self, tile: &mut Tile, kind: GridKind, facts: &[Fact]) {
        let blocks = |fact: &&Fact| Feature::named(&fact.name).is_some_and(|kind| kind.blocks);
        if self == Self::Terrain {
            features::add(tile, kind, facts);
        } else if let Some(obstacle) = facts.iter().find(blocks) {
            tile.marks.retain(|_| self != Self::Cost);
            features::add(tile, kind, [obstacle]);
        }
    }

    fn tile(self, cell: &Grid, scale: Scale) -> Tile {
        let mut tile = self.bare_tile(cell.kind, Some(self.figure(cell)), scale);
        if self == Self::Terrain {
            let living = cell.layers().filter(|layer| layer.is_alive()).map(Layer::people);
            let living = living.fold(0, u32::saturating_add);
            let people = match (living, cell.people()) {
                (0, 0) => None,
                (0, _) => Some("†".fg(theme::FAINT)),
                _ => Some(brief(living).fg(theme::GOOD).bold()),
            };
            add_content(&mut tile, cell.kind, people, cell.top());
        }
        tile
    }
}

/// Completes a terrain tile with its mark for people, and its top layer.
pub fn add_content(
    tile: &mut Tile,
    kind: GridKind,
    people: Option<Span<'static>>,
    top: Option<Layer>,
) {
    let is_heap = matches!(top, Some(Layer::Rubble { .. }));
    if is_heap && kind == GridKind::Normal {
        tile.ground = HEAP;
    }
    tile.marks.extend(people.into_iter().chain(is_heap.then(|| map::HEAP.fg(theme::RUBBLE))));
    if tile.marks.is_empty() {
        tile.marks.push(map::BARE.fg(theme::BORDER));
    }
}

pub fn legend(view: View, scale: Scale) -> Line<'static> {
    let mut line = Line::default();
    if view == View::Terrain {
        line.extend(theme::explained("1-9".fg(theme::GOOD).bold(), "people"));
        line.extend(theme::explained("†".fg(theme::FAINT), "dead"));
        line.extend(theme::explained(map::HEAP.fg(theme::RUBBLE).bg(HEAP), "rubble"));
    } else {
        let most = f64::from(scale.0[view as usize].max(1));
        let mut steps = [0.0, 0.25, 0.5, 0.75, 1.0].map(|it| most.powf(it).round() as u32).to_vec();
        steps.dedup();
        line.extend(steps.iter().map(|&it| format!(" {} ", brief(it)).bg(view.shade(it, scale))));
        line.extend(theme::explained("".into(), view.name()));
    }
    for kind in GridKind::ALL {
        if let Some((ground, mark)) = kind_looks(kind) {
            let sample = symbol(kind).to_string().fg(mark).bg(ground).bold();
            line.extend(theme::explained(sample, &kind.name()));
        }
    }
    line
}

/// One layer with all its figures.
pub fn layer_line(layer: Layer) -> Line<'static> {
    let [name, figures] = words::layer(layer);
    let name = match layer {
        Layer::Rubble { .. } => format!("{name}, ").fg(theme::RUBBLE),
        _ if layer.is_alive() => format!("{name}, ").fg(theme::GOOD),
        _ => format!("dead {name}, ").fg(theme::BAD),
    };
    // Most worlds leave these three at 0, and a panel is narrow.
    name + Span::from(figures.replace(", damage 0, mass 0, mental 0", ""))
}
