//! Agents' drawings over the map. They fill only blank characters, so they hide nothing.

use ares_protocol::{Location, Point, Shape};
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use ratatui::text::Span;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Circle, Context, Line};

use crate::camera::Camera;
use crate::theme;

fn tint(color: &ares_protocol::Color) -> Color {
    color.0.into()
}

/// On the canvas, y points up.
fn on_canvas(Point(row, col): &Point) -> (f64, f64) {
    (col.grids(), -row.grids())
}

pub fn draw(buffer: &mut Buffer, camera: &Camera, shapes: &[&Shape]) {
    let (area, origin, (width, height)) = (camera.area(), camera.origin(), camera.cell_size());
    if shapes.is_empty() || area.is_empty() {
        return;
    }
    let (west, north) = (f64::from(origin.col) - 0.5, f64::from(origin.row) - 0.5);
    let mut strokes = Buffer::empty(area);
    Canvas::default()
        .x_bounds([west, west + f64::from(area.width / width)])
        .y_bounds([-north - f64::from(area.height / height), -north])
        .paint(|canvas| shapes.iter().for_each(|shape| stroke(canvas, shape)))
        .render(area, &mut strokes);

    let position_of = |Point(row, col): &Point| {
        let x = (col.grids() - west) * f64::from(width);
        let y = (row.grids() - north) * f64::from(height) - 0.01;
        let inside =
            (0.0..f64::from(area.width)).contains(&x) && (0.0..f64::from(area.height)).contains(&y);
        inside.then(|| (area.x + x as u16, area.y + y as u16))
    };
    for shape in shapes {
        let (color, at, text) = match shape {
            Shape::Point { color, at } => (color, at, "●".to_owned()),
            Shape::Text { color, at, text } => (color, at, theme::inline(text)),
            Shape::Fill { color, at } => {
                fill(buffer, camera, at, tint(color));
                continue;
            }
            _ => continue,
        };
        // A wide character would spill onto its neighbour, which may not be blank.
        let text = text.replace(|c: char| Span::from(c.to_string()).width() > 1, "?");
        if let Some((x, y)) = position_of(at) {
            strokes.set_string(x, y, text, tint(color));
        }
    }
    for position in area.positions() {
        let (stroke, shown) = (&strokes[position], &mut buffer[position]);
        if matches!(shown.symbol(), " " | "·") && !matches!(stroke.symbol(), " " | "\u{2800}") {
            shown.set_symbol(stroke.symbol()).set_fg(stroke.fg);
        }
    }
}

fn fill(buffer: &mut Buffer, camera: &Camera, Point(row, col): &Point, colour: Color) {
    let at = Location::new(row.grids().round() as i32, col.grids().round() as i32);
    for position in camera.place_of(at).unwrap_or_default().positions() {
        if buffer[position].fg != theme::BACKGROUND {
            buffer[position].bg = theme::blend(buffer[position].bg, colour, 0.35);
        }
    }
}

fn stroke(canvas: &mut Context<'_>, shape: &Shape) {
    match shape {
        Shape::Line { color, points } | Shape::Polygon { color, points } => {
            let closing = points.first().filter(|_| matches!(shape, Shape::Polygon { .. }));
            for (from, to) in points.iter().zip(points.iter().skip(1).chain(closing)) {
                let ((x1, y1), (x2, y2)) = (on_canvas(from), on_canvas(to));
                canvas.draw(&Line { x1, y1, x2, y2, color: tint(color) });
            }
        }
        Shape::Circle { color, at, radius } => {
            let (x, y) = on_canvas(at);
            canvas.draw(&Circle { x, y, radius: radius.grids(), color: tint(color) });
        }
        Shape::Point { .. } | Shape::Fill { .. } | Shape::Text { .. } => {}
    }
}
