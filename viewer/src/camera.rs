//! Which part of the map is shown, how large, and where the cursor is.

use ares_protocol::Location;
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers, MouseEventKind};
use ratatui::layout::{Position, Rect};

/// Columns and rows of the terminal for one cell.
const ZOOMS: [(u16, u16); 7] = [(1, 1), (2, 1), (3, 1), (4, 2), (6, 3), (8, 4), (10, 5)];

/// For a screen's help.
pub const KEYS: [(&str, &str); 4] = [
    ("arrows", "move the cursor"),
    ("Shift+arrows", "pan by half a screen"),
    ("+ - wheel", "zoom"),
    ("0", "fit the whole map"),
];

#[derive(Clone, Debug, Default)]
pub struct Camera {
    pub cursor: Location,
    /// A hidden cursor still steers the camera, and shows on the rulers.
    pub hides_cursor: bool,
    /// `None` for the largest that shows the whole map.
    chosen_zoom: Option<usize>,
    zoom: usize,
    /// The cell in the north-west corner, and how many are shown from there.
    origin: Location,
    shown: Location,
    size: Location,
    /// Where the cells were last drawn.
    area: Rect,
}

impl Camera {
    /// Sets up for drawing a map of this size in `space`, with the cursor in sight.
    pub fn aim(&mut self, space: Rect, rows: i32, cols: i32) {
        let fitting = |(width, height): (u16, u16)| {
            Location::new((space.height / height).into(), (space.width / width).into())
        };
        let fits = |&zoom: &(u16, u16)| fitting(zoom).row >= rows && fitting(zoom).col >= cols;
        self.zoom = self.chosen_zoom.unwrap_or_else(|| ZOOMS.iter().rposition(fits).unwrap_or(1));
        let (width, height) = self.cell_size();
        let room = fitting((width, height));
        self.size = Location::new(rows, cols);
        self.shown = Location::new(room.row.min(rows), room.col.min(cols));
        self.move_to(self.cursor);
        let follow = |origin: i32, cursor: i32, shown: i32, size: i32| {
            let margin = (shown / 4).min(3);
            origin.max(cursor + margin + 1 - shown).min(cursor - margin).min(size - shown).max(0)
        };
        self.origin.row = follow(self.origin.row, self.cursor.row, self.shown.row, rows);
        self.origin.col = follow(self.origin.col, self.cursor.col, self.shown.col, cols);
        let (width, height) = (self.shown.col as u16 * width, self.shown.row as u16 * height);
        let (x, y) = (space.x + (space.width - width) / 2, space.y + (space.height - height) / 2);
        self.area = Rect::new(x, y, width, height);
    }

    fn move_to(&mut self, at: Location) {
        self.cursor.row = at.row.min(self.size.row - 1).max(0);
        self.cursor.col = at.col.min(self.size.col - 1).max(0);
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn origin(&self) -> Location {
        self.origin
    }

    pub fn cell_size(&self) -> (u16, u16) {
        ZOOMS[self.zoom]
    }

    /// Each cell in sight, with its place on the screen.
    pub fn cells(&self) -> impl Iterator<Item = (Location, Rect)> {
        let Self { origin, shown, .. } = *self;
        let across = move |row| (0..shown.col).map(move |col| Location::new(row, origin.col + col));
        let cells = (origin.row..origin.row + shown.row).flat_map(across);
        cells.filter_map(|at| Some((at, self.place_of(at)?)))
    }

    pub fn place_of(&self, at: Location) -> Option<Rect> {
        let (width, height) = self.cell_size();
        let (row, col) = (at.row - self.origin.row, at.col - self.origin.col);
        ((0..self.shown.row).contains(&row) && (0..self.shown.col).contains(&col)).then(|| {
            let (x, y) = (self.area.x + col as u16 * width, self.area.y + row as u16 * height);
            Rect::new(x, y, width, height)
        })
    }

    pub fn cell_at(&self, column: u16, row: u16) -> Option<Location> {
        let (width, height) = self.cell_size();
        self.area.contains(Position::new(column, row)).then(|| {
            let (down, right) = ((row - self.area.y) / height, (column - self.area.x) / width);
            Location::new(self.origin.row + i32::from(down), self.origin.col + i32::from(right))
        })
    }

    /// Takes the event if it is one of [`KEYS`].
    pub fn handle(&mut self, event: &Event) -> bool {
        match event {
            Event::Key(key) => {
                let far = key.modifiers.contains(KeyModifiers::SHIFT);
                match key.code {
                    KeyCode::Up => self.step(-1, 0, far),
                    KeyCode::Down => self.step(1, 0, far),
                    KeyCode::Left => self.step(0, -1, far),
                    KeyCode::Right => self.step(0, 1, far),
                    KeyCode::Char('+' | '=') => self.zoom_by(1),
                    KeyCode::Char('-') => self.zoom_by(-1),
                    KeyCode::Char('0') => self.chosen_zoom = None,
                    _ => return false,
                }
            }
            Event::Mouse(mouse) => match (mouse.kind, self.cell_at(mouse.column, mouse.row)) {
                (MouseEventKind::ScrollUp, Some(_)) => self.zoom_by(1),
                (MouseEventKind::ScrollDown, Some(_)) => self.zoom_by(-1),
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    fn step(&mut self, mut down: i32, mut right: i32, far: bool) {
        if far {
            down *= (self.shown.row / 2).max(1);
            right *= (self.shown.col / 2).max(1);
            self.origin = Location::new(self.origin.row + down, self.origin.col + right);
        }
        self.move_to(Location::new(self.cursor.row + down, self.cursor.col + right));
    }

    fn zoom_by(&mut self, steps: isize) {
        self.zoom = self.zoom.saturating_add_signed(steps).min(ZOOMS.len() - 1);
        self.chosen_zoom = Some(self.zoom);
    }
}
