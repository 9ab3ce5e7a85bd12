//! The viewer: plays a film, recorded or still being made.
//!
//! [`Player`] only connects its parts: `controls.rs` hands them the input, and `layout.rs` draws them.

mod controls;
mod drops;
mod focus;
mod footer;
mod layout;
mod live;
mod overlay;
mod panels;
mod pilot;
mod playback;
mod scene;
mod style;

use std::time::Duration;

use ares_wid::film::Film;
use ares_wid::game::Status;
use ratatui::crossterm::event::Event;
use ratatui::layout::Rect;

pub use live::Live;
pub use pilot::remote::{PilotInput, RemotePilot};

use crate::ReplayError;
use crate::terminal::Screen;
use drops::Drops;
use focus::Focus;
use footer::Footer;
use panels::{Panel, Panels};
use pilot::Pilot;
use playback::Playback;
use style::MapStyle;

pub struct Player {
    playback: Playback,
    focus: Focus,
    style: MapStyle,
    panels: Panels,
    footer: Footer,
    drops: Drops,
    /// While a person plays an agent.
    pilot: Option<Pilot>,
    /// Where things were last drawn, for the mouse.
    targets: Vec<(Rect, Target)>,
    is_done: bool,
}

#[derive(Clone, Copy)]
enum Target {
    Timeline,
    Panel(Panel),
    /// The agent's map, which lies this far to the left of the true one.
    Eyes(u16),
}

impl Player {
    pub fn new(film: Film) -> Result<Self, ReplayError> {
        let playback = Playback::new(film)?;
        Ok(Self {
            focus: Focus::on(playback.frame().agents.first().ok_or(ReplayError::NoAgents)?),
            style: MapStyle::new(playback.film()),
            playback,
            panels: Panels::default(),
            footer: Footer::default(),
            drops: Drops::default(),
            pilot: None,
            targets: Vec::new(),
            is_done: false,
        })
    }

    /// Shows the round that playback has reached, and says whether that is another one.
    fn catch_up(&mut self) -> bool {
        match self.playback.catch_up() {
            Ok(false) => return false,
            Ok(true) => self.focus.refresh(&self.playback),
            Err(damage) => self.footer.report(Err(damage.to_string())),
        }
        true
    }

    /// Lets the pilot take and answer its next turn. Says whether the screen has changed.
    fn tick_pilot(&mut self) -> bool {
        let Some(pilot) = &mut self.pilot else { return false };
        let agent = &self.playback.frame().agents[pilot.agent().index()];
        let ending = match &agent.status {
            _ if !self.playback.is_live => "The game is over.".to_owned(),
            Status::Dead { cause, .. } => format!("Agent {} {cause}. The game goes on.", agent.id),
            Status::Alive | Status::Failed { .. } => {
                let has_new_turn = pilot.receive_turn();
                if pilot.answer_turn() {
                    self.playback.go_to(pilot.answered());
                }
                return has_new_turn;
            }
        };
        self.pilot = None;
        self.focus.release();
        self.playback.is_playing = self.playback.is_live;
        self.footer.prompt = None;
        self.footer.report(Ok(ending));
        true
    }
}

impl Screen for Player {
    fn draw(&mut self, frame: &mut ratatui::Frame<'_>) {
        self.draw_screen(frame);
    }

    fn handle(&mut self, event: &Event) {
        self.take_input(event);
        self.catch_up();
    }

    fn is_done(&self) -> bool {
        self.is_done
    }

    fn tick(&mut self, elapsed: Duration) -> bool {
        let stopped = self.playback.advance(elapsed);
        self.catch_up() | self.tick_pilot() | stopped
    }
}
