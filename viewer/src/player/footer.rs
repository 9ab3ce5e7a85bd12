//! The last line of the screen: a question, else how the last key went, else hints.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::prompt::Prompt;
use crate::theme;

#[derive(Clone, Copy)]
pub enum Question {
    Round,
    Cell,
    Agent,
    Filter,
    WorldFile,
    Drop,
    Message,
    Figures,
}

#[derive(Default)]
pub struct Footer {
    pub prompt: Option<Prompt<Question>>,
    pub notice: Option<Result<String, String>>,
    pub shows_help: bool,
}

impl Footer {
    pub fn ask(&mut self, question: Question, text: &str, suggestion: &str) {
        self.prompt = Some(Prompt::new(question, text, suggestion));
    }

    pub fn report(&mut self, notice: Result<String, String>) {
        self.notice = Some(notice);
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect, hints: Line<'_>) {
        let line = match (&self.prompt, &self.notice) {
            (Some(prompt), _) => return prompt.draw(frame, area),
            (None, Some(Ok(text))) => Line::from(theme::inline(text)).fg(theme::GOOD),
            (None, Some(Err(text))) => Line::from(theme::inline(text)).fg(theme::BAD).bold(),
            (None, None) => hints,
        };
        frame.render_widget(line, area);
    }
}
