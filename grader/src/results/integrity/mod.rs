//! Checks a folder's copies of submissions and worlds against their hashes, and restores them.
//!
//! The plan, the records and the builds are checked where they are read.

pub mod submissions;
pub mod worlds;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::builds::Build;
use super::folder::Folder;
use crate::plan::{Plan, Slot};

/// For a command that only reads the folder. Lost run bits are no change to it.
pub fn check_copies(folder: &Folder, plan: &Plan) -> Result<()> {
    plan.worlds.iter().try_for_each(|world| worlds::check(folder, world))?;
    let changes = submissions::changes(folder, plan)?;
    ensure!(changes.is_empty(), changes.join("\n"));
    Ok(())
}

/// Refuses a world, a submission or a build of these games that could not play as it is.
pub fn check_inputs(folder: &Folder, plan: &Plan, slots: &[Slot]) -> Result<()> {
    for world in BTreeSet::from_iter(slots.iter().map(|slot| slot.world)) {
        worlds::check(folder, &plan.worlds[world])?;
    }
    for &entry in BTreeSet::from_iter(slots.iter().flat_map(|slot| &slot.entries)) {
        let entry = &plan.entries[entry];
        ensure!(
            submissions::is_intact(folder, entry)
                && (!entry.needs_build() || Build::of(folder, plan, entry).is_intact()),
            "the stored submission or build of {} has changed; {}",
            entry.name(),
            folder.cure()
        );
    }
    Ok(())
}
