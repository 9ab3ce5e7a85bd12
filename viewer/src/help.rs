//! The keys, shown over a screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};

use crate::theme;

/// In two columns, so that forty keys fit 80 x 24 if each explanation has about 25 characters.
pub fn draw(frame: &mut Frame<'_>, keys: &[(&str, &str)]) {
    let rows = keys.len().div_ceil(2).max(1);
    let area = frame.area().centered(Constraint::Max(100), Constraint::Max(rows as u16 + 2));
    frame.render_widget(Clear, area);
    frame.render_widget(
        theme::panel("Keys", true).title_bottom(" any key closes this ").style(theme::BASE),
        area,
    );
    let columns = Layout::horizontal([Constraint::Fill(1); 2])
        .spacing(1)
        .split(area.inner(Margin::new(1, 1)));
    for (keys, &column) in keys.chunks(rows).zip(columns.iter()) {
        let width = keys.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        let line = |&(key, what): &(&str, &str)| {
            Line::from(vec![
                format!("{key:>width$} ").fg(theme::ACCENT).bold(),
                what.to_owned().into(),
            ])
        };
        frame.render_widget(Paragraph::new(keys.iter().map(line).collect::<Vec<_>>()), column);
    }
}
