//! The whole world as an array, for a central critic.

use ares_protocol::{GridKind, Layer, Location};
use ares_wid::game::Game;

use crate::observer::layout::{
    cost_level, crowd_level, feature_level, rubble_level, share, value_of,
};
use crate::setup::Setup;

const CHANNELS: [&str; 12] = [
    "blocked", "deadly", "charging", "cost", "life", "alive", "layers", "rubble", "heaviest",
    "people", "energy", "time",
];

pub fn channels(setup: &Setup) -> usize {
    CHANNELS.len() + setup.teams + setup.layout.features.len()
}

pub fn names(setup: &Setup) -> Vec<String> {
    let teams = (1..=setup.teams).map(|team| format!("team_{team}"));
    let features = setup.layout.features.iter().map(|kind| kind.form.name.to_owned());
    CHANNELS.map(str::to_owned).into_iter().chain(teams).chain(features).collect()
}

/// `state` has the setup's shape.
pub fn write(setup: &Setup, game: &Game, state: &mut [f32]) {
    let (rows, cols, channels) = setup.state_shape();
    let places = Location::rectangle(0..rows as i32, 0..cols as i32);
    state.fill(0.0);
    for (at, cell) in places.zip(state.chunks_exact_mut(channels)) {
        if !game.world().contains(at) {
            cell[0] = 1.0;
            continue;
        }
        let (classic, rest) = cell.split_at_mut(CHANNELS.len());
        classic.copy_from_slice(&classic_channels(game, at));
        let (teams, features) = rest.split_at_mut(setup.teams);
        for (team, value) in teams.iter_mut().enumerate() {
            let here = game.agents_at(at).iter();
            let members = here.filter(|&&id| game.agent(id).member.team.index() == team);
            *value = value_of(crowd_level(members.count() as u32));
        }
        for fact in game.world().features.at(at) {
            let kind = setup.layout.features.iter().position(|kind| kind.form.name == fact.name);
            if let Some(kind) = kind {
                features[kind] = value_of(feature_level(fact));
            }
        }
    }
}

fn classic_channels(game: &Game, at: Location) -> [f32; CHANNELS.len()] {
    let (grid, rules) = (&game.world()[at], game.rules());
    let living = grid.layers().filter(|layer| layer.is_alive());
    let alive = living.map(Layer::people).fold(0, u32::saturating_add);
    let energy = game.agents_at(at).iter().map(|&id| game.agent(id).energy.0).min();
    [
        game.world().features.obstacle(at).is_some().into(),
        grid.kind.is_deadly().into(),
        (grid.kind == GridKind::Charging).into(),
        value_of(cost_level(grid.move_cost.0)),
        share(grid.life().0, 2048),
        share(alive, 16),
        share(grid.stack.len() as u32, 8),
        value_of(rubble_level(grid.top().map_or(0, Layer::lift))),
        value_of(rubble_level(grid.layers().map(Layer::lift).max().unwrap_or(0))),
        grid.top().is_some_and(|top| top.people() > 0).into(),
        share(energy.unwrap_or(0), rules.energy.max.max(rules.energy.initial).0),
        share(game.round(), rules.game.rounds),
    ]
}
