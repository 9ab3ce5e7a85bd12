//! The list from which a feature is chosen, in a box over the screen.

use ares_wid::families::Feature;
use ares_wid::rules::Rules;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Padding;

use crate::{features, theme};

const WIDTH: u16 = 50;
const ABOUT_ROWS: u16 = 2;

pub struct Picker {
    /// The features of the rules in force come first.
    kinds: Vec<&'static Feature>,
    in_force: usize,
    chosen: usize,
}

impl Picker {
    pub fn new(rules: &Rules) -> Self {
        let mut kinds: Vec<_> = rules.features().collect();
        let in_force = kinds.len();
        kinds.extend(Feature::all().filter(|kind| !rules.has_feature(kind.form.name)));
        Self { kinds, in_force, chosen: 0 }
    }

    /// Enter gives the chosen feature, and a feature's symbol gives that one.
    pub fn press(&mut self, key: KeyCode) -> Option<&'static Feature> {
        let count = self.kinds.len();
        match key {
            KeyCode::Down | KeyCode::Tab => self.chosen = (self.chosen + 1) % count,
            KeyCode::Up | KeyCode::BackTab => self.chosen = (self.chosen + count - 1) % count,
            KeyCode::Enter => return Some(self.kinds[self.chosen]),
            KeyCode::Char(key) => {
                return self.kinds.iter().copied().find(|it| it.symbol.eq_ignore_ascii_case(&key));
            }
            _ => {}
        }
        None
    }

    pub fn draw(&self, frame: &mut Frame<'_>) {
        let height = self.kinds.len() as u16 + ABOUT_ROWS + 3;
        let hints = theme::hints(&[(" ↑ ↓", "choose"), ("Enter", "take"), ("Esc", "cancel")]);
        let panel = theme::panel("Paint a feature", true).title_bottom(hints);
        let inner = theme::popup(frame, panel.padding(Padding::horizontal(1)), WIDTH, height);
        let parts = Layout::vertical([Constraint::Fill(1), Constraint::Length(ABOUT_ROWS)]);
        let [list, about] = parts.spacing(1).areas(inner);

        let line = |(index, kind): (usize, &&Feature)| {
            Line::from(vec![
                format!("{}  ", kind.symbol).fg(theme::ACCENT).bold(),
                features::sample(kind),
                format!(" {:12}", kind.form.name).into(),
                if index < self.in_force { "" } else { " not in these rules" }.fg(theme::FAINT),
            ])
        };
        theme::choices(frame, list, self.kinds.iter().enumerate().map(line), self.chosen);
        frame.render_widget(theme::wrapped(self.kinds[self.chosen].about.fg(theme::FAINT)), about);
    }
}
