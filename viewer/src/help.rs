//! The keys, shown over a screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::text::{Line, Text};

use crate::theme;

/// In two columns, so that forty keys fit 80 x 24 if each explanation has about 25 characters.
pub fn draw(frame: &mut Frame<'_>, keys: &[(&str, &str)]) {
    let rows = keys.len().div_ceil(2).max(1);
    let panel = theme::panel("Keys", true).title_bottom(" any key closes this ");
    let area = theme::popup(frame, panel, 100, rows as u16 + 2);
    let columns = Layout::horizontal([Constraint::Fill(1); 2]).spacing(1).split(area);
    for (keys, &column) in keys.chunks(rows).zip(columns.iter()) {
        let width = keys.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        let lines = keys.iter().map(|&(key, what)| {
            Line::from(vec![theme::accented(format!("{key:>width$} ")), what.into()])
        });
        frame.render_widget(Text::from_iter(lines), column);
    }
}
