//! Generated scenes. The rooms are opened in an order, and each one's key lies in an earlier
//! room, so they can always be solved. Goals, hunters, traps and weapons are left to the game.

use std::collections::BTreeSet;

use ares_protocol::{Energy, Fact, GridKind, Layer, Location};

use super::floor_plan::{LEAST_SIDE, Room};
use super::reach::reachable;
use crate::generator::{Recipe, RecipeError, pick_at_random, random_rank};
use crate::luck::Luck;
use crate::rules::Rules;
use crate::world::{Stacked, Start, World};

const KEYS_IN_A_ROOM: usize = 2;
const WADING: Energy = Energy(3);

pub fn lay_out(recipe: &Recipe, rules: &Rules) -> Result<World, RecipeError> {
    let Recipe { rows, cols, seed, .. } = *recipe;
    let (mut world, scenes) = (World::blank(rows, cols)?, rules.dungeon.scenes as usize);
    let whole = Room { rows: 1..rows - 1, cols: 1..cols - 1 };
    if whole.capacity() < scenes {
        let side = (scenes - 1).isqrt() as i32 * (LEAST_SIDE + 1) + LEAST_SIDE + 2;
        return Err(RecipeError::NoRoom(format!(
            "dungeon.scenes is {scenes}, and this {rows} x {cols} world has room for {}; \
             {side} x {side} would do",
            whole.capacity()
        )));
    }
    let luck = |purpose| Luck::named(seed, purpose);
    let mut rooms = whole.divide(scenes, luck("dungeon.rooms"));
    let doors = connect(&mut rooms, luck("dungeon.doors"));

    for at in rooms.iter().flat_map(Room::walls) {
        world.features.put(Fact::placed("wall", at));
    }
    for &(at, _) in &doors {
        world.features.remove(at, "wall");
    }
    let start = rooms[0].middle();
    world.starts.push(Start::open(start));
    for (number, room) in (1..).zip(&rooms[1..]) {
        decorate(&mut world, room, luck("dungeon.styles").with(number));
    }
    add_hazards(&mut world, &rooms, recipe)?;

    // No door is placed yet, so these are all the cells that keys will make reachable.
    let mut floor: BTreeSet<_> = reachable(&world).into_iter().collect();
    floor.remove(&start);
    for (at, lock) in doors {
        floor.remove(&at);
        world.features.put(Fact::placed("door", at).with("lock", lock));
    }
    hide_keys(&mut world, &rooms, &mut floor, luck("dungeon.keys"));
    let chargers = recipe.amount("charging", recipe.charging, 0, floor.len())?;
    for at in pick_at_random(floor.iter().copied(), chargers, luck("dungeon.chargers")) {
        world[at].kind = GridKind::Charging;
    }
    bury(&mut world, &floor, recipe);
    world.description = format!("A dungeon, generated from seed {seed}.");
    Ok(world)
}

/// Puts the rooms in an order in which they can be opened, and returns the doors. Each has the
/// number of the later of its two rooms as its lock.
fn connect(rooms: &mut [Room], luck: Luck) -> Vec<(Location, u32)> {
    let meet = |one: &Room, other: &Room| !one.doorways(other).is_empty();
    let exits = |room: &Room| rooms.iter().filter(|other| meet(room, other)).count();
    let rank =
        |&index: &usize| (exits(&rooms[index]) > 1, random_rank(luck.with(0).with(index as u32)));
    let first = (0..rooms.len()).max_by_key(rank).unwrap_or_default();
    rooms.swap(0, first);

    let mut doors = Vec::new();
    // For each room, the opened ones that it borders.
    let mut borders = vec![Vec::new(); rooms.len()];
    for next in 1..rooms.len() {
        for later in next..rooms.len() {
            borders[later].extend(meet(&rooms[next - 1], &rooms[later]).then_some(next - 1));
        }
        let luck = luck.with(next as u32);
        // The first two lead off the start room, so that a team can split at once.
        let rank = |&index: &usize| {
            (next <= 2 && borders[index][0] == 0, random_rank(luck.with(0).with(index as u32)))
        };
        let frontier = (next..rooms.len()).filter(|&index| !borders[index].is_empty());
        let chosen = frontier.max_by_key(rank).unwrap_or(next);
        rooms.swap(next, chosen);
        borders.swap(next, chosen);
        for (nth, &earlier) in borders[next].iter().enumerate() {
            let luck = luck.with(1).with(earlier as u32);
            // A second door now and then makes a loop.
            if nth == 0 || luck.with(0).within(0..=3) == 0 {
                let door = luck.with(1).pick(&rooms[next].doorways(&rooms[earlier]));
                doors.extend(door.map(|at| (at, next as u32)));
            }
        }
    }
    doors
}

