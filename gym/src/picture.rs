//! Draws the world as pixels, in the colours of the replay page.

use ares_protocol::{GridKind, Layer, Location};
use ares_wid::families::Paint;
use ares_wid::game::Game;
use numpy::ndarray::{Array3, ArrayViewMut3, aview1, s};

type Colour = [u8; 3];

const LINE: Colour = [13, 17, 23];
const OUTLINE: Colour = [233, 238, 245];
const CHARGING: Colour = [20, 86, 107];
const FIRE: Colour = [125, 42, 23];
const KILLER: Colour = [37, 26, 56];
const RUBBLE: Colour = [200, 170, 120];
const ALIVE: Colour = [95, 227, 154];
const DEAD: Colour = [152, 162, 176];
const TEAMS: [Colour; 4] = [[92, 176, 255], [255, 128, 200], [255, 180, 84], [185, 155, 255]];

/// A cell is drawn on a square of this many units a side.
const UNITS: usize = 16;

pub fn draw(game: &Game) -> Array3<u8> {
    let (rows, cols) = (game.world().rows() as usize, game.world().cols() as usize);
    let side = (2048 / rows.max(cols)).min(2 * UNITS);
    let mut picture = Array3::zeros((rows * side, cols * side, 3));
    for (at, _) in game.world().grids() {
        let (top, left) = (at.row as usize * side, at.col as usize * side);
        Tile(picture.slice_mut(s![top..top + side, left..left + side, ..])).draw(game, at);
    }
    picture
}

struct Tile<'a>(ArrayViewMut3<'a, u8>);

impl Tile<'_> {
    fn draw(&mut self, game: &Game, at: Location) {
        let grid = &game.world()[at];
        let shade = 5 * grid.move_cost.0.min(8) as u8;
        let paint = game.world().features.uppermost(at).map(|(kind, _)| kind.paint);
        let ground = match (paint, grid.kind) {
            (Some(Paint::Ground(colour)), _) => colour,
            (_, GridKind::Normal) => [37 + shade, 48 + shade, 62 + shade / 2],
            (_, GridKind::Charging) => CHARGING,
            (_, GridKind::Fire) => FIRE,
            (_, GridKind::Killer) => KILLER,
        };
        self.fill((0, 0), (UNITS, UNITS), LINE);
        self.fill((0, 0), (UNITS - 1, UNITS - 1), ground);
        if let Some(Paint::Ink(colour)) = paint {
            self.fill((3, 6), (9, 3), colour);
            self.fill((6, 3), (3, 9), colour);
        }
        if grid.people() > 0 {
            self.fill(
                (1, 1),
                (3, 3),
                if grid.layers().any(Layer::is_alive) { ALIVE } else { DEAD },
            );
        }
        // One mark for each agent that the rubble on top needs.
        for mark in 0..grid.top().map_or(0, Layer::lift).min(5) as usize {
            self.fill((12, 1 + 3 * mark), (2, 2), RUBBLE);
        }
        for (index, &id) in game.agents_at(at).iter().take(6).enumerate() {
            let colour = TEAMS[game.agent(id).member.team.index() % TEAMS.len()];
            let (top, left, size) = match game.agents_at(at).len() {
                1 => (4, 4, 7),
                _ => (4 + 4 * (index / 3), 1 + 4 * (index % 3), 5),
            };
            self.fill((top, left), (size, size), OUTLINE);
            self.fill((top + 1, left + 1), (size - 2, size - 2), colour);
        }
    }

    /// The corner and the size are in units.
    fn fill(&mut self, (top, left): (usize, usize), (down, across): (usize, usize), with: Colour) {
        let side = self.0.dim().0;
        let span = |from: usize, units: usize| {
            from * side / UNITS..((from + units) * side).div_ceil(UNITS)
        };
        self.0.slice_mut(s![span(top, down), span(left, across), ..]).assign(&aview1(&with));
    }
}
