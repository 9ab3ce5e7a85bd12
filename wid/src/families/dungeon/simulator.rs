//! A dungeon in play: agents attack, spring traps and take items, and then the hunters act.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{AgentId, Energy, Fact, Location};

use super::between;
use super::features::lock_of;
use super::hunters::Hunters;
use super::scatter::{room, scatter};
use super::scenes::Scenes;
use crate::families::{Simulator, Why};
use crate::game::{Game, Tracked};
use crate::rules::Rules;
use crate::world::World;

#[derive(Clone)]
pub struct Dungeon {
    hunters: Hunters,
    /// The doors that are still shut, by lock.
    doors: BTreeMap<u32, Vec<Location>>,
    goals_left: usize,
    /// Where each agent stood a round ago. A trap hurts only on the step onto it.
    stood: BTreeMap<AgentId, Location>,
}

/// The goals that a game on this world has, at most.
pub fn goals(world: &World, rules: &Rules) -> usize {
    match world.features.named("goal").count() {
        0 if world.scatter => room(world).len().min(rules.dungeon.goals as usize),
        own => own,
    }
}

pub fn most_points(world: &World, rules: &Rules) -> u64 {
    match goals(world, rules) as u64 {
        0 => 0,
        goals => goals * u64::from(rules.dungeon.goal_points) + u64::from(rules.dungeon.bonus),
    }
}

impl Dungeon {
    pub fn start(game: &mut Tracked<'_>) -> Self {
        let scenes = Scenes::of(game.world());
        if game.world().scatter {
            scatter(game, &scenes);
        }
        let features = game.world().features.iter();
        for fact in Vec::from_iter(features.filter_map(|(at, fact)| completed(game, at, fact))) {
            game.put(fact);
        }
        let mut doors = BTreeMap::<_, Vec<_>>::new();
        for (at, door) in game.world().features.named("door") {
            doors.entry(lock_of(door)).or_default().push(at);
        }
        let goals_left = game.world().features.named("goal").count();
        Self { hunters: Hunters::new(game, scenes), doors, goals_left, stood: BTreeMap::new() }
    }

    fn spring_trap(&mut self, game: &mut Tracked<'_>, agent: AgentId) {
        let at = game.agent(agent).at;
        let damage = game.world().features.get(at, "trap").and_then(|trap| trap.number("damage"));
        if self.stood.insert(agent, at) != Some(at)
            && let Some(damage) = damage
        {
            game.wound(agent, Energy(damage));
        }
    }

    /// Of several agents that arrive together, a random draw decides who gets there first.
    fn take_items(&mut self, game: &mut Tracked<'_>, at: Location) {
        let luck = game.luck_for("dungeon.finder").with(game.round()).at(at);
        let Some(finder) = luck.pick(game.agents_at(at)) else { return };
        if let Some(key) = game.remove(at, "key") {
            for door in self.doors.remove(&lock_of(&key)).into_iter().flatten() {
                game.remove(door, "door");
            }
        }
        if game.remove(at, "weapon").is_some() {
            let percent = 100 + u64::from(game.rules().dungeon.weapon_percent);
            let raised = (u64::from(damage_of(game, finder)) * percent).div_ceil(100);
            game.pin(finder, arms(u32::try_from(raised).unwrap_or(u32::MAX)));
        }
        if game.remove(at, "goal").is_some() {
            self.goals_left -= 1;
            let rules = &game.rules().dungeon;
            let points = rules.goal_points + if self.goals_left == 0 { rules.bonus } else { 0 };
            game.award(finder, points);
        }
    }
}

impl Simulator for Dungeon {
    fn equip(&mut self, game: &mut Tracked<'_>, agent: AgentId) {
        self.stood.insert(agent, game.agent(agent).at);
        game.pin(agent, arms(game.rules().dungeon.damage));
    }

    fn drop_in(&mut self, game: &mut Tracked<'_>, hunter: &Fact) {
        self.hunters.admit(game, hunter, &BTreeSet::new());
    }

    fn obey(&mut self, game: &mut Tracked<'_>, agent: AgentId, attack: &Fact) -> Result<(), Why> {
        let from = game.agent(agent).at;
        let at = attack.at.filter(|&at| from.distance(at) <= 1).ok_or("out_of_range")?;
        let damage = damage_of(game, agent);
        self.hunters.hit(game, at, damage)
    }

    fn simulate(&mut self, game: &mut Tracked<'_>) {
        for agent in (0..game.agents().len()).map(AgentId::from_index) {
            if game.agent(agent).is_alive() {
                self.spring_trap(game, agent);
                self.take_items(game, game.agent(agent).at);
            }
        }
        self.hunters.hunt(game);
    }

    fn offers_points(&self, _game: &Game) -> bool {
        self.goals_left > 0
    }
}

/// Adds the figures that a map's symbol cannot give, so that agents always hear them.
fn completed(game: &Game, at: Location, fact: &Fact) -> Option<Fact> {
    let rules = &game.rules().dungeon;
    let (key, figure) = match &*fact.name {
        "door" | "key" => ("lock", lock_of(fact)),
        "trap" => {
            let bounds = between(rules.trap_damage_min, rules.trap_damage_max);
            let drawn = game.luck_for("dungeon.trap_damage").at(at).within(bounds);
            ("damage", fact.number("damage").unwrap_or(drawn).max(1))
        }
        _ => return None,
    };
    Some(fact.clone().with(key, figure))
}

fn arms(damage: u32) -> Fact {
    Fact::new("arms").with("damage", damage)
}

fn damage_of(game: &Game, agent: AgentId) -> u32 {
    game.agent(agent).badge("arms").and_then(|arms| arms.number("damage")).unwrap_or_default()
}
