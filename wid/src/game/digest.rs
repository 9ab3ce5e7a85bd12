//! A SHA-256 chain over a game, in a frozen encoding of little-endian 32-bit words.
//!
//! It holds no names, timing, paths or dialect. Changing a word here breaks every stored replay.

use ares_protocol::{Action, AgentId, Fact, Layer, Location, Roster, Value};
use sha2::{Digest as _, Sha256};

use super::round::Round;
use super::{Agent, Event, Orders};
use crate::world::World;

#[derive(Clone, Default)]
pub(super) struct Digest([u8; 32]);

/// The next link of the chain.
struct Link(Sha256);

impl Digest {
    pub fn of_world(world: &World) -> Self {
        let mut digest = Self::default();
        digest.extend(|link| {
            link.place(Location::new(world.rows(), world.cols()));
            for (_, grid) in world.grids() {
                link.words([grid.kind as u32, grid.move_cost.0, grid.stack.len() as u32]);
                grid.layers().for_each(|layer| link.layer(layer));
            }
            world.features.iter().for_each(|(_, feature)| link.fact(feature));
        });
        digest
    }

    pub fn add_agent(&mut self, agent: &Agent) {
        self.extend(|link| {
            link.words([agent.member.team.0, agent.energy.0]);
            link.place(agent.at);
            agent.badges.iter().for_each(|badge| link.fact(badge));
        });
    }

    pub fn add_round(&mut self, round: &Round<'_>, agents: &[Agent], roster: &Roster) {
        self.extend(|link| {
            link.words([round.orders.len() as u32]);
            for &(id, orders) in &round.orders {
                let agent = &agents[id.index()];
                link.words([id.0, agent.energy.0]);
                link.place(agent.at);
                link.orders(orders, roster);
            }
            round.played.events.iter().for_each(|event| link.event(event));
        });
    }

    pub fn to_hex(&self) -> String {
        hex::encode(self.0)
    }

    fn extend(&mut self, fill: impl FnOnce(&mut Link)) {
        let mut link = Link(Sha256::new_with_prefix(self.0));
        fill(&mut link);
        self.0 = link.0.finalize().into();
    }
}

impl Link {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        words.into_iter().for_each(|word| self.0.update(word.to_le_bytes()));
    }

    fn place(&mut self, at: Location) {
        self.words([at.row as u32, at.col as u32]);
    }

    fn agents(&mut self, ids: &[AgentId]) {
        self.words([ids.len() as u32]);
        self.words(ids.iter().map(|id| id.0));
    }

    fn layer(&mut self, layer: Layer) {
        match layer {
            Layer::Rubble { agents, energy } => self.words([1, agents, energy.0]),
            Layer::Survivor { energy, damage, mass, mental } => {
                self.words([2, energy.0, damage, mass, mental])
            }
            Layer::Group { count, energy } => self.words([3, count, energy.0]),
        }
    }

    fn name(&mut self, name: &str) {
        self.words([name.len() as u32]);
        self.0.update(name);
    }

    fn fact(&mut self, Fact { name, at, values }: &Fact) {
        self.name(name);
        self.words([at.is_some().into(), values.len() as u32]);
        if let Some(at) = at {
            self.place(*at);
        }
        for (key, value) in values {
            self.name(key);
            match value {
                Value::Number(number) => self.words([1, *number]),
                Value::Word(word) => {
                    self.words([2]);
                    self.name(word);
                }
            }
        }
    }

    fn orders(&mut self, orders: &Orders, roster: &Roster) {
        // No action begins with this word, so orders without an error read as they always did.
        self.words(orders.has_error.then_some(7));
        match &orders.action {
            None => self.words([0]),
            Some(Action::Move { direction }) => {
                self.words([1]);
                self.place(direction.offset().into());
            }
            Some(Action::Dig) => self.words([2]),
            Some(Action::Save) => self.words([3]),
            Some(Action::Sleep) => self.words([4]),
            Some(Action::Observe { at }) => {
                self.words([5]);
                self.place(*at);
            }
            Some(Action::Family(command)) => {
                self.words([6]);
                self.fact(command);
            }
        }
        self.words([orders.messages.len() as u32]);
        for message in &orders.messages {
            let to: Vec<_> = message.to.iter().flat_map(|to| roster.named(to)).copied().collect();
            self.agents(&to);
            self.words([message.to.is_empty().into(), message.payload.0.len() as u32]);
            self.0.update(&message.payload.0);
        }
    }

    fn event(&mut self, event: &Event) {
        match event {
            Event::Dug { at, by } => {
                self.words([1]);
                self.place(*at);
                self.agents(by);
            }
            Event::Saved { at, by, people, alive, teams } => {
                self.words([2, *people, (*alive).into(), teams.len() as u32]);
                self.words(teams.iter().map(|team| team.0));
                self.place(*at);
                self.agents(by);
            }
            Event::Weakened { each } => self.words([3, each.0]),
            Event::Perished { at, people } => {
                self.words([4, *people as u32, (people >> 32) as u32]);
                self.place(*at);
            }
            Event::Died { agent, cause } => self.words([5, agent.0, *cause as u32]),
            Event::Failed { agent } => self.words([6, agent.0]),
            Event::Refused { agent, .. } => self.words([7, agent.0]),
            Event::Put { feature } => {
                self.words([8]);
                self.fact(feature);
            }
            Event::Removed { at, feature } => {
                self.words([9]);
                self.place(*at);
                self.name(feature);
            }
            Event::Turned { at, kind } => {
                self.words([10, *kind as u32]);
                self.place(*at);
            }
            Event::Restacked { at, layers } => {
                self.words([11, layers.len() as u32]);
                self.place(*at);
                layers.iter().for_each(|&layer| self.layer(layer));
            }
            Event::Pinned { agent, badge } => {
                self.words([12, agent.0]);
                self.fact(badge);
            }
            Event::Unpinned { agent, badge } => {
                self.words([13, agent.0]);
                self.name(badge);
            }
            Event::Scored { agent, points } => self.words([14, agent.0, *points]),
            Event::Heard { from, message, by } => {
                self.words([15, from.0, *message]);
                self.agents(by);
            }
        }
    }
}
