//! Loading, carrying and unloading survivors.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Energy, Fact, Layer};

use super::REFUGE;
use super::survivors::damage;
use crate::families::Why;
use crate::game::Tracked;
use crate::limits;
use crate::world::{Census, Grid, Stacked};

/// The command, and the badge of an ambulance that has obeyed it.
pub const LOAD: &str = "load";

#[derive(Clone, Default)]
pub struct Ambulances(BTreeMap<AgentId, Load>);

#[derive(Clone, Copy)]
struct Load {
    /// Always one survivor.
    person: Stacked,
    /// The last round whose `survivors.decay` it has suffered, here or on the map.
    decayed: u32,
}

impl Load {
    fn lose(&mut self, loss: Energy) {
        if let Layer::Survivor { energy, .. } = &mut self.person.layer {
            *energy -= loss;
        }
    }

    fn decay(&mut self, game: &Tracked<'_>) {
        if std::mem::replace(&mut self.decayed, game.round()) < game.round() {
            self.lose(game.rules().survivors.decay);
        }
    }
}

impl Ambulances {
    pub fn carried(&self) -> Census {
        Census::of(self.0.values().map(|load| load.person.layer))
    }

    pub fn load(&mut self, game: &mut Tracked<'_>, agent: AgentId) -> Result<(), Why> {
        if self.0.contains_key(&agent) {
            return Err("already_loaded");
        }
        let person = game.restack(game.agent(agent).at, take_one).ok_or("nobody_on_top")?;
        self.0.insert(agent, Load { person, decayed: game.round() });
        Ok(())
    }

    pub fn unload(&mut self, game: &mut Tracked<'_>, agent: AgentId) -> Result<(), Why> {
        let (mut load, at) = (*self.0.get(&agent).ok_or("not_loaded")?, game.agent(agent).at);
        let is_refuge = game.world().features.get(at, REFUGE.form.name).is_some();
        if is_refuge && game.agent(agent).is_alive() {
            game.rescue(agent, load.person.layer);
        } else if game.world()[at].stack.len() < limits::LAYERS {
            load.decay(game);
            game.restack(at, |grid| grid.stack.push(load.person));
        } else {
            return Err("stack_is_full");
        }
        self.0.remove(&agent);
        game.unpin(agent, LOAD);
        Ok(())
    }

    /// Ambulances that have left the game put their survivor down. On a full stack they try again.
    pub fn drop_abandoned(&mut self, game: &mut Tracked<'_>) {
        let gone = self.0.keys().copied().filter(|&agent| !game.agent(agent).is_alive());
        for agent in Vec::from_iter(gone) {
            self.unload(game, agent).ok();
        }
    }

    pub fn weaken(&mut self, game: &mut Tracked<'_>) {
        for (&agent, load) in &mut self.0 {
            load.decay(game);
            let damage = damage(load.person.layer);
            load.lose(Energy(damage));
            let badge = Fact::new(LOAD).with("energy", load.person.layer.life().0);
            game.pin(agent, badge.with("damage", damage));
        }
    }
}

/// A member of a group leaves with its share of the energy, rounded up so that it lives.
fn take_one(grid: &mut Grid) -> Option<Stacked> {
    let top = grid.stack.last_mut()?;
    match &mut top.layer {
        Layer::Rubble { .. } => None,
        Layer::Survivor { .. } => grid.stack.pop(),
        Layer::Group { count, energy } => {
            let share = Energy(energy.0.div_ceil((*count).max(1)));
            (*count, *energy) = (count.saturating_sub(1), *energy - share);
            let (is_empty, serial) = (*count == 0, top.serial);
            grid.stack.pop_if(|_| is_empty);
            Some(Stacked {
                layer: Layer::Survivor { energy: share, damage: 0, mass: 0, mental: 0 },
                serial,
            })
        }
    }
}
