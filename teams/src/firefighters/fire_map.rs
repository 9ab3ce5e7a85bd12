//! What a firefighter knows of the fire: the briefing, its own sight and its teammates' reports.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{Briefing, Fact, GridKind, Location};
use serde::{Deserialize, Serialize};

use crate::belief::{Belief, Evidence, Finding};
use crate::facts::places;

/// A fire that nobody has seen for this many rounds is taken to have burnt out.
const MEMORY: u32 = 50;
/// Radiation from a few cells ignites little that is further than this.
const JUMP: u32 = 2;
/// People this near a spreading fire are in danger.
const DANGER: u32 = 5;
/// Few buildings burn for fewer rounds.
const SHORT_BURN: u32 = 20;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum State {
    Alight,
    Doused,
    Ashes,
}

pub struct FireMap {
    /// The cells that smoke or burn, each with the round of the last news of it.
    alight: BTreeMap<Location, u32>,
    /// The buildings that can still catch fire.
    fuel: BTreeSet<Location>,
    /// The buildings that will never burn again.
    out: BTreeSet<Location>,
    obstacles: BTreeSet<Location>,
    harm: u32,
}

impl FireMap {
    pub fn new(briefing: &Briefing, harm: u32) -> Self {
        let map = &briefing.map;
        let burning = map.located().filter(|(_, cell)| cell.kind == GridKind::Fire);
        let alight: BTreeMap<_, _> = burning.map(|(at, _)| (at, 0)).collect();
        let fuel = places(&map.facts, &["wood", "plastic"]).filter(|at| !alight.contains_key(at));
        let obstacles = places(&map.facts, &["wall"]).collect();
        Self { fuel: fuel.collect(), alight, out: BTreeSet::new(), obstacles, harm }
    }

    /// Takes in a turn's facts, and returns what was news.
    pub fn see(&mut self, belief: &mut Belief, facts: &[Fact]) -> Vec<(Location, State)> {
        let kinds: [(&[&str], _); 3] = [
            (&["smoke", "blaze"], State::Alight),
            (&["doused"], State::Doused),
            (&["ashes"], State::Ashes),
        ];
        let seen =
            kinds.iter().flat_map(|&(names, it)| places(facts, names).map(move |at| (at, it)));
        seen.filter(|&(at, state)| self.note(belief, at, state)).collect()
    }

    /// Stores the state of a cell, and says whether it changed.
    pub fn note(&mut self, belief: &mut Belief, at: Location, state: State) -> bool {
        if !belief.cells.contains(at) || self.out.contains(&at) {
            return false;
        }
        self.fuel.remove(&at);
        if state == State::Alight {
            return self.alight.insert(at, belief.round).is_none();
        }
        self.alight.remove(&at);
        belief.cells[at].kind = GridKind::Normal;
        if state == State::Ashes && belief.cells[at].evidence == Evidence::Strong {
            let finding = belief.finding(at);
            let life = finding.life.saturating_sub(self.harm.saturating_mul(SHORT_BURN));
            belief.believe(Finding { life, ..finding });
        }
        self.out.insert(at)
    }

    /// Keeps paths out of smoke, fire and walls. A move's result shows two of those as normal.
    pub fn mark(&mut self, belief: &mut Belief) {
        self.alight.retain(|&at, &mut heard| {
            let burns = belief.round <= heard + MEMORY;
            belief.cells[at].kind = if burns { GridKind::Fire } else { GridKind::Normal };
            burns
        });
        for at in belief.at.square(2).filter(|at| self.obstacles.contains(at)) {
            belief.cells[at].kind = GridKind::Killer;
        }
    }

    pub fn is_alight(&self, at: Location) -> bool {
        self.alight.contains_key(&at)
    }

    pub fn alight(&self) -> impl Iterator<Item = Location> {
        self.alight.keys().copied()
    }

    /// Whether somebody lies in this fire, or it can spread and somebody lies near.
    pub fn threatens(&self, belief: &Belief, at: Location) -> bool {
        let is_inhabited = |at| {
            belief
                .cells
                .get(at)
                .is_some_and(|cell| cell.evidence == Evidence::Strong && belief.worth(cell) > 0)
        };
        is_inhabited(at)
            || (at.square(JUMP).any(|near| self.fuel.contains(&near))
                && at.square(DANGER).any(|near| is_inhabited(near) && self.fuel.contains(&near)))
    }
}
