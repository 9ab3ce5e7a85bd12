//! A few figures to fill in, in a box over the screen.

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::widgets::Padding;

use crate::prompt::{Answer, Prompt};
use crate::theme;

const WIDTH: u16 = 50;
const WIDE: u16 = 100;
const ERROR_ROWS: u16 = 2;

/// `P` says what the figures are for.
pub struct Form<P> {
    pub purpose: P,
    title: String,
    /// Each is a prompt whose purpose is its label.
    fields: Vec<Prompt<&'static str>>,
    focus: usize,
    width: u16,
    pub error: String,
}

impl<P> Form<P> {
    pub fn new(purpose: P, title: impl Into<String>, fields: &[(&'static str, String)]) -> Self {
        let field = |(label, text): &(&'static str, String)| Prompt::new(*label, "", text);
        let fields = fields.iter().map(field).collect();
        Self { purpose, title: title.into(), fields, focus: 0, width: WIDTH, error: String::new() }
    }

    /// Makes room for a sentence.
    pub fn widened(self) -> Self {
        Self { width: WIDE, ..self }
    }

    /// Enter in any field answers the whole form.
    pub fn press(&mut self, key: &KeyEvent) -> Answer {
        let count = self.fields.len();
        match key.code {
            KeyCode::Tab | KeyCode::Down => self.focus = (self.focus + 1) % count,
            KeyCode::BackTab | KeyCode::Up => self.focus = (self.focus + count - 1) % count,
            _ => return self.fields[self.focus].press(key),
        }
        Answer::Pending
    }

    /// A field that cannot be read gets the focus.
    pub fn read<T, E: std::fmt::Display>(
        &mut self,
        index: usize,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> Result<T, String> {
        let field = &self.fields[index];
        read(field.text()).map_err(|cause| {
            self.focus = index;
            format!("{}: {cause}", field.purpose)
        })
    }

    pub fn draw(&self, frame: &mut Frame<'_>) {
        let rows = self.fields.len() as u16;
        let hints = theme::hints(&[(" Tab", "next"), ("Enter", "done"), ("Esc", "cancel")]);
        let panel =
            theme::panel(&self.title, true).title_bottom(hints).padding(Padding::new(1, 1, 1, 0));
        let inner = theme::popup(frame, panel, self.width, rows + ERROR_ROWS + 3);
        let [fields, error] = Layout::vertical([rows, ERROR_ROWS]).areas(inner);
        frame.render_widget(theme::wrapped(self.error.as_str().fg(theme::BAD)), error);

        let longest = self.fields.iter().map(|field| field.purpose.len() as u16).max().unwrap_or(0);
        // The field drawn last gets the terminal's cursor.
        let mut lines: Vec<_> = fields.rows().enumerate().collect();
        lines.sort_by_key(|&(index, _)| index == self.focus);
        for (index, line) in lines {
            let parts =
                [Constraint::Length(2), Constraint::Length(longest + 1), Constraint::Fill(1)];
            let [pointer, label, field] = Layout::horizontal(parts).areas(line);
            frame.render_widget(self.fields[index].purpose.fg(theme::ACCENT).bold(), label);
            frame.render_widget(if index == self.focus { ">" } else { "" }.bold(), pointer);
            self.fields[index].draw(frame, field);
        }
    }
}
