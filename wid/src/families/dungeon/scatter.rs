//! The goals, hunters, traps and weapons that the rules add to a world as a game starts.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{Fact, GridKind, Location};

use super::FAMILY;
use super::reach::reachable;
use super::scenes::Scenes;
use crate::game::Tracked;
use crate::generator::{best, random_rank};
use crate::world::World;

/// Nothing lands this near a start place while there is room elsewhere.
const CLEARANCE: u32 = 3;

/// The cells that can take something.
pub fn room(world: &World) -> Vec<Location> {
    let starts: BTreeSet<_> = world.starts.iter().map(|start| start.at).collect();
    let is_bare = |at| world.features.at(at).iter().all(|it| FAMILY.feature(&it.name).is_none());
    let mut grids = reachable(world);
    grids.retain(|&at| world[at].kind == GridKind::Normal && is_bare(at) && !starts.contains(&at));
    grids
}

/// Goals come first, so that a cramped world goes short of the others.
pub fn scatter(game: &mut Tracked<'_>, scenes: &Scenes) {
    let rules = &game.rules().dungeon;
    let wanted = [
        ("goal", rules.goals),
        ("hunter", rules.hunters),
        ("weapon", rules.weapons),
        ("trap", rules.traps),
    ];
    let near = near_starts(game.world());
    let mut free: BTreeSet<_> = room(game.world()).into_iter().collect();
    free.retain(|&at| game.world().is_open(at));
    for (kind, count) in wanted {
        if count == 0 || game.world().features.has(kind) {
            continue;
        }
        let luck = game.luck_for(&format!("dungeon.{kind}s"));
        let rank = |at| (near.contains(&at), random_rank(luck.at(at)));
        let mut places = best(free.iter().copied(), free.len(), rank);
        if kind == "goal" {
            // Dealt out scene by scene, so that every door is worth opening.
            let mut dealt = BTreeMap::<_, u32>::new();
            let mut deal = |at| {
                let turn = dealt.entry(scenes.number(game.world(), at)).or_default();
                *turn += 1;
                (near.contains(&at), *turn, at)
            };
            let mut hands: Vec<_> = places.iter().map(|&at| deal(at)).collect();
            hands.sort_by_key(|&(is_near, turn, _)| (is_near, turn));
            places = hands.into_iter().map(|(.., at)| at).collect();
        }
        for at in places.into_iter().take(count as usize) {
            free.remove(&at);
            game.put(Fact::placed(kind, at));
        }
    }
}

fn near_starts(world: &World) -> BTreeSet<Location> {
    world.starts.iter().flat_map(|start| start.at.square(CLEARANCE)).collect()
}
