//! The fire in one game. A round touches only what burns and what that can ignite.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{AgentId, Direction, Energy, Fact, GridKind, Location};

use super::burning_cell::{BurningCell, Contents};
use super::features::{ASHES, BLAZE, DOUSED, HYDRANT, SMOKE, is_fuel};
use super::fuel_map::{FuelMap, Ground};
use super::rays::RAYS;
use super::{Spread, add_features};
use crate::families::{Shown, Simulator, Why};
use crate::game::{Game, Tracked};

const TANK: &str = "tank";

#[derive(Clone)]
struct Fire {
    fuel_map: FuelMap,
    blazes: BTreeMap<Location, BurningCell>,
    smoking: BTreeSet<Location>,
    /// The radiation on each cell in kW/m², while it is being summed. Otherwise all 0.
    incident: Vec<f64>,
}

pub(super) fn start(game: &mut Tracked<'_>) -> Box<dyn Simulator> {
    for feature in add_features::missing_features(game.world(), game.seed()) {
        game.put(feature);
    }
    let (world, fuel_map) = (game.world(), FuelMap::of(game.world()));
    let marked = |name| world.features.places(name);
    let can_burn = |&at: &Location| fuel_map.at(at) == Ground::Spent;
    let on_fire = world.grids().filter(|(_, grid)| grid.kind == GridKind::Fire).map(|(at, _)| at);
    let alight: BTreeSet<_> = on_fire.chain(marked(BLAZE)).filter(can_burn).collect();
    let smoking = marked(SMOKE).filter(|at| can_burn(at) && !alight.contains(at)).collect();
    let incident = vec![0.0; fuel_map.count()];
    let mut fire = Fire { fuel_map, blazes: BTreeMap::new(), smoking, incident };
    alight.into_iter().for_each(|at| fire.ignite(game, at));
    Box::new(fire)
}

impl Simulator for Fire {
    fn equip(&mut self, game: &mut Tracked<'_>, agent: AgentId) {
        fill_tank(game, agent, game.rules().fire.tank);
    }

    fn obey(&mut self, game: &mut Tracked<'_>, agent: AgentId, command: &Fact) -> Result<(), Why> {
        match command.at {
            Some(at) => self.extinguish(game, agent, at),
            None => refill(game, agent),
        }
    }

    fn simulate(&mut self, game: &mut Tracked<'_>) {
        self.burn(game);
        for at in std::mem::take(&mut self.smoking) {
            self.ignite(game, at);
        }
        self.harm(game);
        let caught = match game.rules().fire.spread {
            Spread::Random => self.caught_by_chance(game),
            _ => self.caught_by_radiation(),
        };
        for at in caught {
            self.fuel_map.spend(at);
            if !is_fireproof(game, at) {
                self.smoking.insert(at);
                game.put(Fact::placed(SMOKE, at));
            }
        }
    }
}

impl Fire {
    fn ignite(&mut self, game: &mut Tracked<'_>, at: Location) {
        let rules = &game.rules().fire;
        let rays = match rules.spread {
            Spread::Random => &RAYS[..Direction::AROUND.len()],
            _ => &RAYS[..],
        };
        let contents = Contents::drawn(game.seed(), at, rules);
        let mut blaze = BurningCell::new(contents, self.fuel_map.exposed(at, rays));
        blaze.burn(rules.seconds);
        if let Some(feature) = blaze.changed_feature(at) {
            game.put(feature);
        }
        game.remove(at, SMOKE);
        game.turn_into(at, GridKind::Fire);
        self.blazes.insert(at, blaze);
    }

    fn burn(&mut self, game: &mut Tracked<'_>) {
        self.blazes.retain(|&at, blaze| {
            if blaze.is_burnt_out() {
                put_out(game, at, ASHES);
                return false;
            }
            blaze.burn(game.rules().fire.seconds);
            if let Some(feature) = blaze.changed_feature(at) {
                game.put(feature);
            }
            true
        });
    }

    fn harm(&self, game: &mut Tracked<'_>) {
        let harm = game.rules().fire.harm;
        for &at in self.blazes.keys() {
            if game.world()[at].life() > Energy::ZERO {
                game.restack(at, |grid| grid.weaken(harm));
            }
        }
    }

    fn caught_by_chance(&self, game: &Game) -> Vec<Location> {
        let luck = game.luck_for("fire.spread").with(game.round());
        let chance = game.rules().fire.chance_percent;
        let mut caught = BTreeSet::new();
        for (&from, blaze) in &self.blazes {
            caught.extend(blaze.exposed.iter().map(|&(at, _)| at).filter(|&at| {
                self.fuel_map.at(at) != Ground::Spent
                    && luck.at(at).at(from).within(1..=100) <= chance
            }));
        }
        Vec::from_iter(caught)
    }

    /// Equation 5, with each blaze at its own temperature.
    fn caught_by_radiation(&mut self) -> Vec<Location> {
        let mut warmed = Vec::new();
        for blaze in self.blazes.values_mut() {
            blaze.exposed.retain(|&(at, _)| self.fuel_map.at(at) != Ground::Spent);
            let radiation = blaze.radiation();
            for &(at, view_factor) in &blaze.exposed {
                let incident = &mut self.incident[self.fuel_map.offset(at)];
                if *incident == 0.0 {
                    warmed.push(at);
                }
                *incident += view_factor * radiation;
            }
        }
        warmed.retain(|&at| {
            let incident = std::mem::take(&mut self.incident[self.fuel_map.offset(at)]);
            matches!(self.fuel_map.at(at), Ground::Fuel(material) if incident > material.threshold())
        });
        warmed
    }

    fn extinguish(
        &mut self,
        game: &mut Tracked<'_>,
        agent: AgentId,
        at: Location,
    ) -> Result<(), Why> {
        let (rules, firefighter) = (&game.rules().fire, game.agent(agent));
        let water = firefighter.badge(TANK).and_then(|tank| tank.number("water")).unwrap_or(0);
        let litres = water.min(rules.jet);
        if firefighter.at.distance(at) > rules.range {
            return Err("out_of_range");
        }
        if litres == 0 {
            return Err("tank_is_empty");
        }
        let is_doused = self.smoking.remove(&at)
            || self.blazes.get_mut(&at).ok_or("nothing_burns")?.cool(litres);
        if is_doused {
            self.blazes.remove(&at);
            put_out(game, at, DOUSED);
        }
        fill_tank(game, agent, water - litres);
        Ok(())
    }
}

/// Such as a hydrant, or a refuge that another family has put on fuel.
fn is_fireproof(game: &Game, at: Location) -> bool {
    game.world().features.at(at).iter().any(|it| !is_fuel(it) && Shown::of(it) == Shown::Fixed)
}

fn put_out(game: &mut Tracked<'_>, at: Location, remains: &'static str) {
    game.remove(at, SMOKE);
    if game.remove(at, BLAZE).is_some() {
        game.turn_into(at, GridKind::Normal);
    }
    game.put(Fact::placed(remains, at));
}

fn refill(game: &mut Tracked<'_>, agent: AgentId) -> Result<(), Why> {
    if !game.world().features.near(game.agent(agent).at, 1).any(|(_, it)| it.name == HYDRANT) {
        return Err("no_hydrant");
    }
    fill_tank(game, agent, game.rules().fire.tank);
    Ok(())
}

fn fill_tank(game: &mut Tracked<'_>, agent: AgentId, water: u32) {
    let capacity = game.rules().fire.tank;
    game.pin(agent, Fact::new(TANK).with("water", water).with("capacity", capacity));
}
