//! The map of one frame: the truth, and beside it what one agent has been told.

use ares_protocol::{Energy, Fact, Layer, Location};
use ares_wid::film::{Eyes, Film, Frame, Known};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::widgets::Widget;

use super::drops::Drops;
use super::focus::Focus;
use super::overlay;
use super::panels::Drawings;
use super::style::MapStyle;
use crate::camera::Camera;
use crate::map::{self, Tile};
use crate::tiles::{self, View};
use crate::{features, theme};

/// All that a map shows.
pub struct Scene<'a> {
    pub film: &'a Film,
    pub frame: &'a Frame,
    pub style: &'a MapStyle,
    pub focus: &'a Focus,
    pub drawings: &'a Drawings,
    pub drops: &'a Drops,
    pub senses: Vec<&'a Fact>,
}

impl Scene<'_> {
    /// The true map, or the one that `eyes` hold.
    pub fn draw(&self, buffer: &mut Buffer, area: Rect, camera: &mut Camera, eyes: Option<&Eyes>) {
        let panel = match eyes {
            Some(eyes) => theme::panel(format!("Told to agent {}", eyes.agent), false)
                .title_bottom(" dim: unseen  ?: hint ".fg(theme::FAINT)),
            None if self.focus.eyes().is_some() => theme::panel("The truth", false),
            None => theme::panel(format!("Map: {}", self.style.view.name()), false),
        };
        let space = panel.inner(area);
        panel.render(area, buffer);
        let noise = eyes.map_or(0, |eyes| eyes.noise(self.film));
        map::draw(buffer, space, camera, &self.frame.world, self.film.places(), |at| {
            self.tile(at, eyes, noise)
        });
        let sets = self.frame.drawings.iter().filter(|set| self.drawings.shows(set));
        let sets = sets.filter(|set| eyes.is_none_or(|eyes| eyes.agent == set.agent));
        overlay::draw(buffer, camera, &sets.flat_map(|set| &set.shapes).collect::<Vec<_>>());
    }

    fn tile(&self, at: Location, eyes: Option<&Eyes>, noise: u32) -> Tile {
        let mut agents: Vec<_> = self.frame.agents_at(at).collect();
        let mut tile = match eyes {
            Some(eyes) => {
                let known = eyes.grid(self.film, at);
                let is_fresh = known.seen.as_ref().is_some_and(|it| it.round == self.frame.round);
                agents.retain(|agent| is_fresh || agent.id == eyes.agent);
                self.told_tile(&known, noise)
            }
            None => self.style.view.tile_at(&self.frame.world, at, self.style.scale),
        };
        if self.senses.iter().any(|fact| fact.at == Some(at)) {
            tile.marks.insert(0, "!".fg(theme::ACCENT).bold());
        }
        if let Some(kind) = self.drops.pending_at(at) {
            tile.marks.insert(0, features::mark(kind).slow_blink().italic());
        }
        Tile { occupant: self.style.occupant(&agents, self.focus.agent(), self.film), ..tile }
    }

    fn told_tile(&self, known: &Known, noise: u32) -> Tile {
        let Known { briefed, seen, features, sighted, public_top } = known;
        let (kind, view) = (known.kind(), self.style.view);
        let signals = seen.as_ref().and_then(|seen| seen.signals.as_ref());
        let known_top = public_top.or(seen.as_ref().map(|seen| seen.top));
        let is_bare = known_top == Some(None);
        let felt = signals
            .map(|signals| signals.iter().fold(Energy::ZERO, |sum, &signal| sum + signal).0)
            .or(is_bare.then_some(0));
        let cost = seen.as_ref().map(|seen| seen.move_cost).or(briefed.move_cost);
        let figure = match view {
            View::Terrain | View::Cost => cost.map(|cost| cost.0),
            View::Depth => signals.map(|signals| signals.len() as u32).or(is_bare.then_some(0)),
            View::Life => felt.or(Some(briefed.survivors)),
        };
        let mut tile = view.bare_tile(kind, figure, self.style.scale);
        if view == View::Terrain {
            let top = known_top.flatten();
            let people = match top {
                Some(layer) if layer.is_alive() => {
                    Some(tiles::brief(layer.people()).fg(theme::GOOD).bold())
                }
                Some(Layer::Survivor { .. } | Layer::Group { .. }) => Some("†".fg(theme::FAINT)),
                _ => felt
                    .map_or(briefed.survivors > noise, |life| life > 0)
                    .then(|| "?".fg(theme::GOOD).bold()),
            };
            let is_blank =
                seen.is_none() && top.is_none() && people.is_none() && tile.marks.is_empty();
            if !is_blank {
                tiles::add_content(&mut tile, kind, people, top);
            }
        }
        view.add_features(&mut tile, kind, features);
        let darkness = match *sighted {
            Some(round) if round == self.frame.round => 0.0,
            Some(_) => 0.3,
            None if seen.is_some() => 0.0,
            None if tile.is_solid => 0.45,
            None => 0.6,
        };
        tile.ground = theme::blend(tile.ground, Color::Rgb(0, 0, 0), darkness);
        // A feature out of sight is dimmed, since it may have moved.
        if darkness > 0.0 && !features.is_empty() {
            for ink in tile.marks.iter_mut().filter_map(|mark| mark.style.fg.as_mut()) {
                *ink = theme::blend(*ink, tile.ground, 0.3);
            }
        }
        tile
    }
}
