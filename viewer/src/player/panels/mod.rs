//! The panels beside the map: which are shown, which has the keys, and how far it is scrolled.

pub mod cell;
mod drawings;
pub mod messages;
pub mod monitor;
pub mod plot;
pub mod statistics;

use ares_wid::film::Film;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

pub use drawings::Drawings;

use crate::theme;

/// A further panel is shown for each this many rows.
pub const PANEL_ROWS: u16 = 10;
const ALL: [Panel; 5] =
    [Panel::Agent, Panel::Cell, Panel::Points, Panel::Messages, Panel::Drawings];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    #[default]
    Agent,
    Cell,
    Points,
    Messages,
    Drawings,
}

#[derive(Default)]
pub struct Panels {
    chosen: Panel,
    scroll: u16,
    pub drawings: Drawings,
}

impl Panels {
    pub fn chosen(&self) -> Panel {
        self.chosen
    }

    pub fn open(&mut self, panel: Panel) {
        self.chosen = panel;
        self.scroll = 0;
    }

    pub fn scroll_by(&mut self, lines: i16) {
        self.scroll = self.scroll.saturating_add_signed(lines);
    }

    /// Takes the key if it is one of the panels'.
    pub fn press(&mut self, key: KeyCode, film: &Film) -> bool {
        match key {
            KeyCode::Tab => self.open(ALL[(self.chosen as usize + 1) % ALL.len()]),
            KeyCode::BackTab => self.open(ALL[(self.chosen as usize + ALL.len() - 1) % ALL.len()]),
            KeyCode::PageDown => self.scroll_by(5),
            KeyCode::PageUp => self.scroll_by(-5),
            _ => return self.chosen == Panel::Drawings && self.drawings.press(key, film),
        }
        true
    }

    /// Row 0 is the panel's border.
    pub fn click(&mut self, panel: Panel, row: u16, film: &Film) {
        if panel == Panel::Drawings && self.chosen == panel && row > 0 {
            self.drawings.click(row - 1, film);
        }
        self.open(panel);
    }

    /// The first few panels are always there. A chosen one further down takes the last place.
    pub fn places(&self, area: Rect) -> Vec<(Panel, Rect)> {
        let mut shown = ALL[..usize::from(area.height / PANEL_ROWS).clamp(1, 4)].to_vec();
        if !shown.contains(&self.chosen) {
            shown.pop();
            shown.push(self.chosen);
        }
        let share = |&panel| Constraint::Fill(if panel == Panel::Agent { 4 } else { 3 });
        let areas = Layout::vertical(shown.iter().map(share)).split(area);
        shown.into_iter().zip(areas.iter().copied()).collect()
    }

    /// Draws one panel with its text, and returns the space inside its border.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        panel: Panel,
        area: Rect,
        title: String,
        lines: Vec<Line<'_>>,
    ) -> Rect {
        let is_chosen = panel == self.chosen;
        let mut block = theme::panel(title, is_chosen);
        let inner = block.inner(area);
        let text = Paragraph::new(lines).wrap(Wrap { trim: false });
        let height = u16::try_from(text.line_count(inner.width)).unwrap_or(u16::MAX);
        let overflow = height.saturating_sub(inner.height);
        if is_chosen {
            self.scroll = self.scroll.min(overflow);
        }
        let (scroll, more) = if is_chosen { (self.scroll, " more: PgDn ") } else { (0, " more ") };
        if scroll < overflow {
            block = block.title_bottom(Line::from(more).right_aligned());
        }
        frame.render_widget(text.scroll((scroll, 0)).block(block), area);
        inner
    }
}
