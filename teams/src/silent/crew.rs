//! What the members of a crew all know alike, since each sees every move of the others.
//!
//! One member is the guide, and the others step to where they last saw it. A guide that stands
//! still with nothing to do there hands the lead to the next id.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Location};

pub struct Crew {
    /// Where each member stands, the agent itself among them.
    pub places: BTreeMap<AgentId, Location>,
    pub guide: AgentId,
    /// A low guess at the energy of every member. All compute the same, so they sleep together.
    pub energy: u32,
    /// The first round after the present sleep.
    pub wakes: u32,
    /// The digs so far. The diggers take turns by this count.
    pub digs: usize,
}

impl Crew {
    pub fn new(me: AgentId, places: BTreeMap<AgentId, Location>, energy: u32) -> Self {
        let guide = places.keys().next().copied().unwrap_or(me);
        Self { places, guide, energy, wakes: 0, digs: 0 }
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
