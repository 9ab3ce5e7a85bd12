//! What the members of a crew all know alike, since each sees every move of the others.
//!
//! One member is the guide, and the others step to where they last saw it. A guide that stands
//! still with nothing to do there hands the lead to the next id.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Energy, Location};

pub struct Crew {
    /// Where each member stands, the agent itself among them.
    pub places: BTreeMap<AgentId, Location>,
    pub guide: AgentId,
    /// The least energy that each member has. All compute the same, so they sleep together.
    pub energies: BTreeMap<AgentId, Energy>,
    /// The first round after the present sleep.
    pub wakes: u32,
}

impl Crew {
    pub fn new(me: AgentId, places: BTreeMap<AgentId, Location>, energy: Energy) -> Self {
        let guide = places.keys().next().copied().unwrap_or(me);
        let energies = places.keys().map(|&id| (id, energy)).collect();
        Self { places, guide, energies, wakes: 0 }
    }

    /// Forgets the members that are not among `places`.
    pub fn keep(&mut self, places: &BTreeMap<AgentId, Location>) {
        self.places.retain(|id, _| places.contains_key(id));
        self.energies.retain(|id, _| places.contains_key(id));
        if !places.contains_key(&self.guide) {
            self.hand_over();
        }
    }

    /// The energy of the weakest member.
    pub fn energy(&self) -> u32 {
        self.energies.values().min().map_or(0, |energy| energy.0)
    }

    pub fn size(&self) -> usize {
        self.places.len()
    }

    pub fn guide_at(&self) -> Location {
        self.places[&self.guide]
    }

    pub fn is_together(&self) -> bool {
        self.places.values().all(|&at| at == self.guide_at())
    }

    pub fn hand_over(&mut self) {
        let later = self.places.keys().filter(|&&id| id > self.guide);
        self.guide = later.chain(self.places.keys()).next().copied().unwrap_or(self.guide);
    }
}
