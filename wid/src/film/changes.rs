//! What the rule families changed, kept so that any round can be looked up without a rule.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Fact, GridKind, Layer, Location, Name};

use super::Film;
use crate::game::Event;
use crate::world::{Features, Stacked, put_by_name};

/// Each new value, with the round that brought it.
type History<T> = Vec<(u32, T)>;
/// By name. `None` is a removal.
type Facts = BTreeMap<Name, History<Option<Fact>>>;

#[derive(Default)]
pub(super) struct Changes {
    kinds: BTreeMap<Location, History<GridKind>>,
    stacks: BTreeMap<Location, History<Vec<Layer>>>,
    features: BTreeMap<Location, Facts>,
    badges: BTreeMap<AgentId, Facts>,
}

fn latest<T>(history: &History<T>, round: u32) -> Option<&(u32, T)> {
    history[..history.partition_point(|(when, _)| *when <= round)].last()
}

fn note<K: Ord>(all: &mut BTreeMap<K, Facts>, holder: K, name: Name, change: (u32, Option<Fact>)) {
    all.entry(holder).or_default().entry(name).or_default().push(change);
}

fn updated(start: &[Fact], changes: Option<&Facts>, round: u32) -> Vec<Fact> {
    let mut facts = start.to_vec();
    for (name, history) in changes.into_iter().flatten() {
        match latest(history, round) {
            Some((_, Some(fact))) => drop(put_by_name(&mut facts, fact.clone())),
            Some((_, None)) => facts.retain(|fact| fact.name != *name),
            None => {}
        }
    }
    facts
}

impl Changes {
    /// Keeps an event that changes a cell or a badge. Returns one that viewers list, such as a rescue.
    pub fn take(&mut self, round: u32, event: Event) -> Option<Event> {
        match event {
            Event::Turned { at, kind } => self.kinds.entry(at).or_default().push((round, kind)),
            Event::Restacked { at, layers } => {
                self.stacks.entry(at).or_default().push((round, layers))
            }
            Event::Put { feature } => {
                note(&mut self.features, feature.at?, feature.name.clone(), (round, Some(feature)))
            }
            Event::Removed { at, feature } => note(&mut self.features, at, feature, (round, None)),
            Event::Pinned { agent, badge } => {
                note(&mut self.badges, agent, badge.name.clone(), (round, Some(badge)))
            }
            Event::Unpinned { agent, badge } => note(&mut self.badges, agent, badge, (round, None)),
            Event::Refused { .. } | Event::Heard { .. } => {}
            other => return Some(other),
        }
        None
    }

    /// The cells whose kind or stack a family ever changes.
    pub fn grids(&self) -> impl Iterator<Item = Location> {
        self.kinds.keys().chain(self.stacks.keys()).copied()
    }

    pub fn kind(&self, round: u32, at: Location) -> Option<GridKind> {
        latest(self.kinds.get(&at)?, round).map(|(_, kind)| *kind)
    }

    /// Puts in the last stack that a family left there, and returns its round, or 0 for none.
    pub fn restack(&self, round: u32, at: Location, stack: &mut Vec<Stacked>) -> u32 {
        let Some((when, layers)) = self.stacks.get(&at).and_then(|stacks| latest(stacks, round))
        else {
            return 0;
        };
        let serials = stack.iter().map(|stacked| stacked.serial).chain(std::iter::repeat(0));
        let layers = layers.iter().rev().zip(serials);
        *stack = layers.map(|(&layer, serial)| Stacked { layer, serial }).collect();
        *when
    }

    pub fn update_features(&self, round: u32, features: &mut Features) {
        for (&at, changes) in &self.features {
            features.replace(at, updated(features.at(at), Some(changes), round));
        }
    }

    pub fn badges(&self, round: u32, agent: AgentId) -> Vec<Fact> {
        updated(&[], self.badges.get(&agent), round)
    }
}

impl Film {
    /// The features on one cell.
    pub fn features_after(&self, round: u32, at: Location) -> Vec<Fact> {
        updated(self.world().features.at(at), self.changes.features.get(&at), round)
    }
}
