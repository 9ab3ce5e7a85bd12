//! Each way in which a world can be made simpler.

use std::collections::BTreeSet;
use std::ops::Range;

use ares_protocol::{Energy, Fact, GridKind, Layer, Location};
use ares_wid::world::{Grid, World};

/// The simpler worlds, those with the largest change first.
pub fn steps(world: &World) -> Vec<World> {
    let mut steps = Vec::new();
    for (length, of_rows) in [(world.rows(), true), (world.cols(), false)] {
        let halves =
            [0..length / 2, length - length / 2..length].into_iter().filter(|half| half.len() > 1);
        let lines = halves.chain((0..length).map(|line| line..line + 1));
        steps.extend(lines.filter_map(|cut| without(world, of_rows, &cut)));
    }
    let places: Vec<_> = world.grids().map(|(at, _)| at).collect();
    let mut edit = |places: &[Location], change: &dyn Fn(&mut Grid)| {
        let mut simpler = world.clone();
        places.iter().for_each(|&at| change(&mut simpler[at]));
        steps.push(simpler);
    };
    let plain_ground: [&dyn Fn(&mut Grid); 2] =
        [&|cell| cell.move_cost = Energy(1), &|cell| cell.kind = GridKind::Normal];
    plain_ground.iter().for_each(|change| edit(&places, change));
    for &at in &places {
        plain_ground.iter().for_each(|change| edit(&[at], change));
        edit(&[at], &|cell| cell.stack.clear());
        for index in 0..world[at].stack.len() {
            edit(&[at], &|cell| {
                cell.stack.remove(index);
            });
            for plainer in plainer(world[at].stack[index].layer) {
                edit(&[at], &|cell| cell.stack[index].layer = plainer);
            }
        }
    }
    steps.extend(with_fewer_features(world));
    let mut usual_energy = world.clone();
    usual_energy.energy = None;
    let mut usual_serials = world.clone();
    usual_serials.renumber();
    steps.extend([usual_energy, usual_serials]);

    let is_playable = |world: &World| world.starts.iter().all(|start| world.is_open(start.at));
    let mut distinct = Vec::new();
    for step in steps.into_iter().filter(|step| step != world && is_playable(step)) {
        if !distinct.contains(&step) {
            distinct.push(step);
        }
    }
    distinct
}

/// The world without all features of one kind, and then without each single feature.
fn with_fewer_features(world: &World) -> Vec<World> {
    let less = |goes: &dyn Fn(&Fact) -> bool| {
        let mut simpler = world.clone();
        simpler.features.retain(|feature| !goes(feature));
        simpler
    };
    let features = || world.features.iter().map(|(_, feature)| feature);
    let kinds = BTreeSet::from_iter(features().map(|feature| &feature.name));
    let by_kind = kinds.into_iter().map(|kind| less(&|feature| feature.name == *kind));
    by_kind.chain(features().map(|single| less(&|feature| feature == single))).collect()
}

fn plainer(layer: Layer) -> Vec<Layer> {
    let survivor = |energy| Layer::Survivor { energy, damage: 0, mass: 0, mental: 0 };
    match layer {
        Layer::Rubble { agents, energy } => {
            vec![
                Layer::Rubble { agents: agents.saturating_sub(1).max(1), energy },
                Layer::Rubble { agents, energy: Energy(1) },
            ]
        }
        Layer::Group { energy, .. } => vec![survivor(energy)],
        Layer::Survivor { energy, .. } => vec![survivor(energy), survivor(Energy(100))],
    }
}

/// The world with these rows or columns cut out. A start place in them moves to the nearest that is left.
fn without(world: &World, of_rows: bool, cut: &Range<i32>) -> Option<World> {
    let width = cut.len() as i32;
    let (rows, cols) = if of_rows {
        (world.rows() - width, world.cols())
    } else {
        (world.rows(), world.cols() - width)
    };
    let mut smaller = World::blank(rows, cols).ok()?;
    let moved = |at: Location| {
        let shift = |line: i32, length: i32| {
            if line < cut.start { line } else { (line - width).max(cut.start).min(length - 1) }
        };
        if of_rows {
            Location::new(shift(at.row, rows), at.col)
        } else {
            Location::new(at.row, shift(at.col, cols))
        }
    };
    for (at, cell) in
        world.grids().filter(|(at, _)| !cut.contains(if of_rows { &at.row } else { &at.col }))
    {
        smaller[moved(at)] = cell.clone();
        for feature in world.features.at(at) {
            smaller.features.put(Fact { at: Some(moved(at)), ..feature.clone() });
        }
    }
    smaller.starts.clone_from(&world.starts);
    smaller.starts.iter_mut().for_each(|start| start.at = moved(start.at));
    (smaller.seed, smaller.energy, smaller.rounds) = (world.seed, world.energy, world.rounds);
    Some(smaller)
}
