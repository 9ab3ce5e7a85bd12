//! The film, and which round of it is shown. In a live game, that also decides how far it goes.

use std::time::Duration;

use ares_wid::film::{Film, Frame, Moment};
use ares_wid::outcome::Outcome;

use crate::ReplayError;

/// Rounds a second.
const SPEEDS: [u32; 9] = [1, 2, 4, 8, 15, 30, 100, 300, 1000];
/// How far a live game may run ahead in search of a moment.
const SEARCH_ROUNDS: u32 = 20;

pub struct Playback {
    film: Film,
    frame: Frame,
    pub is_playing: bool,
    /// Whether more rounds may yet come.
    pub is_live: bool,
    speed: usize,
    wanted: f64,
    /// A moment after this round that a live game has not reached yet.
    sought: Option<(Moment, u32)>,
}

impl Playback {
    pub fn new(film: Film) -> Result<Self, ReplayError> {
        let frame = film.frame(0)?;
        Ok(Self {
            film,
            frame,
            is_playing: false,
            is_live: false,
            speed: 3,
            wanted: 0.0,
            sought: None,
        })
    }

    pub fn film(&self) -> &Film {
        &self.film
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Takes the next line of a live game's replay.
    pub fn push(&mut self, line: &[u8]) -> Result<(), ReplayError> {
        Ok(self.film.push(line)?)
    }

    pub fn finish(&mut self, outcome: Outcome) {
        self.film.finish(outcome);
        self.is_live = false;
    }

    pub fn wanted(&self) -> u32 {
        self.wanted as u32
    }

    fn round(&self) -> u32 {
        self.wanted().min(self.film.rounds())
    }

    /// In a live game, the furthest that it could go.
    pub fn last_round(&self) -> u32 {
        if self.is_live { self.film.header().rules.game.rounds } else { self.film.rounds() }
    }

    pub fn state(&self) -> String {
        let is_at_end = self.frame.round == self.last_round();
        match self.film.outcome() {
            _ if self.is_playing => format!("▶ {}/s", SPEEDS[self.speed]),
            Some(_) if is_at_end => "■ the end".to_owned(),
            None if is_at_end && !self.is_live => "■ cut short".to_owned(),
            _ => format!("‖ {}/s", SPEEDS[self.speed]),
        }
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn go_to(&mut self, round: u32) {
        self.wanted = round.into();
        self.is_playing = false;
        self.sought = None;
    }

    pub fn toggle(&mut self) {
        let (round, plays) = (self.round(), !self.is_playing);
        self.go_to(if plays && !self.is_live && round == self.film.rounds() { 0 } else { round });
        self.is_playing = plays;
    }

    /// Says whether there is such a moment, or may yet be.
    pub fn jump(&mut self, moment: Moment, forwards: bool) -> bool {
        let now = self.round();
        let mut rounds = self.film.moments(moment).into_iter();
        let found =
            if forwards { rounds.find(|&it| it > now) } else { rounds.rfind(|&it| it < now) };
        self.go_to(found.unwrap_or(now));
        self.sought = (found.is_none() && forwards && self.is_live).then_some((moment, now));
        found.is_some() || self.sought.is_some()
    }

    /// Says whether play has just stopped, at the end.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        let (rounds, speed) = (self.film.rounds(), SPEEDS[self.speed]);
        if let Some((moment, after)) = self.sought {
            match self.film.moments(moment).into_iter().find(|&round| round > after) {
                Some(round) => self.go_to(round),
                None => self.wanted = f64::from(rounds + SEARCH_ROUNDS),
            }
        }
        if self.is_playing {
            // Playback stays close to a slow game, or it would later rush through many rounds.
            let furthest = f64::from(rounds + 1 + speed / 10);
            self.wanted = (self.wanted + elapsed.as_secs_f64() * f64::from(speed)).min(furthest);
        }
        let ends = !self.is_live && self.wanted() >= rounds;
        let stops = ends && self.is_playing;
        if ends {
            self.go_to(rounds);
        }
        stops
    }

    /// Makes the frame of the wanted round, and says whether that is another one.
    pub fn catch_up(&mut self) -> Result<bool, ReplayError> {
        let shown = self.frame.round;
        if self.round() != shown {
            self.frame = self.film.frame(self.round()).inspect_err(|_| self.go_to(shown))?;
        }
        Ok(self.frame.round != shown)
    }
}
