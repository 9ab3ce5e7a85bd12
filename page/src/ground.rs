//! Each cell's kind, features and stack: as the game starts, and then only where they change.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ares_protocol::{Energy, Fact, GridKind, Layer, Location};
use ares_wid::families::{Feature, Paint, Shown};
use ares_wid::film::Film;
use ares_wid::game::Event;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Ground {
    /// The look of each kind of feature that the game ever has.
    looks: BTreeMap<&'static str, Look>,
    /// A map has few different scenes, so each is kept once.
    scenes: Vec<Scene>,
    /// Each cell's scene at the start, by offset.
    opening: Vec<Slot>,
    /// By offset: each new scene, with its round.
    changes: BTreeMap<usize, Vec<(u32, Slot)>>,
    costs: Vec<Energy>,
    /// By offset.
    stacks: BTreeMap<usize, Stack>,
    #[serde(skip)]
    known: HashMap<String, Slot>,
}

/// A place in [`Ground::scenes`].
type Slot = usize;

#[derive(Serialize)]
struct Look {
    about: &'static str,
    glyph: char,
    #[serde(flatten)]
    paint: Paint,
    fixed: bool,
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

#[derive(Serialize)]
struct Stack {
    at: Location,
    /// From the start, and from each restacking: the round, the weakening by then, and the layers
    /// from the top.
    versions: Vec<(u32, Energy, Vec<Layer>)>,
    /// The rounds in which it lost a layer.
    removals: Vec<u32>,
}

impl Ground {
    pub fn new(film: &Film) -> Self {
        let (world, mut ground) = (film.world(), Self::default());
        for (at, cell) in world.grids() {
            let scene = ground.keep(cell.kind, world.features.at(at).to_vec());
            ground.opening.push(scene);
            ground.costs.push(cell.move_cost);
            if !cell.stack.is_empty() {
                ground.stack(film, at);
            }
        }
        for (round, event) in film.events() {
            if let Event::Dug { at, .. } | Event::Saved { at, .. } = *event {
                ground.stack(film, at).removals.push(*round);
            }
        }
        ground
    }

    /// Takes what the rule families did in each round, in order.
    pub fn note(&mut self, film: &Film, round: u32, events: &[Event]) {
        let mut touched = BTreeSet::new();
        for event in events {
            match event {
                Event::Turned { at, .. } | Event::Removed { at, .. } => touched.extend([*at]),
                Event::Put { feature } => touched.extend(feature.at),
                Event::Restacked { at, layers } => {
                    let version = (round, film.weakening(round), layers.clone());
                    self.stack(film, *at).versions.push(version);
                }
                _ => {}
            }
        }
        for at in touched {
            let scene = self.keep(film.grid_after(round, at).kind, film.features_after(round, at));
            self.changes.entry(film.world().offset(at)).or_default().push((round, scene));
        }
    }

    fn stack(&mut self, film: &Film, at: Location) -> &mut Stack {
        self.stacks.entry(film.world().offset(at)).or_insert_with(|| {
            let layers = film.world()[at].layers().collect();
            Stack { at, versions: vec![(0, Energy::ZERO, layers)], removals: Vec::new() }
        })
    }

    fn keep(&mut self, kind: GridKind, features: Vec<Fact>) -> Slot {
        let with_kind = |fact: Fact| Some((Feature::named(&fact.name)?, Fact { at: None, ..fact }));
        let mut features: Vec<_> = features.into_iter().filter_map(with_kind).collect();
        features.sort_by_key(|(feature, _)| feature.height);
        for (feature, _) in &features {
            self.looks.entry(feature.form.name).or_insert_with(|| Look::of(feature));
        }
        let features: Vec<_> = features.into_iter().rev().map(|(_, fact)| fact).collect();
        *self.known.entry(format!("{kind:?}{features:?}")).or_insert_with(|| {
            self.scenes.push(Scene { kind, features });
            self.scenes.len() - 1
        })
    }
}

impl Look {
    fn of(feature: &Feature) -> Self {
        let Feature { about, glyph, paint, shown, blocks, .. } = *feature;
        let headline = feature.form.keys.first().map(|key| key.name);
        Self { about, glyph, paint, fixed: shown == Shown::Fixed, blocks, headline }
    }
}
