//! The changes that the page may ask for. Each is checked, so that the world's file stays readable.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use ares_protocol::{Energy, Fact, GridKind, Layer, Location, TeamId};
use ares_viewer::builder::brush::{Brush, Stroke};
use ares_viewer::builder::draft::{Change, resized, with_settings_of};
use ares_viewer::builder::figures::{layer_figures, number, read_value};
use ares_viewer::builder::shapes::{self, Symmetry};
use ares_wid::families::Feature;
use ares_wid::generator::{Recipe, RecipeError, WORLD_KINDS, generate_for, of_kind};
use ares_wid::limits::{AGENTS, FIGURE, ROUNDS, SEED};
use ares_wid::rules::Rules;
use ares_wid::world::{Grid, Stacked, Start, World};
use serde::{Deserialize, Serialize};

use super::open_world::OpenWorld;

/// What there is to tell the user, or why a request was refused.
pub type Outcome = Result<Option<String>, String>;

/// A `depth` counts the layers above.
#[derive(Deserialize)]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum Edit {
    Paint {
        brush: Paint,
        symmetry: Symmetry,
        shape: Shape,
    },
    /// Changes a layer, or without one takes it away.
    Layer {
        at: Location,
        depth: usize,
        layer: Option<Layer>,
    },
    /// Swaps a layer with the one above it.
    Raise {
        at: Location,
        depth: usize,
    },
    RemoveFeature {
        at: Location,
        name: String,
    },
    /// All start places of one cell.
    Starts {
        at: Location,
        starts: Vec<StartLimits>,
    },
    Settings(Settings),
    Resize {
        rows: i32,
        cols: i32,
    },
    Generate(Wish),
    Undo,
    Redo,
    Revert,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Paint {
    Kind(GridKind),
    Cost(u32),
    Start,
    Layer(Layer),
    Feature(Fact),
    Copy { kind: GridKind, cost: u32, layers: Vec<Layer>, features: Vec<Fact> },
    FeatureEraser,
    LayerEraser,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Begins a stroke that leads through these cells.
    Line(Vec<Location>),
    /// Goes on with the last stroke.
    Onward(Vec<Location>),
    Box(Location, Location),
    Fill(Location),
}

#[derive(Serialize, Deserialize)]
pub struct StartLimits {
    team: Option<u32>,
    agent: Option<u32>,
    count: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    description: String,
    seed: Option<u64>,
    rounds: Option<u32>,
    energy: Option<u32>,
}

/// What to generate. Only a town and a blank world take a size, and only a town the rest.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wish {
    /// Without one, the world is blank.
    kind: Option<String>,
    seed: Option<u64>,
    rows: Option<i32>,
    cols: Option<i32>,
    fire: Option<u32>,
    killer: Option<u32>,
    charging: Option<u32>,
    survivors: Option<u32>,
    max_lift: Option<u32>,
}

impl Edit {
    pub fn apply(self, open: &mut OpenWorld) -> Outcome {
        let (draft, stroke) = (&mut open.draft, open.stroke.take());
        if !matches!(self, Self::Paint { shape: Shape::Onward(_), .. }) {
            draft.end_step();
        }
        let old = draft.world();
        match self {
            Self::Paint { brush, symmetry, shape } => {
                let (brush, places) = (brush.checked(draft.unused_serials())?, shape.places());
                places.iter().try_for_each(|&at| on_map(old, at))?;
                let &first = places.first().ok_or("there is no cell to paint")?;
                let mut stroke = match (&shape, stroke) {
                    (Shape::Onward(_), Some(stroke)) => stroke,
                    _ => Stroke::begin(draft, first).with_symmetry(symmetry),
                };
                let painted = match shape {
                    Shape::Box(from, to) => {
                        stroke.cover(shapes::rectangle(from, to), &brush, draft)
                    }
                    Shape::Fill(at) => {
                        stroke.cover(shapes::area(draft.world(), at, &brush), &brush, draft)
                    }
                    _ => places.iter().try_for_each(|&at| stroke.reach(at, &brush, draft)),
                };
                open.stroke = Some(stroke);
                painted?;
            }
            Self::Layer { at, depth, layer } => {
                let (index, layer) = (index_of(old, at, depth)?, layer.map(checked).transpose()?);
                draft.change_cell(at, |cell| match layer {
                    Some(layer) => cell.stack[index].layer = layer,
                    None => _ = cell.stack.remove(index),
                })?;
            }
            Self::Raise { at, depth } => {
                let above = depth.checked_sub(1).ok_or("this layer is on top")?;
                let (index, above) = (index_of(old, at, depth)?, index_of(old, at, above)?);
                draft.change_cell(at, |cell| cell.stack.swap(index, above))?;
            }
            Self::RemoveFeature { at, name } => {
                on_map(old, at)?;
                draft.change_features(at, |facts| facts.retain(|fact| fact.name != name))?;
            }
            Self::Starts { at, starts } => {
                on_map(old, at)?;
                let new = starts.iter().map(|limits| limits.at(at));
                let mut new = new.collect::<Result<Vec<_>, _>>()?.into_iter();
                // Each keeps its place in the file, where a comment may stand above it.
                let kept = old
                    .starts
                    .iter()
                    .filter_map(|&it| if it.at == at { new.next() } else { Some(it) });
                let mut all = Vec::from_iter(kept);
                all.extend(new);
                draft.change(Change::Starts(all))?;
            }
            Self::Settings(settings) => {
                draft.change(Change::World(settings.on(old.clone())?.into()))?;
            }
            Self::Resize { rows, cols } => {
                let blank = World::blank(rows, cols).map_err(|error| error.to_string())?;
                draft.change(Change::World(resized(old, blank).into()))?;
            }
            Self::Generate(wish) => {
                let seed = wish.seed.unwrap_or_else(ares_files::fresh_seed);
                let world = wish.world(old, seed, &open.rules.rules);
                draft.change(Change::World(world.map_err(|error| error.to_string())?.into()))?;
                return Ok(wish.kind.map(|_| format!("generated from seed {seed}")));
            }
            Self::Undo => draft.undo()?,
            Self::Redo => draft.redo()?,
            Self::Revert => open.revert()?,
        }
        Ok(None)
    }
}

