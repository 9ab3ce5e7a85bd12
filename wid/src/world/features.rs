//! What the rule families put on the cells: at most one feature of each kind on each.

use std::collections::BTreeMap;

use ares_protocol::{Fact, Location};
use borsh::{BorshDeserialize, BorshSerialize};

use crate::families::Feature;

/// Each cell's features are in order of name.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Features(BTreeMap<Location, Vec<Fact>>);

impl Features {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at(&self, at: Location) -> &[Fact] {
        self.0.get(&at).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, at: Location, name: &str) -> Option<&Fact> {
        self.at(at).iter().find(|fact| fact.name == name)
    }

    /// Row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Location, &Fact)> {
        self.0.iter().flat_map(placed)
    }

    /// This walks all features, so it is for the start of a game and not for each round.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (Location, &Fact)> {
        self.iter().filter(move |(_, fact)| fact.name == name)
    }

    /// Where the features of this name are, row by row. It too walks all features.
    pub fn places(&self, name: &str) -> impl Iterator<Item = Location> {
        self.named(name).map(|(at, _)| at)
    }

    pub fn has(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    /// The features within `reach` moves of `centre`, row by row.
    pub fn near(&self, centre: Location, reach: u32) -> impl Iterator<Item = (Location, &Fact)> {
        let reach = reach.min(crate::limits::SIDE as u32) as i32;
        let (west, east) = (centre.col - reach, centre.col + reach);
        let rows = centre.row - reach..=centre.row + reach;
        rows.flat_map(move |row| self.0.range(Location::new(row, west)..=Location::new(row, east)))
            .flat_map(placed)
    }

    /// The feature that keeps agents off this cell.
    pub fn obstacle(&self, at: Location) -> Option<&Fact> {
        self.at(at).iter().find(|fact| Feature::named(&fact.name).is_some_and(|kind| kind.blocks))
    }

    /// The feature that a map shows.
    pub fn uppermost(&self, at: Location) -> Option<(&'static Feature, &Fact)> {
        let known = self.at(at).iter().filter_map(|fact| Some((Feature::named(&fact.name)?, fact)));
        known.max_by_key(|(kind, _)| kind.height)
    }

    /// Adds or replaces a feature, and says whether that changed anything. Ignores one without a place.
    pub fn put(&mut self, feature: Fact) -> bool {
        let Some(at) = feature.at else { return false };
        put_by_name(self.0.entry(at).or_insert_with(|| Vec::with_capacity(1)), feature)
    }

    pub fn remove(&mut self, at: Location, name: &str) -> Option<Fact> {
        let facts = self.0.get_mut(&at)?;
        let removed = facts.remove(facts.iter().position(|fact| fact.name == name)?);
        if facts.is_empty() {
            self.0.remove(&at);
        }
        Some(removed)
    }

    /// Gives a cell just these, which lie there and are in order of name. Returns what it had.
    pub fn replace(&mut self, at: Location, features: Vec<Fact>) -> Vec<Fact> {
        let old =
            if features.is_empty() { self.0.remove(&at) } else { self.0.insert(at, features) };
        old.unwrap_or_default()
    }

    pub fn retain(&mut self, keep: impl Fn(&Fact) -> bool) {
        self.0.retain(|_, facts| {
            facts.retain(&keep);
            !facts.is_empty()
        });
    }
}

fn placed<'a>(
    (&at, facts): (&Location, &'a Vec<Fact>),
) -> impl Iterator<Item = (Location, &'a Fact)> + use<'a> {
    facts.iter().map(move |fact| (at, fact))
}

/// Keeps `facts` in order of name, with one of each, and says whether they changed.
pub(crate) fn put_by_name(facts: &mut Vec<Fact>, new: Fact) -> bool {
    match facts.binary_search_by(|fact| fact.name.cmp(&new.name)) {
        Ok(index) if facts[index] == new => return false,
        Ok(index) => facts[index] = new,
        Err(index) => facts.insert(index, new),
    }
    true
}
