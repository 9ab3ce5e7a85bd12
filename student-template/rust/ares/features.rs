//! The briefing's features, and the others as they were when last in sight.

use std::collections::BTreeMap;

use crate::{Fact, Location};

#[derive(Clone, Debug)]
pub struct Features {
    legend: BTreeMap<String, Legend>,
    /// Each cell's are in order of name.
    on: BTreeMap<Location, Vec<Fact>>,
}

#[derive(Clone, Debug)]
struct Legend {
    fixed: bool,
    blocks: bool,
}

impl Features {
    pub fn new(briefed: &[Fact]) -> Features {
        let legend = briefed.iter().filter(|fact| fact.name == "feature").filter_map(|entry| {
            let [fixed, blocks] = ["fixed", "blocks"].map(|key| entry.number(key) == Some(1));
            Some((entry.word("kind")?.to_owned(), Legend { fixed, blocks }))
        });
        let mut features = Features { legend: legend.collect(), on: BTreeMap::new() };
        features.add(briefed);
        features
    }

    pub fn in_force(&self) -> bool {
        !self.legend.is_empty()
    }

    pub fn at(&self, at: Location) -> &[Fact] {
        self.on.get(&at).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.on.values().flatten()
    }

    /// Whether a path must keep out. Smoke burns by the time that a move arrives.
    #[allow(dead_code)] // A course may leave out the code that calls it.
    pub fn bar(&self, at: Location) -> bool {
        self.at(at).iter().any(|fact| fact.name == "smoke" || self.legend[&fact.name].blocks)
    }

    /// A turn lists all that can change within sight, so what it leaves out is gone.
    pub fn look(&mut self, from: Location, sight: i32, facts: &[Fact]) {
        for row in from.row - sight..=from.row + sight {
            let [west, east] = [-sight, sight].map(|by| Location { row, col: from.col + by });
            for (_, here) in self.on.range_mut(west..=east) {
                here.retain(|fact| self.legend[&fact.name].fixed);
            }
        }
        self.add(facts);
    }

    fn add(&mut self, facts: &[Fact]) {
        for fact in facts.iter().filter(|fact| self.legend.contains_key(&fact.name)) {
            let Some(at) = fact.at else { continue };
            let here = self.on.entry(at).or_default();
            match here.binary_search_by(|known| known.name.cmp(&fact.name)) {
                Ok(index) => here[index] = fact.clone(),
                Err(index) => here.insert(index, fact.clone()),
            }
        }
    }
}
