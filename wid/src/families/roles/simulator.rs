//! The roles family in one game.

use ares_protocol::{Action, AgentId, Fact, Location};

use super::ambulances::{Ambulances, LOAD};
use super::role::Role;
use super::{BLOCKADE, REFUGE, WORK, mail, survivors};
use crate::families::{Simulator, Why};
use crate::game::{Delivery, Game, Tracked};
use crate::generator::pick_at_random;
use crate::world::Census;

#[derive(Clone, Default)]
struct Services {
    ambulances: Ambulances,
    /// The blockades that have gone in this round. Whoever also worked on one has not failed.
    cleared: Vec<Location>,
}

pub fn start(game: &mut Tracked<'_>) -> Box<dyn Simulator> {
    let blockades = game.world().features.named(BLOCKADE.form.name).map(|(_, fact)| fact);
    for drawn in Vec::from_iter(blockades.filter(|fact| fact.number(WORK).is_none()).cloned()) {
        game.put(drawn.with(WORK, game.rules().roles.blockade_work));
    }
    if !game.world().features.has(REFUGE.form.name) {
        makeshift_refuges(game)
            .into_iter()
            .for_each(|at| game.put(Fact::placed(REFUGE.form.name, at)));
    }
    Box::<Services>::default()
}

/// At the start places, since agents can surely reach those. Anywhere, if the world names none.
fn makeshift_refuges(game: &Game) -> Vec<Location> {
    let (world, luck) = (game.world(), game.luck_for("roles.refuges"));
    let mut places = Vec::from_iter(world.starts.iter().map(|start| start.at));
    places.retain(|&at| world.is_open(at));
    places.sort_unstable();
    places.dedup();
    if places.is_empty() {
        places.extend(world.grids().map(|(at, _)| at).filter(|&at| world.is_open(at)));
    }
    pick_at_random(places, game.rules().roles.refuges as usize, luck)
}

impl Services {
    fn clear(&mut self, game: &mut Tracked<'_>, agent: AgentId, at: Location) -> Result<(), Why> {
        if game.agent(agent).at.distance(at) > 1 {
            return Err("out_of_range");
        }
        let Some(blockade) = game.world().features.get(at, BLOCKADE.form.name) else {
            return if self.cleared.contains(&at) { Ok(()) } else { Err("no_blockade") };
        };
        match blockade.number(WORK) {
            Some(work @ 2..) => game.put(blockade.clone().with(WORK, work - 1)),
            _ => {
                game.remove(at, BLOCKADE.form.name);
                self.cleared.push(at);
            }
        }
        Ok(())
    }
}

impl Simulator for Services {
    fn equip(&mut self, game: &mut Tracked<'_>, agent: AgentId) {
        let role = Role::of(game, agent);
        game.pin(agent, role.describe(Fact::new("role"), "name"));
        if role.forbids(&Fact::new(crate::families::fire::REFILL).into()).is_some() {
            game.unpin(agent, "tank");
        }
    }

    fn brief(&self, game: &Game, agent: AgentId, facts: &mut Vec<Fact>) {
        let member = |&id: &AgentId| {
            Role::of(game, id).describe(Fact::new("member").with("id", id.0), "role")
        };
        facts.extend(game.roster().team_of(agent).iter().map(member));
    }

    fn forbids(&self, game: &Game, agent: AgentId, action: &Action) -> Option<Why> {
        Role::of(game, agent).forbids(action)
    }

    fn obey(&mut self, game: &mut Tracked<'_>, agent: AgentId, command: &Fact) -> Result<(), Why> {
        match command.at {
            Some(at) => self.clear(game, agent, at),
            None if command.name == LOAD => self.ambulances.load(game, agent),
            None => self.ambulances.unload(game, agent),
        }
    }

    fn simulate(&mut self, game: &mut Tracked<'_>) {
        self.cleared.clear();
        self.ambulances.drop_abandoned(game);
        self.ambulances.weaken(game);
        survivors::suffer_damage(game);
    }

    fn sense(&self, game: &Game, agent: AgentId, facts: &mut Vec<Fact>) {
        facts.extend(survivors::calls(game, agent));
    }

    fn sort_mail(
        &self,
        game: &Game,
        mail: &mut [Delivery<'_>],
        notes: &mut Vec<(AgentId, String)>,
    ) {
        mail::sort(game, mail, notes);
    }

    fn carried(&self) -> Census {
        self.ambulances.carried()
    }
}
