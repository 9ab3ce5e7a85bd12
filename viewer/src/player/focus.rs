//! What the user is looking at: a cell, an agent, and perhaps the map as that agent knows it.

use ares_protocol::{AgentId, Location};
use ares_wid::film::{AgentFrame, Eyes};

use super::playback::Playback;
use crate::camera::Camera;

pub struct Focus {
    pub camera: Camera,
    agent: AgentId,
    /// Whether the cursor moves with the agent.
    follows: bool,
    eyes: Option<Eyes>,
}

impl Focus {
    pub fn on(agent: &AgentFrame) -> Self {
        let mut camera = Camera::default();
        camera.cursor = agent.at;
        Self { camera, agent: agent.id, follows: false, eyes: None }
    }

    pub fn agent(&self) -> AgentId {
        self.agent
    }

    pub fn follows(&self) -> bool {
        self.follows
    }

    pub fn eyes(&self) -> Option<&Eyes> {
        self.eyes.as_ref()
    }

    /// Brings the agent's map and the cursor up to the round that is shown.
    pub fn refresh(&mut self, playback: &Playback) {
        if let Some(eyes) = &mut self.eyes {
            *eyes = playback.film().eyes(self.agent, playback.frame().round);
        }
        if self.follows {
            self.camera.cursor = playback.frame().agents[self.agent.index()].at;
        }
    }

    pub fn show_agent(&mut self, agent: AgentId, playback: &Playback) {
        self.agent = agent;
        self.camera.cursor = playback.frame().agents[agent.index()].at;
        self.refresh(playback);
    }

    pub fn set_following(&mut self, follows: bool, playback: &Playback) {
        self.follows = follows;
        self.refresh(playback);
    }

    pub fn toggle_eyes(&mut self, playback: &Playback) {
        let round = playback.frame().round;
        self.eyes = self.eyes.is_none().then(|| playback.film().eyes(self.agent, round));
    }

    /// Goes back to the true map, with a free cursor.
    pub fn release(&mut self) {
        self.follows = false;
        self.eyes = None;
    }

    pub fn point_at(&mut self, at: Location) {
        self.camera.cursor = at;
        self.follows = false;
    }

    /// Also turns to an agent that stands there, unless one agent's map is shown.
    pub fn inspect(&mut self, at: Location, playback: &Playback) {
        self.point_at(at);
        let standing: Vec<_> = playback.frame().agents_at(at).map(|agent| agent.id).collect();
        if self.eyes.is_none() && !standing.contains(&self.agent) {
            self.agent = standing.first().copied().unwrap_or(self.agent);
        }
    }
}
