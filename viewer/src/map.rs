//! Draws a map of tiles at any zoom, with rulers and the cursor.

use ares_protocol::Location;
use ares_wid::Places;
use ares_wid::world::World;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::camera::Camera;
use crate::theme;

/// The mark of a cell with nothing on it.
pub const BARE: &str = "·";
pub const HEAP: &str = "#";
pub const SOLID: &str = "█";

/// How one cell looks. Its marks can be read without colour.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub ground: Color,
    /// Who stands or starts here. Where there is room for only one mark, this is shown.
    pub occupant: Option<Span<'static>>,
    /// What lies here, most important first.
    pub marks: Vec<Span<'static>>,
    /// Filled in, as a wall is.
    pub is_solid: bool,
    /// A character in the ground's own colour, so it shows only in a terminal without colour.
    pub watermark: Option<char>,
}

pub fn draw(
    buffer: &mut Buffer,
    space: Rect,
    camera: &mut Camera,
    world: &World,
    places: Places,
    tile: impl Fn(Location) -> Tile,
) {
    let (rows, cols) = (world.rows(), world.cols());
    let gutter = (rows - 1).to_string().len() as u16 + 1;
    let (width, height) = (space.width.saturating_sub(gutter), space.height.saturating_sub(1));
    let inner = Rect { x: space.x + gutter, y: space.y + 1, width, height };
    camera.aim(inner, rows, cols);
    let (area, (width, _)) = (camera.area(), camera.cell_size());
    let label_every = ((cols - 1).to_string().len() as u16 + 1).div_ceil(width);
    let label_every = if label_every > 2 { 5 } else { i32::from(label_every) };
    for (at, place) in camera.cells() {
        let mut tile = tile(at);
        if width > 2 && !tile.is_solid && (at.row + at.col) % 2 == 1 {
            tile.ground = theme::blend(tile.ground, Color::Rgb(255, 255, 255), 0.04);
        }
        // An id that does not fit is left out, since a part of it would read as another id.
        if let Some(occupant) = tile.occupant.as_mut().filter(|it| it.width() > width.into()) {
            occupant.content = occupant.content.chars().take(1).collect();
        }
        draw_tile(buffer, place, &tile, at == camera.cursor && !camera.hides_cursor);
        if let Some(watermark) = tile.watermark {
            let y = place.y + place.height / 2;
            let middle = place.x + (width - 1) / 2;
            if let Some(x) = (middle..place.right()).find(|&x| buffer[(x, y)].symbol() == " ") {
                buffer[(x, y)].set_char(watermark).set_fg(tile.ground);
            }
        }

        let ruler =
            |is_cursor| Style::new().fg(if is_cursor { theme::ACCENT } else { theme::FAINT });
        if place.x == area.x {
            let label = format!("{:>1$}", places.row_label(at.row), usize::from(gutter) - 1);
            let y = place.y + (place.height - 1) / 2;
            buffer.set_string(area.x - gutter, y, label, ruler(at.row == camera.cursor.row));
        }
        let (label, x) = (at.col.to_string(), place.x + (width - 1) / 2);
        if place.y == area.y && at.col % label_every == 0 && x + label.len() as u16 <= space.right()
        {
            buffer.set_string(x, area.y - 1, label, ruler(at.col == camera.cursor.col));
        }
    }
}

fn draw_tile(buffer: &mut Buffer, place: Rect, tile: &Tile, is_cursor: bool) {
    buffer.set_style(place, Style::new().bg(tile.ground));
    if tile.is_solid && !is_cursor {
        for position in place.positions() {
            buffer[position].set_symbol(SOLID).set_fg(tile.ground);
        }
    }
    if place.height == 1 {
        let marks = tile.occupant.as_ref().map_or(tile.marks.as_slice(), std::slice::from_ref);
        draw_marks(buffer, place, marks);
        if is_cursor {
            buffer.set_style(place, Style::new().underlined().reversed());
        }
        return;
    }
    let inner = place.inner(Margin::new(u16::from(place.width > 4), 0));
    let line = |offset| Rect { y: place.y + offset, height: 1, ..inner };
    draw_marks(buffer, line(place.height / 2 - 1), tile.occupant.as_slice());
    draw_marks(buffer, line(place.height / 2), &tile.marks);
    let (right, bottom) = (place.right() - 1, place.bottom() - 1);
    let corners = [(place.x, place.y), (right, place.y), (place.x, bottom), (right, bottom)];
    for ((x, y), corner) in corners.into_iter().zip(["┌", "┐", "└", "┘"]) {
        if is_cursor && buffer[(x, y)].symbol() == " " {
            buffer.set_string(x, y, corner, Style::new().fg(theme::ACCENT).bold());
        }
    }
}

/// As many whole marks as fit, centred. A first mark that does not fit is cut.
fn draw_marks(buffer: &mut Buffer, line: Rect, marks: &[Span<'_>]) {
    let (mut kept, mut used) = (Vec::new(), 0);
    for mark in marks {
        if !kept.is_empty() && used + mark.width() > line.width.into() {
            break;
        }
        used += mark.width();
        kept.push(mark);
    }
    let mut x = line.x + line.width.saturating_sub(used as u16) / 2;
    for mark in kept {
        // A part of a number would read as another number.
        let is_number = mark.content.bytes().all(|byte| byte.is_ascii_digit());
        let text = if is_number && mark.width() > line.width.into() { "+" } else { &mark.content };
        x = buffer.set_stringn(x, line.y, text, (line.right() - x).into(), mark.style).0;
    }
}
