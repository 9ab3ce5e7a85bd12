//! Where everything goes on the screen, from 80 x 24 up.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{LineGauge, Paragraph};

use super::drops::droppable;
use super::panels::{PANEL_ROWS, Panel, cell, messages, monitor, plot, statistics};
use super::pilot::Pilot;
use super::scene::Scene;
use super::{Player, Target, controls};
use crate::{help, theme};

const SMALLEST: (u16, u16) = (50, 14);

impl Player {
    pub(super) fn draw_screen(&mut self, frame: &mut Frame<'_>) {
        self.targets.clear();
        let Some(area) = theme::begin_screen(frame, SMALLEST) else { return };
        let key = self.style.legend(self.playback.film(), area.width);
        let rows = [Length(1), Fill(1), Length(key.len() as u16), Length(1)];
        let [head, body, legend, foot] = area.layout(&Layout::vertical(rows));
        let [map, side] =
            body.layout(&Layout::horizontal([Fill(1), Length((area.width / 3).clamp(32, 50))]));
        self.draw_head(frame, head);
        self.draw_maps(frame, map);
        self.draw_side(frame, side);
        frame.render_widget(Paragraph::new(key), legend);
        self.footer.draw(frame, foot, self.hints());
        if self.footer.shows_help {
            help::draw(frame, &controls::KEYS);
        }
    }

    fn draw_head(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let (round, last) = (self.playback.frame().round, self.playback.last_round());
        let state = self.pilot.as_ref().map_or(self.playback.state(), |it| it.state().to_owned());
        let title = Line::from(vec![
            " ARES ".fg(theme::BACKGROUND).bg(theme::ACCENT).bold(),
            format!(" {:.20} ", theme::inline(&self.playback.film().header().world_name)).bold(),
            if self.playback.is_live { "live ".fg(theme::BAD).bold() } else { "".into() },
            format!("{state:<11} ").fg(theme::ACCENT),
            format!("round {round:>0$} of {last} ", last.to_string().len()).into(),
        ]);
        let [left, bar] = area.layout(&Layout::horizontal([Length(title.width() as u16), Fill(1)]));
        frame.render_widget(title, left);
        let share = (f64::from(round) / f64::from(last.max(1))).min(1.0);
        let gauge = LineGauge::default().ratio(share).label("").filled_symbol("━");
        frame.render_widget(gauge.filled_style(theme::ACCENT).unfilled_style(theme::BORDER), bar);
        self.targets.push((bar, Target::Timeline));
    }

    /// A person who plays sees the agent's map alone. Others see the true one beside it.
    fn draw_maps(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let (pilot, eyes) = (self.pilot.as_ref(), self.focus.eyes());
        let scene = Scene {
            film: self.playback.film(),
            frame: self.playback.frame(),
            style: &self.style,
            focus: &self.focus,
            drawings: &self.panels.drawings,
            drops: &self.drops,
            senses: pilot.map(|pilot| pilot.senses(self.playback.frame())).unwrap_or_default(),
        };
        let mut camera = self.focus.camera.clone();
        camera.hides_cursor = self.focus.follows() && pilot.is_some_and(Pilot::is_acting);
        if eyes.is_some() && pilot.is_none() {
            let half = Rect { width: area.width / 2, ..area };
            scene.draw(frame.buffer_mut(), half, &mut camera, eyes);
            scene.draw(frame.buffer_mut(), Rect { x: half.right(), ..half }, &mut camera, None);
            self.targets.push((half, Target::Eyes(half.width)));
        } else {
            scene.draw(frame.buffer_mut(), area, &mut camera, eyes);
        }
        self.focus.camera = camera;
    }

    fn draw_side(&mut self, frame: &mut Frame<'_>, mut rest: Rect) {
        let statistics = statistics::panel(self.playback.film(), self.playback.frame());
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
        for (panel, area) in self.panels.places(rest) {
            self.draw_panel(frame, panel, area);
            self.targets.push((area, Target::Panel(panel)));
        }
    }

    fn draw_panel(&mut self, frame: &mut Frame<'_>, panel: Panel, area: Rect) {
        let (film, now, pilot) = (self.playback.film(), self.playback.frame(), self.pilot.as_ref());
        let (at, eyes) = (self.focus.camera.cursor, self.focus.eyes());
        let (title, lines) = match panel {
            Panel::Agent => monitor::panel(film, now, self.focus.agent(), pilot),
            Panel::Cell => cell::panel(film, now, at, eyes, pilot.is_some() && eyes.is_some()),
            Panel::Messages => ("Messages".to_owned(), messages::lines(film, now.round)),
            Panel::Points => ("Points".to_owned(), Vec::new()),
            Panel::Drawings => (self.panels.drawings.title(), Vec::new()),
        };
        let inner = self.panels.draw(frame, panel, area, title, lines);
        match panel {
            Panel::Points => plot::draw(frame, inner, film, now, self.playback.last_round()),
            Panel::Drawings => self.panels.drawings.draw(frame, inner, film),
            _ => {}
        }
    }

    fn hints(&self) -> Line<'static> {
        if let Some(pilot) = &self.pilot {
            return pilot.hints();
        }
        if self.panels.chosen() == Panel::Drawings {
            let list = [("?", "keys"), ("↑↓", "choose"), ("Enter", "toggle"), ("/", "filter")];
            return theme::hints(&[&list[..], &[("Esc", "back to the map")]].concat());
        }
        let space = if self.playback.is_playing { "pause" } else { "play" };
        let mut keys = vec![("?", "keys"), ("Space", space), (", .", "step")];
        match droppable(self.playback.film()).first().filter(|_| self.playback.is_live) {
            Some(name) => keys.extend([("a", "agent"), ("e", "its eyes"), ("h", name)]),
            None => {
                keys.extend([("Tab", "panel"), ("a", "agent"), ("e", "its eyes"), ("1-4", "view")])
            }
        }
        keys.push(("q", "quit"));
        theme::hints(&keys)
    }
}
