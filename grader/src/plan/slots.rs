//! Which games a plan has, and in which order.

use serde::{Deserialize, Serialize};

use super::{Plan, Role};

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

impl Plan {
    /// Every game, in the order of playing: seed by seed, so that a partial run is still even.
    pub fn slots(&self) -> Vec<Slot> {
        let playing = |wanted: &dyn Fn(Role) -> bool| -> Vec<usize> {
            let is_wanted =
                |&index: &usize| self.entries[index].plays() && wanted(self.entries[index].role);
            (0..self.entries.len()).filter(is_wanted).collect()
        };
        let students = playing(&|role| role == Role::Student);
        let alone = |role| role == Role::Baseline || (role == Role::Student && !self.head_to_head);
        let mut lineups: Vec<_> = playing(&alone).into_iter().map(|entry| vec![entry]).collect();
        for &first in students.iter().filter(|_| self.head_to_head) {
            lineups.extend(
                students
                    .iter()
                    .filter(|&&second| second != first)
                    .map(|&second| vec![first, second]),
            );
        }

        let mut slots = Vec::new();
        let seeds = self.seeds_per_world();
        for (seed, world) in
            (0..seeds).flat_map(|seed| (0..self.worlds.len()).map(move |world| (seed, world)))
        {
            for rules in 0..self.rules.len() {
                let slot =
                    |entries: &Vec<usize>| Slot { world, rules, seed, entries: entries.clone() };
                slots.extend(lineups.iter().map(slot));
            }
        }
        slots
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
