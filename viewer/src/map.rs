//! Draws a map of tiles at any zoom, with rulers and the cursor.

use ares_protocol::Location;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

use crate::camera::Camera;
use crate::theme;

/// The mark of a grid with nothing on it.
pub const BARE: &str = "·";
pub const HEAP: &str = "#";
pub const SOLID: &str = "█";

/// One grid's looks. Its marks say everything without colour too.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub ground: Color,
    /// Who stands or starts here. Where there is room for only one mark, this is shown.
    pub occupant: Option<Span<'static>>,
    /// What lies here, most telling first.
    pub marks: Vec<Span<'static>>,
    /// Filled in, as a wall is.
    pub is_solid: bool,
    /// Says what the ground's colour does. It has that colour, so it shows only where none can.
    pub watermark: Option<char>,
}

pub fn draw(
    buffer: &mut Buffer,
    space: Rect,
    camera: &mut Camera,
    (rows, cols): (i32, i32),
    tile: impl Fn(Location) -> Tile,
) {
    let gutter = (rows - 1).to_string().len() as u16 + 1;
    let inner = Rect {
        x: space.x + gutter,
        y: space.y + 1,
        width: space.width.saturating_sub(gutter),
        height: space.height.saturating_sub(1),
    };
    camera.aim(inner, rows, cols);
    let (area, (width, _)) = (camera.area(), camera.grid_size());
    let label_every = ((cols - 1).to_string().len() as u16 + 1).div_ceil(width);
    let label_every = if label_every > 2 { 5 } else { i32::from(label_every) };
    for (at, place) in camera.grids() {
        let mut tile = tile(at);
        if width > 2 && !tile.is_solid && (at.row + at.col) % 2 == 1 {
            tile.ground = theme::blend(tile.ground, Color::Rgb(255, 255, 255), 0.04);
        }
        // Cut at the edge of a small tile, a longer id would read as another.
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
            let label = format!("{:>1$}", at.row, usize::from(gutter) - 1);
            buffer.set_string(
                area.x - gutter,
                place.y + (place.height - 1) / 2,
                label,
                ruler(at.row == camera.cursor.row),
            );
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
        for cell in place.positions() {
            buffer[cell].set_symbol(SOLID).set_fg(tile.ground);
        }
    }
    if place.height == 1 {
        draw_marks(
            buffer,
            place,
            tile.occupant.as_ref().map_or(tile.marks.as_slice(), std::slice::from_ref).iter(),
        );
        if is_cursor {
            buffer.set_style(
                place,
                Style::new().add_modifier(Modifier::UNDERLINED | Modifier::REVERSED),
            );
        }
        return;
    }
    let line = |offset| Rect {
        y: place.y + offset,
        height: 1,
        ..place.inner(Margin::new(u16::from(place.width > 4), 0))
    };
    draw_marks(buffer, line(place.height / 2 - 1), tile.occupant.iter());
    draw_marks(buffer, line(place.height / 2), tile.marks.iter());
    let (left, right, top, bottom) =
        (place.left(), place.right() - 1, place.top(), place.bottom() - 1);
    for (x, y, corner) in
        [(left, top, "┌"), (right, top, "┐"), (left, bottom, "└"), (right, bottom, "┘")]
    {
        if is_cursor && buffer[(x, y)].symbol() == " " {
            buffer.set_string(x, y, corner, Style::new().fg(theme::ACCENT).bold());
        }
    }
}

/// As many whole marks as fit, centred. A first mark that does not fit is cut.
fn draw_marks<'a>(buffer: &mut Buffer, line: Rect, marks: impl Iterator<Item = &'a Span<'static>>) {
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
        // A cut number would be another number.
        let is_number = mark.content.bytes().all(|byte| byte.is_ascii_digit());
        let text = if is_number && mark.width() > line.width.into() { "+" } else { &mark.content };
        x = buffer.set_stringn(x, line.y, text, (line.right() - x).into(), mark.style).0;
    }
}
