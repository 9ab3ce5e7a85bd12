//! What a caller decides about a game.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use ares_protocol::{AgentId, Fact};
use ares_wid::link::Setup;

use crate::{Person, SandboxMode, Team};

pub struct Config {
    pub setup: Setup,
    pub teams: Vec<Team>,
    pub listen: Option<Listen>,
    pub sandbox: SandboxMode,
    /// Further paths that sandboxed agents may read.
    pub allowed: Vec<PathBuf>,
    /// Paths that they may never read, beside the world, the replay and the logs.
    pub hidden: Vec<PathBuf>,
    pub logs: Option<PathBuf>,
    /// Set from outside to end the game after its last whole round.
    pub interrupted: Arc<AtomicBool>,
    /// The last round that may be played for now. A viewer holds the game with it.
    pub leash: Option<Arc<AtomicU32>>,
    /// The features that a person drops in. Each round takes those that have come.
    pub interventions: Arc<Mutex<Vec<Fact>>>,
    /// Plays one of the teams' agents, which is then not started.
    pub person: Option<Person>,
}

impl Config {
    pub fn new(setup: Setup, teams: Vec<Team>) -> Self {
        let (listen, sandbox, allowed, hidden, logs, interrupted, leash, interventions) =
            Default::default();
        Self {
            setup,
            teams,
            listen,
            sandbox,
            allowed,
            hidden,
            logs,
            interrupted,
            leash,
            interventions,
            person: None,
        }
    }

    /// Builds the team at this place in `teams`, confined as its agents will be.
    pub fn build_team(&mut self, index: usize) -> Result<()> {
        let hidden = self.all_hidden();
        self.teams[index].build(self.sandbox, &self.allowed, &hidden, &self.interrupted)
    }

    /// All that agents and builds are kept from, every team's files included.
    pub(crate) fn all_hidden(&self) -> Vec<PathBuf> {
        let teams = self.teams.iter().flat_map(Team::places).map(PathBuf::from);
        let files = [&self.setup.world]
            .into_iter()
            .chain(&self.setup.replay)
            .chain(&self.logs)
            .chain(&self.hidden);
        files.cloned().chain(teams).collect()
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
