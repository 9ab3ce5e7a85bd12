//! The viewer: plays a film, recorded or still being made.

mod controls;
mod drops;
mod feed;
mod layout;
mod legend;
mod overlay;
mod panels;
mod pilot;
mod playback;
mod roles;
mod scene;
mod sets;

use std::time::Duration;

use ares_protocol::AgentId;
use ares_wid::film::{Eyes, Film, Frame};
use ratatui::crossterm::event::Event;
use ratatui::layout::Rect;

pub use feed::Live;

use crate::camera::Camera;
use crate::prompt::Prompt;
use crate::terminal::Screen;
use crate::tiles::{Scale, View};
use controls::Question;
use drops::Drops;
use panels::Panel;
use pilot::Pilot;
use playback::Playback;
use roles::Roles;
use sets::Sets;

pub struct Player {
    film: Film,
    frame: Frame,
    playback: Playback,
    camera: Camera,
    view: View,
    scale: Scale,
    roles: Roles,
    drops: Drops,
    /// While a person plays an agent.
    pilot: Option<Pilot>,
    /// The one in the monitor.
    agent: AgentId,
    follows: bool,
    /// While the map is also shown as that agent knows it.
    eyes: Option<Eyes>,
    sets: Sets,
    panel: Panel,
    scroll: u16,
    /// Where things were last drawn, for the mouse.
    targets: Vec<(Rect, Target)>,
    prompt: Option<Prompt<Question>>,
    shows_help: bool,
    message: Option<Result<String, String>>,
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
    pub fn new(film: Film) -> Result<Self, String> {
        let frame = film.frame(0)?;
        let mut camera = Camera::default();
        camera.cursor = frame.agents.first().ok_or("the game has no agents")?.at;
        Ok(Self {
            roles: Roles::new(&film),
            drops: Drops::default(),
            pilot: None,
            playback: Playback::new(),
            scale: Scale::of(film.world()),
            film,
            frame,
            camera,
            view: View::default(),
            agent: AgentId(1),
            follows: false,
            eyes: None,
            sets: Sets::default(),
            panel: Panel::Agent,
            scroll: 0,
            targets: Vec::new(),
            prompt: None,
            shows_help: false,
            message: None,
            is_done: false,
        })
    }

    /// Shows the round that playback has reached, and says whether that is another one.
    fn catch_up(&mut self) -> bool {
        let round = self.playback.round(&self.film);
        if round == self.frame.round {
            return false;
        }
        match self.film.frame(round) {
            Ok(frame) => self.frame = frame,
            Err(damage) => {
                self.playback.go_to(self.frame.round);
                self.message = Some(Err(damage));
            }
        }
        self.monitor(self.agent);
        true
    }

    fn toggle_eyes(&mut self) {
        self.eyes = self.eyes.is_none().then(|| self.film.eyes(self.agent, self.frame.round));
    }

    /// A person who plays sees the agent's map alone.
    fn hides_truth(&self) -> bool {
        self.pilot.is_some() && self.eyes.is_some()
    }

    fn monitor(&mut self, agent: AgentId) {
        self.agent = agent;
        if self.eyes.is_some() {
            self.eyes = Some(self.film.eyes(agent, self.frame.round));
        }
        if self.follows {
            self.camera.cursor = self.frame.agents[agent.index()].at;
        }
    }
}

impl Screen for Player {
    fn draw(&mut self, frame: &mut ratatui::Frame<'_>) {
        self.draw_screen(frame);
    }

    fn handle(&mut self, event: &Event) {
        self.obey(event);
        self.catch_up();
    }

    fn is_done(&self) -> bool {
        self.is_done
    }

    fn tick(&mut self, elapsed: Duration) -> bool {
        let stopped = self.playback.advance(elapsed, &self.film);
        self.catch_up() | self.tend_pilot() | stopped
    }
}
