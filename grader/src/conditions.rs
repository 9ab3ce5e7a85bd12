//! How a team is confined when it is played outside a tournament.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ares_kernel::{Config, SandboxMode, Team};
use ares_wid::link::Setup;

#[derive(Clone, Default)]
pub struct Conditions {
    pub sandbox: SandboxMode,
    /// Further paths that its builds and agents may read.
    pub allowed: Vec<PathBuf>,
    /// Paths that they may never read.
    pub hidden: Vec<PathBuf>,
    pub environment: Vec<PathBuf>,
    pub interrupted: Arc<AtomicBool>,
}

impl Conditions {
    pub fn config(&self, setup: Setup, team: Team) -> Config {
        let Self { sandbox, allowed, hidden, interrupted, .. } = self.clone();
        Config { sandbox, allowed, hidden, interrupted, ..Config::new(setup, vec![team]) }
    }
}
