//! The stored worlds. Every replay holds its world too, which is the source for restoring one.

use std::fs;

use anyhow::{Result, anyhow, ensure};
use ares_files::load;
use ares_runner::RunOptions;

use crate::plan::{Plan, WorldEntry};
use crate::results::folder::Folder;

/// Each world as it was planned, in the native format, whatever happened to its stored copy.
pub fn texts(folder: &Folder, plan: &Plan) -> Result<Vec<String>> {
    let text = |(index, world): (usize, &WorldEntry)| {
        stored(folder, world).or_else(|| from_a_replay(folder, plan, index)).ok_or_else(|| {
            anyhow!(
                "{} is missing or was changed, and no replay holds the original; give the full \
                 command of the tournament again, with its worlds",
                folder.world(world).display()
            )
        })
    };
    plan.worlds.iter().enumerate().map(text).collect()
}

/// `texts` are the plan's worlds. A copy that was changed is set aside, not lost.
pub fn restore(
    folder: &Folder,
    plan: &Plan,
    texts: &[String],
    options: &RunOptions<'_>,
) -> Result<()> {
    for (world, text) in plan.worlds.iter().zip(texts) {
        let file = folder.world(world);
        if stored(folder, world).is_some() {
            continue;
        }
        if file.exists() {
            let aside = folder.set_aside(&file)?;
            let (file, aside) = (file.display(), aside.display());
            options
                .warn([format!("{file} was changed and is restored; the changed copy is {aside}")]);
        }
        folder.write(file, text)?;
    }
    Ok(())
}

pub fn check(folder: &Folder, world: &WorldEntry) -> Result<()> {
    let file = folder.world(world);
    let cause = format!("{} is missing or was changed", file.display());
    ensure!(stored(folder, world).is_some(), "{cause}; {}", folder.cure());
    Ok(())
}

fn stored(folder: &Folder, world: &WorldEntry) -> Option<String> {
    fs::read_to_string(folder.world(world)).ok().filter(|text| world.has_text(text))
}

fn from_a_replay(folder: &Folder, plan: &Plan, world: usize) -> Option<String> {
    let slots = plan.slots().into_iter().filter(|slot| slot.world == world);
    let replays = slots.flat_map(|slot| load::replay(&folder.path(Folder::replay(plan, &slot))));
    replays.map(|replay| replay.header.world).find(|text| plan.worlds[world].has_text(text))
}
