//! Warm starts: one Python loads the libraries that a team imports, and is forked for each agent.
//!
//! That fork server holds nothing of any team, so teams and games with the same [`Recipe`] share it.

mod imports;
mod recipe;
mod server;

use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::Result;

use crate::Team;
pub use recipe::Recipe;
pub use server::ForkServer;

/// Each takes some 10 to 30 MB.
const MOST_SERVERS: usize = 12;

/// The fork servers of this process, the one used last at the end.
#[derive(Default)]
pub struct ForkServers(Mutex<Vec<Arc<ForkServer>>>);

impl ForkServers {
    /// They end once nobody holds this. So whoever plays many games holds it between them.
    pub fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<ForkServers>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let servers = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&servers);
        servers
    }

    /// It may still be loading.
    pub(crate) fn with(&self, recipe: Recipe, team: &Team) -> Result<Arc<ForkServer>> {
        let mut servers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = servers.extract_if(.., |server| server.recipe == recipe).next();
        let server = match known.filter(|server| !server.was_killed()) {
            Some(server) => server,
            None => Arc::new(ForkServer::start(recipe, team)?),
        };
        if servers.len() == MOST_SERVERS {
            servers.remove(0);
        }
        servers.push(Arc::clone(&server));
        Ok(server)
    }
}