fn within<T>(label: &str, figure: T, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + Display + PartialOrd,
{
    number(range)(&figure.to_string()).map_err(|cause| format!("{label}: {cause}"))
}

fn on_map(world: &World, at: Location) -> Result<(), String> {
    if world.contains(at) { Ok(()) } else { Err(format!("{at} is off the map")) }
}

/// A layer's index in its stack, which counts from the bottom.
fn index_of(world: &World, at: Location, depth: usize) -> Result<usize, String> {
    on_map(world, at)?;
    (0..world[at].stack.len()).nth_back(depth).ok_or_else(|| format!("{at} has no such layer"))
}

fn checked(mut layer: Layer) -> Result<Layer, String> {
    for (label, figure) in layer_figures(&mut layer).1 {
        within(label, *figure, 0..=FIGURE)?;
    }
    Ok(layer)
}

/// Of its figures, it keeps those that its kind has.
fn checked_feature(given: Fact) -> Result<Fact, String> {
    let kind = Feature::named(&given.name).ok_or("there is no such feature")?;
    let mut fact = Fact::new(kind.form.name);
    for key in kind.form.keys {
        let Some(value) = given.values.get(key.name) else { continue };
        let value = read_value(key, &value.to_string());
        fact.values.insert(key.name.into(), value.map_err(|why| format!("{}: {why}", key.name))?);
    }
    Ok(fact)
}

impl Paint {
    fn checked(self, serials: impl Iterator<Item = u32>) -> Result<Brush, String> {
        let energy = |cost| within("move cost", cost, 0..=FIGURE).map(Energy);
        Ok(match self {
            Self::Kind(kind) => Brush::Kind(kind),
            Self::Cost(cost) => Brush::Cost(energy(cost)?),
            Self::Start => Brush::Start,
            Self::Layer(layer) => Brush::Layer(checked(layer)?),
            Self::Feature(fact) => Brush::Feature(checked_feature(fact)?),
            Self::Copy { kind, cost, layers, features } => {
                let mut cell = Grid { kind, move_cost: energy(cost)?, stack: Vec::new() };
                for (layer, serial) in layers.into_iter().rev().zip(serials) {
                    cell.stack.push(Stacked { layer: checked(layer)?, serial });
                }
                let features = features.into_iter().map(checked_feature);
                let mut features = features.collect::<Result<Vec<_>, _>>()?;
                features.sort_by(|one, other| one.name.cmp(&other.name));
                features.dedup_by(|one, other| one.name == other.name);
                Brush::Copy(cell, features)
            }
            Self::FeatureEraser => Brush::Eraser,
            Self::LayerEraser => Brush::LayerEraser,
        })
    }
}

impl Shape {
    fn places(&self) -> Vec<Location> {
        match self {
            Self::Line(places) | Self::Onward(places) => places.clone(),
            Self::Box(from, to) => vec![*from, *to],
            Self::Fill(at) => vec![*at],
        }
    }
}

impl StartLimits {
    pub fn of(start: &Start) -> Self {
        Self { team: start.team.map(|team| team.0), agent: start.agent, count: start.count }
    }

    fn at(&self, at: Location) -> Result<Start, String> {
        let limit =
            |label, given: Option<u32>| given.map(|it| within(label, it, 1..=AGENTS)).transpose();
        let team = limit("team", self.team)?.map(TeamId);
        let (agent, count) = (limit("agent", self.agent)?, limit("count", self.count)?);
        if agent.is_some() && count.is_some() {
            return Err("a place kept for one agent takes no count".to_owned());
        }
        Ok(Start { at, team, agent, count })
    }
}

impl Settings {
    pub fn of(world: &World) -> Self {
        let (description, energy) = (world.description.clone(), world.energy.map(|it| it.0));
        Self { description, seed: world.seed, rounds: world.rounds, energy }
    }

    fn on(self, mut world: World) -> Result<World, String> {
        world.description = self.description;
        world.seed = self.seed.map(|it| within("seed", it, 0..=SEED)).transpose()?;
        world.rounds = self.rounds.map(|it| within("rounds", it, 1..=ROUNDS)).transpose()?;
        world.energy =
            self.energy.map(|it| within("energy", it, 1..=FIGURE).map(Energy)).transpose()?;
        Ok(world)
    }
}

impl Wish {
    fn world(&self, old: &World, seed: u64, rules: &Rules) -> Result<World, RecipeError> {
        let Self { fire, killer, charging, survivors, .. } = *self;
        let (rows, cols) = (self.rows.unwrap_or(old.rows()), self.cols.unwrap_or(old.cols()));
        let max_lift = self.max_lift.unwrap_or(rules.heaviest_lift());
        let recipe = Recipe { rows, cols, seed, fire, killer, charging, survivors, max_lift };
        match self.kind.as_deref() {
            None => Ok(with_settings_of(old, World::blank(rows, cols)?)),
            Some(kind) if kind == WORLD_KINDS[0] => {
                Ok(with_settings_of(old, generate_for(&recipe, rules)?))
            }
            // A test world needs its own rounds and energy.
            Some(kind) => of_kind(kind, seed, rules),
        }
    }
}