/// Nothing here cuts the way round a room's edge.
fn decorate(world: &mut World, room: &Room, luck: Luck) {
    let (style, is_rounded) = (luck.with(0).within(0..=4), luck.with(1).within(0..=2) == 0);
    let is_spacious = room.rows.len().min(room.cols.len()) >= 5;
    // Counted from both walls, so that a room is symmetrical and its pillars never touch.
    let is_pillar_line = |depth: i32, side: usize| depth % 3 == 1 && 2 * depth + 2 != side as i32;
    for at in room.grids().filter(|_| is_spacious) {
        let (down, across) = room.depth(at);
        let is_wall = match style {
            0 | 1 => {
                is_pillar_line(down, room.rows.len()) && is_pillar_line(across, room.cols.len())
            }
            2 => down.min(across) >= 2,
            _ => false,
        };
        if is_wall || (is_rounded && down + across == 0) {
            world.features.put(Fact::placed("wall", at));
        } else if style == 3 && down.min(across) >= 1 && down + across >= 3 {
            world[at].move_cost = WADING;
        }
    }
}

/// Only when asked for, and away from the rooms' edges, so that every door stays in reach.
fn add_hazards(world: &mut World, rooms: &[Room], recipe: &Recipe) -> Result<(), RecipeError> {
    let asked =
        [("killer", GridKind::Killer, recipe.killer), ("fire", GridKind::Fire, recipe.fire)];
    for (name, kind, wanted) in asked {
        let inner = |room: &Room| {
            Vec::from_iter(room.grids().filter(|&at| matches!(room.depth(at), (1.., 1..))))
        };
        let mut free: Vec<_> = rooms[1..].iter().flat_map(inner).collect();
        free.retain(|&at| world.is_open(at));
        let count = recipe.amount(name, wanted, 0, free.len())?;
        let luck = Luck::named(recipe.seed, "dungeon.hazards");
        pick_at_random(free, count, luck).into_iter().for_each(|at| world[at].kind = kind);
    }
    Ok(())
}

fn hide_keys(world: &mut World, rooms: &[Room], floor: &mut BTreeSet<Location>, luck: Luck) {
    let mut held = vec![0; rooms.len()];
    for lock in 1..rooms.len() {
        let luck = luck.with(lock as u32);
        let earlier = if lock <= 2 { 0..1 } else { 0..lock };
        let choices: Vec<_> = earlier.filter(|&room| held[room] < KEYS_IN_A_ROOM).collect();
        let room = luck.pick(&choices).unwrap_or_default();
        held[room] += 1;
        let grids = rooms[room].grids().filter(|at| floor.contains(at));
        for at in pick_at_random(grids, 1, luck) {
            floor.remove(&at);
            world.features.put(Fact::placed("key", at).with("lock", lock as u32));
        }
    }
}

/// About two to a cell, under one layer of rubble.
fn bury(world: &mut World, floor: &BTreeSet<Location>, recipe: &Recipe) {
    let luck = Luck::named(recipe.seed, "dungeon.survivors");
    let mut people = recipe.survivors.unwrap_or_default();
    let mut sites = pick_at_random(floor.iter().copied(), people.div_ceil(2) as usize, luck);
    sites.sort_unstable();
    for (index, &at) in sites.iter().enumerate() {
        let (luck, left) = (luck.at(at), (sites.len() - index) as u32);
        let most = (people - left + 1).min(2 * people / left - 1);
        let count = if left == 1 { people } else { luck.with(0).within(1..=most) };
        people -= count;
        let energy = Energy(count * luck.with(1).within(150..=300));
        let layer = match count {
            1 => Layer::Survivor { energy, damage: 0, mass: 0, mental: 0 },
            _ => Layer::Group { count, energy },
        };
        let agents = luck.with(2).within(1..=recipe.max_lift.min(3));
        let rubble = Layer::Rubble { agents, energy: Energy(2 + 2 * agents) };
        world[at].stack = [layer, rubble].map(|layer| Stacked { layer, serial: 0 }).into();
    }
    world.renumber();
}
