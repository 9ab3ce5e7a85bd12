//! Which round is wanted. In a live game, that is also how far the kernel may go.

use std::time::Duration;

use ares_wid::film::{Film, Moment};

/// Rounds a second.
const SPEEDS: [u32; 9] = [1, 2, 4, 8, 15, 30, 100, 300, 1000];
/// How far a live game is let run ahead in search of a moment.
const SEARCH_ROUNDS: u32 = 20;

pub struct Playback {
    pub is_playing: bool,
    /// Whether more rounds may yet come.
    pub is_live: bool,
    speed: usize,
    wanted: f64,
    /// A moment after this round that a live game has not reached yet.
    sought: Option<(Moment, u32)>,
}

impl Playback {
    pub fn new() -> Self {
        Self { is_playing: false, is_live: false, speed: 3, wanted: 0.0, sought: None }
    }

    pub fn wanted(&self) -> u32 {
        self.wanted as u32
    }

    pub fn round(&self, film: &Film) -> u32 {
        self.wanted().min(film.rounds())
    }

    pub fn speed(&self) -> u32 {
        SPEEDS[self.speed]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn go_to(&mut self, round: u32) {
        (self.wanted, self.is_playing, self.sought) = (round.into(), false, None);
    }

    pub fn toggle(&mut self, film: &Film) {
        let (round, plays) = (self.round(film), !self.is_playing);
        self.go_to(if plays && !self.is_live && round == film.rounds() { 0 } else { round });
        self.is_playing = plays;
    }

    /// Says whether there is such a moment, or may yet be.
    pub fn jump(&mut self, moment: Moment, forwards: bool, film: &Film) -> bool {
        let now = self.round(film);
        let mut rounds = film.moments(moment).into_iter();
        let found = if forwards {
            rounds.find(|&round| round > now)
        } else {
            rounds.rfind(|&round| round < now)
        };
        self.go_to(found.unwrap_or(now));
        self.sought = (found.is_none() && forwards && self.is_live).then_some((moment, now));
        found.is_some() || self.sought.is_some()
    }

    /// Says whether play has just stopped, at the end.
    pub fn advance(&mut self, elapsed: Duration, film: &Film) -> bool {
        if let Some((moment, after)) = self.sought {
            match film.moments(moment).into_iter().find(|&round| round > after) {
                Some(round) => self.go_to(round),
                None => self.wanted = f64::from(film.rounds() + SEARCH_ROUNDS),
            }
        }
        if self.is_playing {
            // A game that is slower than the playback must not build up a lead to rush through.
            let furthest = f64::from(film.rounds() + 1 + self.speed() / 10);
            self.wanted =
                (self.wanted + elapsed.as_secs_f64() * f64::from(self.speed())).min(furthest);
        }
        let ends = !self.is_live && self.wanted() >= film.rounds();
        let stops = ends && self.is_playing;
        if ends {
            self.go_to(film.rounds());
        }
        stops
    }
}
