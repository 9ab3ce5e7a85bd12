//! What the members of a crew all know alike, since each sees every move of the others.
//!
//! One member is the guide, and the others step to where they last saw it. A guide that stands
//! still with nothing to do there hands the lead to the mate who may know the nearest site.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Energy, Location};

/// A guide hands over if a mate may know a site that is nearer than its own by more moves than this.
const FAR: u32 = 12;
/// Beyond this many moves, a guide hands over only if it knows no site at all.
const FARTHEST: u32 = 24;
/// The moves that stand for no site at all.
const NO_SITE: u32 = 60;

pub type Places = BTreeMap<AgentId, Location>;

/// What a guide showed by handing over: it knew no site within `moves` of `at`.
struct Handover {
    at: Location,
    round: u32,
    moves: u32,
}

pub struct Crew {
    /// Where each member stands, the agent itself among them.
    pub places: Places,
    pub guide: AgentId,
    /// The least energy that each member has. All compute the same, so they sleep together.
    pub energies: BTreeMap<AgentId, Energy>,
    /// The first round after the present sleep.
    pub wakes: u32,
    handovers: BTreeMap<AgentId, Handover>,
}

impl Crew {
    pub fn new(me: AgentId, places: Places, energy: Energy) -> Self {
        let guide = places.keys().next().copied().unwrap_or(me);
        let energies = places.keys().map(|&id| (id, energy)).collect();
        Self { places, guide, energies, wakes: 0, handovers: BTreeMap::new() }
    }

    /// Forgets the members that are not among `places`.
    pub fn keep(&mut self, places: &Places) {
        self.places.retain(|id, _| places.contains_key(id));
        self.energies.retain(|id, _| places.contains_key(id));
        if !places.contains_key(&self.guide) {
            self.guide = self.places.keys().next().copied().unwrap_or(self.guide);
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

    /// The mate whose nearest site may be nearest, and the fewest moves that this site can be away.
    fn next_guide(&self, round: u32) -> Option<(u32, AgentId)> {
        let fewest_moves = |id| {
            self.handovers.get(&id).map_or(0, |last| {
                let since = last.at.distance(self.guide_at()).max((round - last.round) / 2);
                last.moves.saturating_sub(since)
            })
        };
        let mates = self.places.keys().filter(|&&id| id != self.guide);
        let next = mates.min_by_key(|&&id| (fewest_moves(id), id < self.guide, id))?;
        Some((fewest_moves(*next), *next))
    }

    /// The guide hands over if its next site is further than this. `None` if no mate knows a site.
    pub fn longest_walk(&self, round: u32) -> Option<u32> {
        let (moves, _) = self.next_guide(round).filter(|&(moves, _)| moves <= FARTHEST)?;
        let walk = moves + FAR;
        Some(if walk > FARTHEST { NO_SITE } else { walk })
    }

    pub fn hand_over(&mut self, round: u32) {
        let moves = self.longest_walk(round).unwrap_or(NO_SITE);
        let next = self.next_guide(round).map_or(self.guide, |(_, id)| id);
        self.handovers.insert(self.guide, Handover { at: self.guide_at(), round, moves });
        self.guide = next;
    }
}
