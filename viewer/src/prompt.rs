//! A question at the foot of the screen, answered in one line.

use ares_protocol::Location;
use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::theme;

/// `P` says what the answer is for.
pub struct Prompt<P> {
    pub purpose: P,
    question: String,
    text: String,
    /// A suggestion is replaced by the first thing typed.
    is_suggestion: bool,
}

pub enum Answer {
    Pending,
    Cancelled,
    Given(String),
}

impl<P> Prompt<P> {
    pub fn new(purpose: P, question: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self { purpose, question: question.into(), text: suggestion.into(), is_suggestion: true }
    }

    pub fn press(&mut self, key: &KeyEvent) -> Answer {
        let with_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Enter => return Answer::Given(self.text.trim().to_owned()),
            KeyCode::Esc => return Answer::Cancelled,
            KeyCode::Char('c') if with_control => return Answer::Cancelled,
            KeyCode::Char('u') if with_control => self.text.clear(),
            KeyCode::Backspace => drop(self.text.pop()),
            KeyCode::Char(typed) if self.is_suggestion && !with_control => self.text = typed.into(),
            KeyCode::Char(typed) if !with_control => self.text.push(typed),
            _ => {}
        }
        self.is_suggestion = false;
        Answer::Pending
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect) {
        let text = theme::inline(&self.text);
        let text = if self.is_suggestion { text.underlined() } else { text.into() };
        let line = Line::from(vec![format!("{} ", self.question).fg(theme::ACCENT).bold(), text]);
        let end = u16::try_from(line.width()).unwrap_or(u16::MAX);
        let hidden = end.saturating_sub(area.width.saturating_sub(1));
        frame.render_widget(Paragraph::new(line).scroll((0, hidden)), area);
        frame.set_cursor_position((area.x + end - hidden, area.y));
    }
}

/// Two numbers, with anything between and around them: `3 4`, `3,4`, `(3, 4)`.
pub fn read_location(text: &str) -> Option<Location> {
    let mut numbers = text
        .split(|c: char| !c.is_ascii_digit() && c != '-')
        .filter(|part| !part.is_empty())
        .map(str::parse);
    let at = Location::new(numbers.next()?.ok()?, numbers.next()?.ok()?);
    numbers.next().is_none().then_some(at)
}
