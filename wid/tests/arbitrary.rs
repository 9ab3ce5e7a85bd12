//! Strategies for worlds, rules, orders and damaged files.

use ares_protocol::{
    Action, Address, AgentId, Direction, Energy, GridKind, Layer, Location, Message, RuleValue,
    TeamId,
};
use ares_wid::game::Orders;
use ares_wid::rules::{KEYS, Rules};
use ares_wid::world::{Grid, Levels, Stacked, Start, World};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Mostly small, so that things happen, and sometimes as large as a file may have it.
fn figure() -> impl Strategy<Value = u32> {
    prop_oneof![5 => 0..3u32, 10 => 0..40u32, 1 => Just(ares_wid::limits::FIGURE)]
}

fn grid() -> impl Strategy<Value = Grid> {
    let layer = (0..3, figure(), figure(), 0..3u32).prop_map(|(kind, energy, other, serial)| {
        let energy = Energy(energy);
        let layer = match kind {
            0 => Layer::Rubble { agents: other % 3, energy },
            1 => Layer::Group { count: other, energy },
            _ => Layer::Survivor { energy, damage: other, mass: serial, mental: other / 2 },
        };
        Stacked { layer, serial }
    });
    let kind = prop_oneof![Just(GridKind::Normal), select(GridKind::ALL.to_vec())];
    (kind, figure(), vec(layer, 0..5)).prop_map(|(kind, cost, stack)| Grid {
        kind,
        move_cost: Energy(cost),
        stack,
    })
}

fn start() -> impl Strategy<Value = Start> {
    let small = || option::of(1..3u32);
    ((0..3, 0..3), small(), small(), small()).prop_map(|(at, team, agent, count)| Start {
        at: at.into(),
        team: team.map(TeamId),
        agent,
        count: count.filter(|_| agent.is_none()),
    })
}

pub fn world() -> impl Strategy<Value = World> {
    let levels = any::<[u32; 3]>().prop_map(|[low, mid, high]| Levels { low, mid, high });
    let settings = (
        "([a-z{=#\"'][\\PC\n\t\"'\\\\]{0,9}[a-z\"'\\\\])?",
        option::of(0..=ares_wid::limits::SEED),
        option::of(1..99u32),
        option::of((1..99u32).prop_map(Energy)),
        option::of(levels),
    );
    (1..4, 1..4, vec(grid(), 9), vec(start(), 0..4), settings).prop_map(
        |(rows, cols, grids, mut starts, settings)| {
            let mut world = World::blank(rows, cols).unwrap();
            for (offset, grid) in (0..rows * cols).zip(grids) {
                world[Location::new(offset / cols, offset % cols)] = grid;
            }
            world[Location::new(0, 0)].kind = GridKind::Normal;
            starts.retain(|start| world.contains(start.at));
            world.starts = starts;
            (world.description, world.seed, world.rounds, world.energy, world.levels) = settings;
            world
        },
    )
}

/// Each key keeps its default or takes another value that it allows.
pub fn rules() -> impl Strategy<Value = Rules> {
    let values = "0 1 2 7 100 1000000 1000000000 true false none free all random chance \
                  charging_grids aegis-2024 aegis x_y presence one_team always";
    vec(any::<Index>(), KEYS.len()).prop_map(move |picks| {
        let mut rules = Rules::default();
        for (key, pick) in KEYS.iter().zip(picks) {
            let values = values.split_whitespace().map(RuleValue::from_bare);
            let mut allowed: Vec<_> =
                values.filter(|value| Rules::default().set(key.name, value).is_ok()).collect();
            allowed.extend(vec![(key.get)(&rules); allowed.len()]);
            rules.set(key.name, pick.get(&allowed)).unwrap();
        }
        rules
    })
}

pub fn orders() -> impl Strategy<Value = Orders> {
    let action = prop_oneof![
        2 => select(Direction::AROUND.to_vec()).prop_map(|direction| Action::Move { direction }),
        5 => select(vec![Action::Dig, Action::Dig, Action::Save, Action::Save, Action::Sleep]),
        1 => (-1..4, -1..4).prop_map(|at| Action::Observe { at: at.into() }),
    ];
    let message = vec((0..7u32).prop_map(|id| Address::Agent(AgentId(id))), 0..3)
        .prop_map(|to| Message { to, payload: "hi".into() });
    let failure = option::weighted(0.02, Just("it crashed".to_owned()));
    (option::weighted(0.9, action), vec(message, 0..2), failure).prop_map(
        |(action, messages, failure)| Orders { action, messages, failure, has_error: false },
    )
}

/// One of `samples` with a few stretches replaced by awkward bytes.
pub fn mutated(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let patch = prop_oneof![
        vec(any::<u8>(), 0..3),
        "[0-9]|[(),\\[\\]{}\"=.#\n é-]{1,2}|4294967295|-2147483648|9{20}"
            .prop_map(String::into_bytes),
    ];
    (select(samples), vec((any::<Index>(), 0..3usize, patch), 1..3)).prop_map(
        |(mut bytes, edits)| {
            for (at, length, patch) in edits {
                let start = at.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + length), patch);
            }
            bytes
        },
    )
}
