//! Each cell's kind, features and stack: as the game starts, and then only where they change.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ares_protocol::{Energy, Fact, GridKind, Layer, Location};
use ares_wid::families::{Feature, Paint, Shown};
use ares_wid::film::Film;
use ares_wid::game::Event;
use ares_wid::world::{Grid, World};
use serde::Serialize;

/// Cells are named by their offset.
#[derive(Default, Serialize)]
pub struct GroundChanges {
    /// The look of each kind of feature in the new scenes.
    looks: BTreeMap<&'static str, Look>,
    /// A map has few different scenes, so each is kept once, and named by its number.
    scenes: Vec<Scene>,
    /// The cell, the round and its new scene.
    changes: Vec<(usize, u32, usize)>,
    /// From the start, and from each restacking: the cell, the round, the weakening by then, and
    /// the layers from the top.
    stacks: Vec<(usize, u32, Energy, Vec<Layer>)>,
    /// The cell and the round in which it lost a layer.
    removals: Vec<(usize, u32)>,
}

#[derive(Serialize)]
pub struct Look {
    about: &'static str,
    glyph: char,
    #[serde(flatten)]
    paint: Paint,
    fixed: bool,
    briefed: bool,
    blocks: bool,
    /// The key whose figure a map has room for.
    headline: Option<&'static str>,
}

#[derive(Serialize)]
struct Scene {
    kind: GridKind,
    /// The features from the top, without their place.
    features: Vec<Fact>,
}

#[derive(Default)]
pub struct Ground {
    /// Since they were last taken.
    pub changes: GroundChanges,
    numbers: HashMap<String, usize>,
}

impl Ground {
    /// Takes the world before the first round, and returns each cell's scene.
    pub fn open(&mut self, world: &World) -> Vec<usize> {
        let scene_of = |(at, cell): (Location, &Grid)| {
            if !cell.stack.is_empty() {
                let layers = cell.layers().collect();
                self.changes.stacks.push((world.offset(at), 0, Energy::ZERO, layers));
            }
            self.keep(cell.kind, world.features.at(at).to_vec())
        };
        world.grids().map(scene_of).collect()
    }

    /// Takes each round's events, in order.
    pub fn note(&mut self, film: &Film, round: u32, events: &[Event]) {
        let (world, mut touched) = (film.world(), BTreeSet::new());
        for event in events {
            match event {
                Event::Turned { at, .. } | Event::Removed { at, .. } => touched.extend([*at]),
                Event::Put { feature } => touched.extend(feature.at),
                Event::Dug { at, .. } | Event::Saved { at, .. } => {
                    self.changes.removals.push((world.offset(*at), round));
                }
                Event::Restacked { at, layers } => {
                    let stack = (world.offset(*at), round, film.weakening(round), layers.clone());
                    self.changes.stacks.push(stack);
                }
                _ => {}
            }
        }
        for at in touched {
            let scene = self.keep(film.grid_after(round, at).kind, film.features_after(round, at));
            self.changes.changes.push((world.offset(at), round, scene));
        }
    }

    fn keep(&mut self, kind: GridKind, features: Vec<Fact>) -> usize {
        let with_kind = |fact: Fact| Some((Feature::named(&fact.name)?, Fact { at: None, ..fact }));
        let mut features: Vec<_> = features.into_iter().filter_map(with_kind).collect();
        features.sort_by_key(|(feature, _)| feature.height);
        let (kinds, features): (Vec<_>, Vec<_>) = features.into_iter().rev().unzip();
        let next = self.numbers.len();
        *self.numbers.entry(format!("{kind:?}{features:?}")).or_insert_with(|| {
            self.changes.looks.extend(kinds.iter().map(|kind| (kind.form.name, Look::of(kind))));
            self.changes.scenes.push(Scene { kind, features });
            next
        })
    }
}

impl Look {
    pub fn of(feature: &Feature) -> Self {
        let Feature { about, glyph, paint, shown, blocks, .. } = *feature;
        let headline = feature.form.keys.first().map(|key| key.name);
        let (fixed, briefed) = (shown == Shown::Fixed, shown.is_briefed());
        Self { about, glyph, paint, fixed, briefed, blocks, headline }
    }
}
