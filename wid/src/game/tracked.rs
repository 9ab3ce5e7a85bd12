//! The only way in which a rule family changes a game. Each change is recorded as an event, so
//! digests, replays and viewers follow without knowing the family.

use std::collections::BTreeSet;
use std::ops::Deref;

use ares_protocol::{AgentId, Energy, Fact, GridKind, Layer, Location};

use super::{Event, Game};
use crate::luck::Luck;
use crate::world::{Census, Grid, put_by_name};

pub struct Tracked<'a> {
    game: &'a mut Game,
    events: &'a mut Vec<Event>,
    wounded: Vec<AgentId>,
    restacked: BTreeSet<Location>,
}

impl Deref for Tracked<'_> {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.game
    }
}

impl Game {
    /// The draws for one `purpose`, such as `"fire.fuel"`. Key them by place, agent or round.
    pub(crate) fn luck_for(&self, purpose: &str) -> Luck {
        Luck::named(self.seed, purpose)
    }
}

impl<'a> Tracked<'a> {
    pub(super) fn new(game: &'a mut Game, events: &'a mut Vec<Event>) -> Self {
        Self { game, events, wounded: Vec::new(), restacked: BTreeSet::new() }
    }

    /// Records the stacks as they now stand, and returns who was wounded.
    pub(super) fn finish(self) -> Vec<AgentId> {
        let restacked = self.restacked.into_iter();
        let event = |at| Event::Restacked { at, layers: self.game.world[at].layers().collect() };
        self.events.extend(restacked.map(event));
        self.wounded
    }

    /// Puts a feature on its cell, in place of one of the same kind.
    pub fn put(&mut self, feature: Fact) {
        if self.game.world.features.put(feature.clone()) {
            self.events.push(Event::Put { feature });
        }
    }

    pub fn remove(&mut self, at: Location, feature: &str) -> Option<Fact> {
        let removed = self.game.world.features.remove(at, feature)?;
        self.events.push(Event::Removed { at, feature: removed.name.clone() });
        Some(removed)
    }

    pub fn turn_into(&mut self, at: Location, kind: GridKind) {
        if std::mem::replace(&mut self.game.world[at].kind, kind) != kind {
            self.events.push(Event::Turned { at, kind });
        }
    }

    /// Changes the stack of a cell, and no other part of it. Layers past the limit fall off.
    pub fn restack<T>(&mut self, at: Location, change: impl FnOnce(&mut Grid) -> T) -> T {
        let grid = &mut self.game.world[at];
        let (stack, before) = (grid.stack.clone(), Census::of(grid.layers()));
        let result = change(grid);
        grid.stack.truncate(crate::limits::LAYERS);
        if grid.stack == stack {
            return result;
        }
        let (after, is_other_top) = (Census::of(grid.layers()), grid.stack.len() != stack.len());
        let Census { alive, dead, rubble } = self.game.buried + after;
        self.game.buried = Census {
            alive: alive - before.alive,
            dead: dead - before.dead,
            rubble: rubble - before.rubble,
        };
        let people =
            before.alive.saturating_sub(after.alive).min(after.dead.saturating_sub(before.dead));
        if people > 0 {
            self.events.push(Event::Perished { at, people });
        }
        if after.alive > 0 && before.alive == 0 && !self.game.inhabited.contains(&at) {
            self.game.inhabited.push(at);
        }
        self.game.cell_state_mut(at).layers_removed += u32::from(is_other_top);
        self.restacked.insert(at);
        result
    }

    /// Credits `by` with the people of `layer`, which an earlier [`Self::restack`] took away.
    pub fn rescue(&mut self, by: AgentId, layer: Layer) {
        let at = self.agent(by).at;
        self.game.credit(at, vec![by], layer, layer.life(), self.events);
        // A rescue alone would read as taking this cell's top layer.
        self.restacked.insert(at);
    }

    /// Gives an agent a badge, in place of one of the same name. It hears its badges each turn.
    pub fn pin(&mut self, agent: AgentId, badge: Fact) {
        if put_by_name(&mut self.game.agents[agent.index()].badges, badge.clone()) {
            self.events.push(Event::Pinned { agent, badge });
        }
    }

    pub fn unpin(&mut self, agent: AgentId, badge: &str) -> Option<Fact> {
        let badges = &mut self.game.agents[agent.index()].badges;
        let removed = badges.remove(badges.iter().position(|fact| fact.name == badge)?);
        self.events.push(Event::Unpinned { agent, badge: removed.name.clone() });
        Some(removed)
    }

    /// Has an agent pay for its command, beyond `energy.action`.
    pub fn charge(&mut self, agent: AgentId, cost: Energy) {
        self.game.charge(&[agent], cost);
    }

    /// Takes energy from an agent. At 0 it dies as the round ends.
    pub fn wound(&mut self, agent: AgentId, loss: Energy) {
        self.game.charge(&[agent], loss);
        self.wounded.push(agent);
    }

    /// Gives the agent's team points for something other than a rescue.
    pub fn award(&mut self, agent: AgentId, points: u32) {
        let team = self.agent(agent).member.team;
        self.game.teams[team.index()].bonus += u64::from(points);
        self.events.push(Event::Scored { agent, points });
    }
}
