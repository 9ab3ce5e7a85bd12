//! A plan of version 1 has no checksum, so it is compared with what else the folder holds.

use anyhow::{Result, ensure};
use ares_files::load;
use ares_wid::world::ParsedWorld;
use itertools::Itertools;

use super::folder::{Folder, PLAN, STANDINGS};
use super::integrity::worlds;
use crate::plan::{Plan, Slot, WorldEntry};
use crate::scoring::standings::Standings;

const CURE: &str = "give the full command of the tournament again";

pub fn check_plan(folder: &Folder, plan: &Plan) -> Result<()> {
    let file = folder.path(PLAN);
    let changed = |what: String| format!("{} was changed: {what}; {CURE}", file.display());
    for (world, text) in plan.worlds.iter().zip(worlds::texts(folder, plan)?) {
        let map = ParsedWorld::from_bytes(&world.name, text.as_bytes())?.world;
        ensure!(
            (map.census().people(), map.rounds) == (world.people, world.rounds)
                && WorldEntry::bonuses(&map, &plan.rules) == world.bonuses,
            changed(format!("its figures of the world {} are wrong", world.name))
        );
    }
    let slots = plan.slots();
    for (index, entry) in plan.rules.iter().enumerate() {
        let open = |slot: &Slot| load::replay(&folder.path(Folder::replay(plan, slot))).ok();
        let mut replays =
            slots.iter().filter(|slot| slot.rules == index).filter_map(open).peekable();
        // One replay may be damaged, but not all in this way.
        ensure!(
            replays.peek().is_none() || replays.any(|replay| entry.were_played_in(&replay)),
            changed(format!("no game was played under its rules {}", entry.name))
        );
    }
    Ok(())
}

/// `found` are the standings that the plan and the games give now.
pub fn check_scores(folder: &Folder, found: &Standings) -> Result<()> {
    let scores = |standings: &Standings| {
        let teams = standings.teams.iter().sorted_by_key(|team| &team.name);
        teams.map(|team| (team.name.clone(), team.score, team.held)).collect_vec()
    };
    ensure!(
        folder.standings().is_none_or(|stored| scores(&stored) == scores(found)),
        "{} is not what the games give, so it or {PLAN} was changed; {CURE}",
        folder.path(STANDINGS).display()
    );
    Ok(())
}
