//! Which games a plan has, and in which order.

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::{Entry, EntryKind, Plan};

/// One game of the plan. The numbers are positions in the plan's lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub world: usize,
    pub rules: usize,
    /// A position in the world's seeds.
    pub seed: usize,
    /// One entry, or two in the order of their sides.
    pub entries: Vec<usize>,
}

impl Slot {
    /// The world, the rule set and the seed.
    pub fn setup(&self) -> (usize, usize, usize) {
        (self.world, self.rules, self.seed)
    }
}

impl Plan {
    /// Every game, in the order of playing: seed by seed, so that a partial run is still even.
    pub fn slots(&self) -> Vec<Slot> {
        let playing = self.entries.iter().enumerate().filter(|(_, entry)| entry.plays());
        let is_paired = |entry: &Entry| entry.kind == EntryKind::Student && self.head_to_head;
        let alone =
            playing.clone().filter(|(_, it)| it.kind != EntryKind::Reference && !is_paired(it));
        let pairs = playing.filter(|(_, it)| is_paired(it)).map(|(index, _)| index).permutations(2);
        let lineups = alone.map(|(index, _)| vec![index]).chain(pairs).collect_vec();
        iproduct!(0..self.seeds_per_world(), 0..self.worlds.len(), 0..self.rules.len(), &lineups)
            .map(|(seed, world, rules, entries)| Slot {
                world,
                rules,
                seed,
                entries: entries.clone(),
            })
            .collect()
    }

    pub fn seed(&self, slot: &Slot) -> u64 {
        self.worlds[slot.world].seeds[slot.seed]
    }

    pub fn describe(&self, slot: &Slot) -> String {
        let names: Vec<_> = slot.entries.iter().map(|&entry| self.entries[entry].name()).collect();
        let (world, rules) = (&self.worlds[slot.world].name, &self.rules[slot.rules].name);
        format!("{} on {world} under {rules}, seed {}", names.join(" against "), self.seed(slot))
    }
}
