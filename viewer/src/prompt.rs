//! A question at the foot of the screen, answered in one line.

use ares_protocol::Location;
use ares_wid::Places;
use ares_wid::world::World;
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use crate::theme;

/// `P` says what the answer is for.
pub struct Prompt<P> {
    pub purpose: P,
    question: String,
    input: Input,
    /// A suggestion is replaced by the first thing typed.
    is_suggestion: bool,
}

pub enum Answer {
    Pending,
    Cancelled,
    Given(String),
}

impl<P> Prompt<P> {
    pub fn new(purpose: P, question: &str, suggestion: &str) -> Self {
        Self { purpose, question: question.into(), input: suggestion.into(), is_suggestion: true }
    }

    pub fn text(&self) -> &str {
        self.input.value().trim()
    }

    pub fn press(&mut self, key: &KeyEvent) -> Answer {
        if key.code == KeyCode::Enter {
            return Answer::Given(self.text().to_owned());
        }
        if key.code == KeyCode::Esc || is_ctrl_c(key) {
            return Answer::Cancelled;
        }
        if let Some(edit) = to_input_request(&Event::Key(*key)) {
            if self.is_suggestion && matches!(edit, InputRequest::InsertChar(_)) {
                self.input.reset();
            }
            self.input.handle(edit);
        }
        self.is_suggestion = false;
        Answer::Pending
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect) {
        let question = theme::accented(format!("{} ", self.question));
        let before: String = self.input.value().chars().take(self.input.cursor()).collect();
        let cursor = question.width() + Span::from(theme::inline(&before)).width();
        let cursor = u16::try_from(cursor).unwrap_or(u16::MAX);
        let hidden = cursor.saturating_sub(area.width.saturating_sub(1));
        let text = theme::inline(self.input.value());
        let text = if self.is_suggestion { text.underlined() } else { text.into() };
        frame.render_widget(Paragraph::new(question + text).scroll((0, hidden)), area);
        frame.set_cursor_position((area.x + cursor - hidden, area.y));
    }
}

pub fn is_ctrl_c(key: &KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
}

/// A cell of `world`, as two numbers, with anything between and around them: `3 4`, `3,4`, `(3, 4)`.
pub fn read_location(text: &str, world: &World, places: Places) -> Option<Location> {
    let parts = text.split(|c: char| !c.is_ascii_digit() && c != '-');
    let mut numbers = parts.filter(|part| !part.is_empty()).map(str::parse);
    let at = places.read(numbers.next()?.ok()?, numbers.next()?.ok()?);
    (numbers.next().is_none() && world.contains(at)).then_some(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_replaces_a_suggestion_unless_the_cursor_has_moved_in_it() {
        use KeyCode::{Backspace, Char, Home, Left};
        for (keys, text) in [
            (&[Char('x')][..], "x"),
            (&[Left, Char('x')], "aéxb"),
            (&[Left, Backspace, Home, Char('x')], "xab"),
        ] {
            let mut prompt = Prompt::new((), "Name:", "aéb");
            for &key in keys {
                prompt.press(&key.into());
            }
            assert_eq!(prompt.text(), text);
        }
    }
}
