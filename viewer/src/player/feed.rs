//! A live game: the lobby while its agents start, and then the player on a growing film.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::TryRecvError;
use std::time::Duration;

use ares_kernel::{LiveLink, News};
use ares_protocol::AgentId;
use ares_wid::film::Film;
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Padding, Paragraph, Wrap};

use super::Player;
use super::controls::quits;
use crate::terminal::Screen;
use crate::theme;

/// So that a game which runs ahead cannot keep the screen from being drawn.
const CUES_PER_TICK: usize = 2000;

pub struct Live {
    link: LiveLink,
    holds_start: bool,
    notes: Vec<String>,
    /// Each agent's team, and whether it is ready.
    agents: BTreeMap<AgentId, (String, bool)>,
    player: Option<Player>,
    is_done: bool,
}

impl Live {
    pub fn new(link: LiveLink, holds_start: bool) -> Self {
        Self {
            link,
            holds_start,
            notes: Vec::new(),
            agents: BTreeMap::new(),
            player: None,
            is_done: false,
        }
    }

    fn take(&mut self, cue: News) -> Result<(), String> {
        match (cue, &mut self.player) {
            (News::Waiting { id, team }, _) => drop(self.agents.insert(id, (team, false))),
            (News::Joined { id, team }, _) => drop(self.agents.insert(id, (team, true))),
            (News::Ready(id), _) => self.agents.entry(id).or_default().1 = true,
            (News::Line(line), Some(player)) => player.film.push(&line)?,
            (News::Line(header), None) => {
                let player = self.player.insert(Player::new(Film::begin(&header)?)?);
                (player.playback.is_live, player.drops.chute) =
                    (true, Arc::clone(&self.link.controls));
                match self.link.human.take() {
                    Some(reins) => player.take_reins(reins),
                    None if self.holds_start => {
                        let news = "All agents are ready. Space starts the game.";
                        player.message = Some(Ok(news.to_owned()));
                    }
                    None => player.playback.is_playing = true,
                }
            }
            (News::Finished(outcome), Some(player)) => {
                player.film.finish(*outcome);
                player.playback.is_live = false;
            }
            (News::Finished(_), None) => self.is_done = true,
            (other, _) => self.notes.extend(other.notice()),
        }
        Ok(())
    }

    fn draw_lobby(&self, frame: &mut Frame<'_>) {
        let [body, foot] =
            frame.area().layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]));
        let ready = self.agents.values().filter(|(_, ready)| *ready).count();
        let mut lines: Vec<_> = self
            .notes
            .iter()
            .map(|note| Line::from(theme::inline(note)).fg(theme::ACCENT))
            .collect();
        lines
            .push(Line::from(format!("{ready} of {} agents are ready.", self.agents.len())).bold());
        lines.extend(self.agents.iter().map(|(id, (team, ready))| {
            let state =
                if *ready { "ready   ".fg(theme::GOOD) } else { "starting".fg(theme::FAINT) };
            Line::from(vec![state, format!("  agent {id} of {}", theme::inline(team)).into()])
        }));
        let panel = theme::panel("Waiting for the agents", false).padding(Padding::horizontal(1));
        frame.buffer_mut().set_style(body.union(foot), theme::BASE);
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }).block(panel), body);
        let hold =
            if self.holds_start { "start as soon as all are ready" } else { "hold the start" };
        frame.render_widget(theme::hints(&[("Space", hold), ("q", "quit")]), foot);
    }
}

impl Screen for Live {
    fn draw(&mut self, frame: &mut Frame<'_>) {
        match &mut self.player {
            Some(player) => player.draw(frame),
            None => self.draw_lobby(frame),
        }
    }

    fn handle(&mut self, event: &Event) {
        match (&mut self.player, event) {
            (Some(player), _) => player.handle(event),
            (None, Event::Key(key)) if key.code == KeyCode::Char(' ') => self.holds_start ^= true,
            (None, Event::Key(key)) => self.is_done |= quits(key),
            (None, _) => {}
        }
    }

    fn is_done(&self) -> bool {
        self.is_done || self.player.as_ref().is_some_and(Player::is_done)
    }

    fn tick(&mut self, elapsed: Duration) -> bool {
        let mut changed = false;
        let taken = self.player.as_ref().is_some_and(|player| player.drops.are_taken());
        for _ in 0..CUES_PER_TICK {
            match self.link.events.try_recv() {
                Ok(cue) => {
                    match (self.take(cue), &mut self.player) {
                        (Ok(()), _) => {}
                        (Err(problem), None) => self.notes.push(problem),
                        (Err(problem), Some(player)) => {
                            (player.message, player.playback.is_live) = (Some(Err(problem)), false)
                        }
                    }
                    changed = true;
                }
                Err(error) => {
                    let is_waiting =
                        self.player.as_ref().is_none_or(|player| player.playback.is_live);
                    self.is_done |= error == TryRecvError::Disconnected && is_waiting;
                    break;
                }
            }
        }
        let Some(player) = &mut self.player else { return changed };
        if let Some(news) = player.drops.review(&player.film, taken) {
            (player.message, changed) = (Some(news), true);
        }
        changed |= player.tick(elapsed);
        let answered = player.pilot.as_ref().map_or(0, super::Pilot::answered);
        self.link.controls.set_round_gate(player.playback.wanted().max(answered));
        changed
    }
}
