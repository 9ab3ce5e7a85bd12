//! The map of one frame: the truth, and beside it what one agent has been told.

use ares_protocol::{Energy, Layer, Location};
use ares_wid::film::{AgentFrame, Eyes, Known};
use ares_wid::game::Status;
use ares_wid::rules::SurvivorFigure;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::{Player, Target, overlay};
use crate::map::{self, Tile};
use crate::theme;
use crate::tiles::{self, View};

impl Player {
    /// Those who leave in this round are still shown, where it happened.
    pub(super) fn agents_at(&self, at: Location) -> impl Iterator<Item = &AgentFrame> {
        self.frame
            .agents
            .iter()
            .filter(move |agent| agent.at == at && agent.played_in(self.frame.round))
    }

    pub(super) fn draw_maps(&mut self, buffer: &mut Buffer, area: Rect) {
        let Some(eyes) = self.eyes.take() else {
            return self.draw_map(buffer, area, format!("Map: {}", self.view.name()), None);
        };
        let half = Rect { width: area.width / 2, ..area };
        self.draw_map(buffer, half, format!("Told to agent {}", eyes.agent), Some(&eyes));
        self.draw_map(buffer, Rect { x: half.right(), ..half }, "The truth".to_owned(), None);
        self.targets.push((half, Target::Eyes(half.width)));
        self.eyes = Some(eyes);
    }

    fn draw_map(&mut self, buffer: &mut Buffer, area: Rect, title: String, eyes: Option<&Eyes>) {
        let mut panel = theme::panel(title, false);
        if eyes.is_some() {
            panel = panel.title_bottom(" dim: unseen  ?: hint ".fg(theme::FAINT));
        }
        let space = panel.inner(area);
        panel.render(area, buffer);

        let mut camera = self.camera.clone();
        let noise = eyes.map_or(0, |eyes| self.noise(eyes));
        map::draw(
            buffer,
            space,
            &mut camera,
            (self.frame.world.rows(), self.frame.world.cols()),
            |at| match eyes {
                Some(eyes) => {
                    let own = self
                        .agents_at(at)
                        .filter(|agent| agent.id == eyes.agent)
                        .collect::<Vec<_>>();
                    Tile {
                        occupant: self.badge(&own),
                        ..self.told_tile(&eyes.grid(&self.film, at), noise)
                    }
                }
                None => {
                    let occupant = self.badge(&self.agents_at(at).collect::<Vec<_>>());
                    Tile { occupant, ..self.view.tile(&self.frame.world[at], self.scale) }
                }
            },
        );
        let sets =
            self.frame.drawings.iter().filter(|set| {
                self.sets.shows(set) && eyes.is_none_or(|eyes| eyes.agent == set.agent)
            });
        overlay::draw(buffer, &camera, &sets.flat_map(|set| &set.shapes).collect::<Vec<_>>());
        self.camera = camera;
    }

    fn badge(&self, agents: &[&AgentFrame]) -> Option<Span<'static>> {
        let first = agents.iter().find(|agent| agent.id == self.agent).or(agents.first())?;
        let text = match agents {
            [only] if only.status != Status::Alive => format!("✖{}", only.id),
            [only] => format!("@{}", only.id),
            _ => format!("×{}", agents.len()),
        };
        // Cut at the edge of a small tile, a longer id would read as another.
        let text = if text.chars().count() > self.camera.grid_size().0.into() {
            text.chars().take(1).collect()
        } else {
            text
        };
        let is_mixed = agents.iter().any(|agent| agent.team != first.team);
        let badge = text
            .fg(theme::BACKGROUND)
            .bg(if is_mixed { theme::TEXT } else { theme::team(first.team) })
            .bold();
        Some(if first.id == self.agent { badge.underlined() } else { badge })
    }

    /// The largest figure that distortion alone could have put on the briefing's map.
    fn noise(&self, eyes: &Eyes) -> u32 {
        let rules = &self.film.header().rules.briefing;
        let largest = eyes.briefing().grids.iter().map(|grid| grid.survivors).max().unwrap_or(0);
        if rules.survivors == SurvivorFigure::Chance {
            0
        } else {
            largest / 100 * rules.distortion_percent
        }
    }

    fn told_tile(&self, Known { briefed, seen }: &Known, noise: u32) -> Tile {
        let signals = seen.as_ref().and_then(|seen| seen.signals.as_ref());
        let is_bare = seen.as_ref().is_some_and(|seen| seen.top.is_none());
        let felt = signals
            .map(|signals| signals.iter().fold(Energy::ZERO, |sum, &signal| sum + signal).0)
            .or(is_bare.then_some(0));
        let figure = match self.view {
            View::Terrain | View::Cost => {
                seen.as_ref().map(|seen| seen.move_cost).or(briefed.move_cost).map(|cost| cost.0)
            }
            View::Depth => signals.map(|signals| signals.len() as u32).or(is_bare.then_some(0)),
            View::Life => felt.or(Some(briefed.survivors)),
        };
        let mut tile = self.view.bare_tile(briefed.kind, figure, self.scale);
        if self.view == View::Terrain {
            let top = seen.as_ref().and_then(|seen| seen.top);
            let people = match top {
                Some(layer) if layer.is_alive() => {
                    Some(tiles::brief(layer.people()).fg(theme::GOOD).bold())
                }
                Some(Layer::Survivor { .. } | Layer::Group { .. }) => Some("†".fg(theme::FAINT)),
                _ => felt
                    .map_or(briefed.survivors > noise, |life| life > 0)
                    .then(|| "?".fg(theme::GOOD).bold()),
            };
            let is_blank = seen.is_none() && people.is_none() && tile.marks.is_empty();
            if !is_blank {
                tiles::add_content(&mut tile, briefed.kind, people, top);
            }
        }
        if seen.is_none() {
            tile.ground = theme::blend(tile.ground, ratatui::style::Color::Rgb(0, 0, 0), 0.6);
        }
        tile
    }
}
