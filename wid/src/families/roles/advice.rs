//! What a team lacks for a world.

use ares_protocol::Layer;

use super::BLOCKADE;
use crate::rules::Rules;
use crate::world::World;
use crate::world::advice::{Advice, first_of};

pub fn advice(world: &World, rules: &Rules) -> Vec<Advice> {
    let ambulances = rules.roles.ambulances;
    if ambulances == 0 && rules.fixed_team_size().is_some() {
        return vec![(None, "nobody can be rescued: roles.ambulances is 0".to_owned())];
    }
    let max_lift = rules.rubble.max_lift.unwrap_or(u32::MAX);
    let too_heavy = world.grids().filter_map(|(at, grid)| {
        let agents = grid.layers().map(Layer::lift).max()?.min(max_lift);
        // Rubble that is too heavy for the whole team has a warning already.
        let cause = || {
            format!("rubble at {at} needs {agents} agents, but roles.ambulances is {ambulances}")
        };
        (ambulances > 0 && agents > ambulances && agents <= rules.game.agents)
            .then(|| (at, cause()))
    });
    let for_ever = world.features.named(BLOCKADE.form.name).filter(|_| rules.roles.police == 0);
    let for_ever =
        for_ever.map(|(at, _)| (at, format!("the blockade at {at} stays: roles.police is 0")));
    [first_of(too_heavy), first_of(for_ever)].into_iter().flatten().collect()
}
