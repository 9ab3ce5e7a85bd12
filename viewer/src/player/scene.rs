//! The map of one frame: the truth, and beside it what one agent has been told.

use ares_protocol::{Energy, Layer, Location};
use ares_wid::film::{AgentFrame, Eyes, Known};
use ares_wid::game::Status;
use ares_wid::rules::SurvivorFigure;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::{Pilot, Player, Target, overlay};
use crate::map::{self, Tile};
use crate::tiles::{self, View};
use crate::{features, theme};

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
        if self.pilot.is_some() {
            self.draw_map(buffer, area, format!("Told to agent {}", eyes.agent), Some(&eyes));
            return self.eyes = Some(eyes);
        }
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
        camera.hides_cursor = self.follows && self.pilot.as_ref().is_some_and(Pilot::is_acting);
        let (noise, senses) = (eyes.map_or(0, |eyes| self.noise(eyes)), self.senses());
        map::draw(
            buffer,
            space,
            &mut camera,
            (self.frame.world.rows(), self.frame.world.cols()),
            |at| {
                let mut agents: Vec<_> = self.agents_at(at).collect();
                let mut tile = match eyes {
                    Some(eyes) => {
                        let known = eyes.grid(&self.film, at);
                        let is_fresh =
                            known.seen.as_ref().is_some_and(|seen| seen.round == self.frame.round);
                        agents.retain(|agent| is_fresh || agent.id == eyes.agent);
                        self.told_tile(&known, noise)
                    }
                    None => self.view.tile_at(&self.frame.world, at, self.scale),
                };
                if senses.iter().any(|fact| fact.at == Some(at)) {
                    tile.marks.insert(0, "!".fg(theme::ACCENT).bold());
                }
                if let Some(kind) = self.drops.falling_on(at) {
                    tile.marks.insert(0, features::mark(kind).slow_blink().italic());
                }
                Tile { occupant: self.occupant(&agents), ..tile }
            },
        );
        let sets =
            self.frame.drawings.iter().filter(|set| {
                self.sets.shows(set) && eyes.is_none_or(|eyes| eyes.agent == set.agent)
            });
        overlay::draw(buffer, &camera, &sets.flat_map(|set| &set.shapes).collect::<Vec<_>>());
        self.camera = camera;
    }

    fn occupant(&self, agents: &[&AgentFrame]) -> Option<Span<'static>> {
        let first = agents.iter().find(|agent| agent.id == self.agent).or(agents.first())?;
        let role = self.roles.of(first.id, &self.film);
        let text = match agents {
            [only] if only.status != Status::Alive => format!("✖{}", only.id),
            [only] => format!("{}{}", role.map_or('@', |role| role.letter), only.id),
            _ => format!("×{}", agents.len()),
        };
        let is_mixed = agents.iter().any(|agent| agent.team != first.team);
        let colour = match role {
            _ if is_mixed => theme::TEXT,
            Some(role) if agents.len() == 1 && self.frame.teams.len() == 1 => role.colour,
            _ => theme::team(first.team),
        };
        let mark = text.fg(theme::BACKGROUND).bg(colour).bold();
        Some(if first.id == self.agent { mark.underlined() } else { mark })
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

    fn told_tile(&self, known: &Known, noise: u32) -> Tile {
        let (Known { briefed, seen, features, sighted }, kind) = (known, known.kind());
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
        let mut tile = self.view.bare_tile(kind, figure, self.scale);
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
                tiles::add_content(&mut tile, kind, people, top);
            }
        }
        self.view.furnish(&mut tile, kind, features);
        let darkness = match *sighted {
            Some(round) if round == self.frame.round => 0.0,
            Some(_) => 0.3,
            None if seen.is_some() => 0.0,
            None if tile.is_solid => 0.45,
            None => 0.6,
        };
        tile.ground = theme::blend(tile.ground, Color::Rgb(0, 0, 0), darkness);
        // What has gone out of sight may have moved on.
        if darkness > 0.0 && !features.is_empty() {
            for ink in tile.marks.iter_mut().filter_map(|mark| mark.style.fg.as_mut()) {
                *ink = theme::blend(*ink, tile.ground, 0.3);
            }
        }
        tile
    }
}
