//! The survivors on the map: what their injuries cost them, and their calls for help.

use ares_protocol::{AgentId, Energy, Fact, Layer, Location};

use super::role::{Role, Service};
use crate::game::{Game, Tracked};
use crate::world::Grid;

pub fn damage(layer: Layer) -> u32 {
    if let Layer::Survivor { damage, .. } = layer { damage } else { 0 }
}

pub fn suffer_damage(game: &mut Tracked<'_>) {
    let is_hurt = |layer: Layer| layer.is_alive() && damage(layer) > 0;
    let hurt =
        game.inhabited().iter().copied().filter(|&at| game.world()[at].layers().any(is_hurt));
    for at in Vec::from_iter(hurt) {
        game.restack(at, |grid| {
            for stacked in &mut grid.stack {
                if let Layer::Survivor { energy, damage, .. } = &mut stacked.layer {
                    *energy -= Energy(*damage);
                }
            }
        });
    }
}

/// One for each cell within earshot where somebody is alive, row by row.
pub fn calls(game: &Game, listener: AgentId) -> impl Iterator<Item = Fact> {
    let (world, centre) = (game.world(), game.agent(listener).at);
    let is_trained = Role::of(game, listener) == Role::field(Service::Ambulance);
    let earshot = game.rules().roles.earshot as i32;
    let span =
        move |middle: i32, side: i32| (middle - earshot).max(0)..side.min(middle + earshot + 1);
    Location::rectangle(span(centre.row, world.rows()), span(centre.col, world.cols()))
        .filter_map(move |at| call(at, &world[at], is_trained))
}

/// An ambulance also hears the state of the uppermost living person.
fn call(at: Location, grid: &Grid, is_trained: bool) -> Option<Fact> {
    let (depth, caller) = grid.layers().enumerate().find(|(_, layer)| layer.is_alive())?;
    let call = Fact::placed("call", at);
    if !is_trained {
        return Some(call);
    }
    let rubble = grid.layers().take(depth).filter(|layer| layer.people() == 0).count();
    let call = call.with("buriedness", rubble as u32).with("damage", damage(caller));
    Some(call.with("energy", caller.life().0.div_ceil(caller.people().max(1))))
}
