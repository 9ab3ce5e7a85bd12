//! A live game: the lobby while its agents start, and then the player on a growing film.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::TryRecvError;
use std::time::Duration;

use ares_kernel::{GameEvent, LiveLink};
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
use super::pilot::Pilot;
use crate::terminal::Screen;
use crate::{ReplayError, theme};

/// The limit, so that a game which runs ahead cannot keep the screen from being drawn.
const EVENTS_PER_TICK: usize = 2000;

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

    fn take(&mut self, event: GameEvent) -> Result<(), ReplayError> {
        match (event, &mut self.player) {
            (GameEvent::Waiting { id, team }, _) => _ = self.agents.insert(id, (team, false)),
            (GameEvent::Joined { id, team }, _) => _ = self.agents.insert(id, (team, true)),
            (GameEvent::Ready(id), _) => self.agents.entry(id).or_default().1 = true,
            (GameEvent::Line(line), Some(player)) => player.playback.push(&line)?,
            (GameEvent::Line(header), None) => self.begin(Film::begin(&header)?)?,
            (GameEvent::Finished(outcome), Some(player)) => player.playback.finish(*outcome),
            (GameEvent::Finished(_), None) => self.is_done = true,
            (other, _) => self.notes.extend(other.notice()),
        }
        Ok(())
    }

    fn begin(&mut self, film: Film) -> Result<(), ReplayError> {
        let player = self.player.insert(Player::new(film)?);
        player.playback.is_live = true;
        player.drops.controls = Arc::clone(&self.link.controls);
        if let Some(human) = self.link.human.take() {
            player.pilot = Some(Pilot::new(human, &player.playback.film().header().rules));
            player.focus.toggle_eyes(&player.playback);
            player.resume_playing();
        } else if self.holds_start {
            player.footer.report(Ok("All agents are ready. Space starts the game.".to_owned()));
        } else {
            player.playback.is_playing = true;
        }
        Ok(())
    }

    /// Takes the events that have come, and says whether there were any.
    fn receive(&mut self) -> bool {
        for count in 0..EVENTS_PER_TICK {
            let event = match self.link.events.try_recv() {
                Ok(event) => event,
                Err(error) => {
                    let is_waiting = self.player.as_ref().is_none_or(|it| it.playback.is_live);
                    self.is_done |= error == TryRecvError::Disconnected && is_waiting;
                    return count > 0;
                }
            };
            match (self.take(event), &mut self.player) {
                (Ok(()), _) => {}
                (Err(error), None) => self.notes.push(error.to_string()),
                (Err(error), Some(player)) => {
                    player.footer.report(Err(error.to_string()));
                    player.playback.is_live = false;
                }
            }
        }
        true
    }

    fn draw_lobby(&self, frame: &mut Frame<'_>) {
        let [body, foot] =
            frame.area().layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]));
        let ready = self.agents.values().filter(|(_, ready)| *ready).count();
        let note = |note: &String| Line::from(theme::inline(note)).fg(theme::ACCENT);
        let mut lines: Vec<_> = self.notes.iter().map(note).collect();
        let count = format!("{ready} of {} agents are ready.", self.agents.len());
        lines.push(Line::from(count).bold());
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
        let drops_are_taken = self.link.controls.drops().is_empty();
        let mut changed = self.receive();
        let Some(player) = &mut self.player else { return changed };
        if let Some(notice) = player.drops.review(player.playback.film(), drops_are_taken) {
            player.footer.report(notice);
            changed = true;
        }
        changed |= player.tick(elapsed);
        let answered = player.pilot.as_ref().map_or(0, Pilot::answered);
        self.link.controls.set_round_gate(player.playback.wanted().max(answered));
        changed
    }
}
