//! Where everything goes on the screen, from 80 x 24 up.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{LineGauge, Paragraph, Wrap};

use super::panels::Panel;
use super::{Player, Target, controls};
use crate::{help, theme};

const SMALLEST: (u16, u16) = (50, 14);
/// A further panel is shown for each this many rows.
const PANEL_ROWS: u16 = 10;

impl Player {
    /// In a live game, the furthest that it could go.
    pub(super) fn last_round(&self) -> u32 {
        if self.playback.is_live {
            self.film.header().rules.game.rounds
        } else {
            self.film.rounds()
        }
    }

    pub(super) fn draw_screen(&mut self, frame: &mut Frame<'_>) {
        let area = frame.area();
        frame.buffer_mut().set_style(area, theme::BASE);
        self.targets.clear();
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let plea =
                format!("Make the window at least {} x {}, or press q.", SMALLEST.0, SMALLEST.1);
            return frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), area);
        }
        let key = self.legend(area.width);
        let rows = [Length(1), Fill(1), Length(key.len() as u16), Length(1)];
        let [head, body, legend, foot] = area.layout(&Layout::vertical(rows));
        let [map, side] =
            body.layout(&Layout::horizontal([Fill(1), Length((area.width / 3).clamp(32, 50))]));
        self.draw_head(frame, head);
        self.draw_maps(frame.buffer_mut(), map);
        self.draw_side(frame, side);
        frame.render_widget(Paragraph::new(key), legend);
        self.draw_foot(frame, foot);
        if self.shows_help {
            help::draw(frame, &controls::KEYS);
        }
    }

    fn draw_head(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let (round, last) = (self.frame.round, self.last_round());
        let state = match (self.playback.is_playing, self.film.outcome()) {
            _ if let Some(pilot) = &self.pilot => pilot.state().to_owned(),
            (true, _) => format!("▶ {}/s", self.playback.speed()),
            (false, Some(_)) if round == last => "■ the end".to_owned(),
            (false, None) if round == last && !self.playback.is_live => "■ cut short".to_owned(),
            (false, _) => format!("‖ {}/s", self.playback.speed()),
        };
        let title = Line::from(vec![
            " ARES ".fg(theme::BACKGROUND).bg(theme::ACCENT).bold(),
            format!(" {:.20} ", theme::inline(&self.film.header().world_name)).bold(),
            if self.playback.is_live { "live ".fg(theme::BAD).bold() } else { "".into() },
            format!("{state:<11} ").fg(theme::ACCENT),
            format!("round {round:>0$} of {last} ", last.to_string().len()).into(),
        ]);
        let [left, bar] = area.layout(&Layout::horizontal([Length(title.width() as u16), Fill(1)]));
        frame.render_widget(title, left);
        let gauge = LineGauge::default()
            .ratio((f64::from(round) / f64::from(last.max(1))).min(1.0))
            .label("")
            .filled_symbol("━");
        frame.render_widget(gauge.filled_style(theme::ACCENT).unfilled_style(theme::BORDER), bar);
        self.targets.push((bar, Target::Timeline));
    }

    fn draw_side(&mut self, frame: &mut Frame<'_>, mut rest: Rect) {
        let world = &self.frame.world;
        let statistics = (format!("World {} x {}", world.rows(), world.cols()), self.statistics());
        let pilot = self.pilot.as_ref().filter(|pilot| pilot.has_the_keys());
        let keys = pilot.map(|pilot| ("Keys".to_owned(), pilot.key_lines(rest.width - 2)));
        // In a small window, the keys of a person who plays take the place of the statistics.
        for (index, (title, lines)) in keys.into_iter().chain([statistics]).enumerate() {
            let height = lines.len() as u16 + 2;
            if index == 0 || rest.height >= height + PANEL_ROWS {
                let [top, below] = rest.layout(&Layout::vertical([Length(height), Fill(1)]));
                frame.render_widget(Paragraph::new(lines).block(theme::panel(title, false)), top);
                rest = below;
            }
        }

        // The first few panels are always there. One further down takes the last place.
        let mut shown = Panel::ALL[..usize::from(rest.height / PANEL_ROWS).clamp(1, 4)].to_vec();
        if !shown.contains(&self.panel) {
            shown.pop();
            shown.push(self.panel);
        }
        let shares = shown.iter().map(|&panel| Fill(if panel == Panel::Agent { 4 } else { 3 }));
        for (&panel, &area) in shown.iter().zip(Layout::vertical(shares).split(rest).iter()) {
            self.draw_panel(frame, panel, area);
            self.targets.push((area, Target::Panel(panel)));
        }
    }

    fn draw_foot(&self, frame: &mut Frame<'_>, area: Rect) {
        let line = match (&self.prompt, &self.message) {
            (Some(prompt), _) => return prompt.draw(frame, area),
            (None, Some(Ok(news))) => {
                Line::styled(theme::inline(news), Style::new().fg(theme::GOOD))
            }
            (None, Some(Err(problem))) => {
                Line::styled(theme::inline(problem), Style::new().fg(theme::BAD).bold())
            }
            (None, None) if let Some(pilot) = &self.pilot => pilot.hints(),
            (None, None) if self.panel == Panel::Drawings => theme::hints(&[
                ("?", "keys"),
                ("↑↓", "choose"),
                ("Enter", "toggle"),
                ("/", "filter"),
                ("Esc", "back to the map"),
            ]),
            (None, None)
                if self.playback.is_live
                    && let Some(name) = self.droppable().first() =>
            {
                theme::hints(&[
                    ("?", "keys"),
                    ("Space", if self.playback.is_playing { "pause" } else { "play" }),
                    (", .", "step"),
                    ("a", "agent"),
                    ("e", "its eyes"),
                    ("h", name),
                    ("q", "quit"),
                ])
            }
            (None, None) => theme::hints(&[
                ("?", "keys"),
                ("Space", if self.playback.is_playing { "pause" } else { "play" }),
                (", .", "step"),
                ("Tab", "panel"),
                ("a", "agent"),
                ("e", "its eyes"),
                ("1-4", "view"),
                ("q", "quit"),
            ]),
        };
        frame.render_widget(line, area);
    }
}
