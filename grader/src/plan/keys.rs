//! Seeds and names that follow from a plan's content. Stored folders rely on these encodings.

use ares_kernel::{Manifest, SandboxMode};
use ares_wid::limits;
use itertools::Itertools;

use super::{Entry, Plan, Slot, Start};
use crate::hash::hash_of;

/// The same for every run and every team, and not to be guessed by anyone who lacks `source` or
/// the secret. In a tournament, `source` is the hash of a world.
pub fn draw_seeds(source: &str, secret: u64, count: u32) -> Vec<u64> {
    let draw = |index: u32| {
        let drawn = hash_of(&["seed", source, &secret.to_string(), &index.to_string()]);
        u64::from_str_radix(&drawn[..16], 16).unwrap_or_default() & limits::SEED
    };
    (0..count).map(draw).collect()
}

impl Plan {
    /// Names what an entry is built from: its files, its commands and the course's environment.
    pub fn build_key(&self, entry: &Entry) -> String {
        let how = match &entry.start {
            Start::Files(Manifest { run, build, dialect, .. }) => {
                [run.as_deref(), build.as_deref(), dialect.map(|dialect| dialect.name())]
                    .map(Option::unwrap_or_default)
            }
            Start::BuiltIn(name) => [name, "", ""],
            Start::Failed(_) | Start::Held(_) => [""; 3],
        };
        let folders = &self.confinement.environment;
        let environment = folders.iter().map(|path| path.to_string_lossy()).join("\0");
        let unconfined =
            if self.confinement.sandbox == SandboxMode::Off { "unconfined" } else { "" };
        let mut parts = vec![entry.hash(), how[0], how[1], how[2], &environment, unconfined];
        if let Start::Files(Manifest { roles, .. }) = &entry.start {
            parts.extend(roles.iter().flat_map(|(role, run)| [role.as_str(), run]));
        }
        hash_of(&parts)[..24].to_owned()
    }

    /// Names all that a game's result depends on, so a change plays again just the games it touches.
    pub fn game_key(&self, slot: &Slot) -> String {
        let (engine, seed) = (self.engine.to_string(), self.seed(slot).to_string());
        let (world, rules) = (&self.worlds[slot.world], &self.rules[slot.rules]);
        let mut parts = vec![engine, seed, world.hash.clone(), rules.hash.clone()];
        for entry in slot.entries.iter().map(|&entry| &self.entries[entry]) {
            parts.extend([entry.name().to_owned(), self.build_key(entry)]);
        }
        hash_of(&parts)[..24].to_owned()
    }
}
