//! What agents and builds may reach.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::SandboxMode;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confinement {
    pub sandbox: SandboxMode,
    /// The course's folders, which they may read. Programs and jars in these are found first.
    pub environment: Vec<PathBuf>,
    /// Further paths that they may read. A stored tournament has none.
    #[serde(skip)]
    pub allowed: Vec<PathBuf>,
    /// Paths that they may never read, even inside one that they may.
    pub hidden: Vec<PathBuf>,
}

impl Confinement {
    pub fn hiding(mut self, more: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.hidden.extend(more.into_iter().map(Into::into));
        self
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        [&self.allowed[..], &self.environment].concat()
    }
}
