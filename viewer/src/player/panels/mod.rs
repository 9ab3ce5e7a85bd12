//! What stands beside the map.

mod grid;
mod messages;
mod monitor;
mod plot;
mod statistics;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::Player;
use crate::theme::{self, inline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Agent,
    Grid,
    Rescues,
    Messages,
    Drawings,
}

impl Panel {
    pub const ALL: [Self; 5] =
        [Self::Agent, Self::Grid, Self::Rescues, Self::Messages, Self::Drawings];

    pub fn after(self, steps: usize) -> Self {
        Self::ALL[(self as usize + steps) % Self::ALL.len()]
    }
}

fn labelled<'a>(label: &str, value: impl Into<Span<'a>>) -> Line<'a> {
    Line::from(vec![format!("{label:<7} ").fg(theme::FAINT), value.into()])
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Player {
    pub(super) fn draw_panel(&mut self, frame: &mut Frame<'_>, panel: Panel, area: Rect) {
        let agent = &self.frame.agents[self.agent.index()];
        let (title, lines) = match panel {
            Panel::Agent => (
                format!(
                    "Agent {} of {:.14}",
                    agent.id,
                    inline(&self.frame.teams[agent.team.index()].name)
                ),
                self.monitor_lines(agent),
            ),
            Panel::Grid => (format!("Grid {}", self.camera.cursor), self.grid_lines()),
            Panel::Messages => ("Messages".to_owned(), self.message_lines()),
            Panel::Rescues if self.film.bonus() > 0 => ("Points".to_owned(), Vec::new()),
            Panel::Rescues => ("Rescues".to_owned(), Vec::new()),
            Panel::Drawings => (self.sets.title(), Vec::new()),
        };
        let mut block = theme::panel(title, panel == self.panel);
        let inner = block.inner(area);
        let text = Paragraph::new(lines).wrap(Wrap { trim: false });
        let overflow = u16::try_from(text.line_count(inner.width))
            .unwrap_or(u16::MAX)
            .saturating_sub(inner.height);
        let mut scroll = 0;
        if panel == self.panel {
            self.scroll = self.scroll.min(overflow);
            scroll = self.scroll;
        }
        if scroll < overflow {
            block = block.title_bottom(
                Line::from(if panel == self.panel { " more: PgDn " } else { " more " })
                    .right_aligned(),
            );
        }
        frame.render_widget(block, area);
        match panel {
            Panel::Rescues => self.draw_plot(frame, inner),
            Panel::Drawings => self.sets.draw(frame, inner, &self.film),
            _ => frame.render_widget(text.scroll((scroll, 0)), inner),
        }
    }
}
