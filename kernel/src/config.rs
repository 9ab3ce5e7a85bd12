//! Who plays a game, and how it is confined, recorded and steered.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use ares_protocol::{AgentId, Fact};
use ares_wid::link::Recording;

use crate::{Confinement, Person, Team, WrittenFiles};

#[derive(Default)]
pub struct Config {
    pub teams: Vec<Team>,
    pub listen: Option<Listen>,
    pub confinement: Confinement,
    pub recording: Recording,
    pub logs: Option<PathBuf>,
    /// Whether each line of an agent's log becomes a [`crate::GameEvent::Logged`] as it is written.
    pub follows_logs: bool,
    pub written_files: WrittenFiles,
    /// Set from outside to end the game after its last whole round.
    pub interrupted: Arc<AtomicBool>,
    /// Set in a live game.
    pub controls: Option<Arc<LiveControls>>,
    /// Plays one of the teams' agents, which is then not started.
    pub person: Option<Person>,
}

impl Config {
    /// Builds the teams or takes their kept builds, confined as their agents will be. A build that fails
    /// gives a [`crate::BuildError`].
    pub fn build_teams(&mut self) -> Result<()> {
        let confinement = self.full_confinement();
        self.teams.iter_mut().try_for_each(|team| team.build(&confinement, &self.interrupted))
    }

    /// As [`Config::build_teams`], but no build is taken from the cache or left in it.
    pub fn build_teams_afresh(&mut self) -> Result<()> {
        let confinement = self.full_confinement();
        self.teams.iter_mut().try_for_each(|it| it.build_afresh(&confinement, &self.interrupted))
    }

    /// It also hides the replay, the logs, the kept files and each team's files from the others.
    pub(crate) fn full_confinement(&self) -> Confinement {
        let written =
            self.recording.file.iter().chain(&self.logs).chain(self.written_files.folder());
        self.confinement.clone().hiding(written).hiding(self.teams.iter().flat_map(Team::places))
    }
}

/// How a front end steers a live game from another thread.
#[derive(Default)]
pub struct LiveControls {
    round_gate: AtomicU32,
    drops: Mutex<Vec<Fact>>,
}

impl LiveControls {
    /// The last round that may be played for now.
    pub fn round_gate(&self) -> u32 {
        self.round_gate.load(Ordering::Relaxed)
    }

    pub fn set_round_gate(&self, round: u32) {
        self.round_gate.store(round, Ordering::Relaxed);
    }

    /// The features that a person has dropped in. The next round takes them all.
    pub fn drops(&self) -> MutexGuard<'_, Vec<Fact>> {
        self.drops.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Debug)]
pub struct Listen {
    pub address: String,
    pub expect: u32,
    /// Seats of the teams that are left for the first to connect, rather than started.
    pub attach: Vec<AgentId>,
    /// The wall-clock time for a turn. `None` follows the rules.
    pub wall_limit: Option<Duration>,
}
