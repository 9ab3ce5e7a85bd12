//! The builder's forms: what each asks, and what its answers do.

use ares_protocol::{Energy, Fact, Key, Layer, TeamId};
use ares_wid::families::Feature;
use ares_wid::generator::{Recipe, generate_for, parse_amount};
use ares_wid::limits::{AGENTS, FIGURE, ROUNDS, SEED, SIDE};
use ares_wid::world::{Start, World};

use super::brush::Brush;
use super::draft::{Change, resized, with_settings_of};
use super::figures::{layer_figures, number, optional, read_value};
use super::form::Form;
use super::{Builder, Dialog};

const LEFT_EMPTY: &str = "empty: as the rules say";

#[derive(Clone, Copy)]
pub enum Task {
    /// A new layer, under this many others.
    Insert(usize, Layer),
    Modify(Layer),
    /// The figures of a brush.
    Paint(&'static Feature),
    /// The figures of a feature on the map.
    Adjust(&'static Feature),
    Settings,
    Cost,
    Start,
    Fill,
    Resize,
    Blank,
}

type Fields = Vec<(&'static str, String)>;

fn figures(fields: impl IntoIterator<Item = (&'static str, impl ToString)>) -> Fields {
    fields.into_iter().map(|(label, figure)| (label, figure.to_string())).collect()
}

fn read_layer(form: &mut Form<Task>, mut layer: Layer) -> Result<Layer, String> {
    for (index, (_, figure)) in layer_figures(&mut layer).1.into_iter().enumerate() {
        *figure = form.read(index, number(0..=FIGURE))?;
    }
    Ok(layer)
}

fn or_empty(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

fn feature_fields(kind: &Feature, like: Option<&Fact>) -> Fields {
    let field = |key: &Key| (key.name, or_empty(like.and_then(|fact| fact.values.get(key.name))));
    kind.form.keys.iter().map(field).collect()
}

fn read_feature(form: &mut Form<Task>, kind: &Feature) -> Result<Fact, String> {
    let mut fact = Fact::new(kind.form.name);
    for (index, key) in kind.form.keys.iter().enumerate() {
        let value = form.read(index, optional(|text| read_value(key, text)))?;
        fact.values.extend(value.map(|value| (key.name.into(), value)));
    }
    Ok(fact)
}

fn settings_fields(world: &World) -> Fields {
    vec![
        ("description", world.description.clone()),
        ("game's seed", or_empty(world.seed)),
        ("rounds", or_empty(world.rounds)),
        ("agents' energy", or_empty(world.energy)),
    ]
}

fn read_settings(form: &mut Form<Task>, mut world: World) -> Result<World, String> {
    world.description = form.read(0, str::parse)?;
    world.seed = form.read(1, optional(number(0..=SEED)))?;
    world.rounds = form.read(2, optional(number(1..=ROUNDS)))?;
    world.energy = form.read(3, optional(number(1..=FIGURE)))?.map(Energy);
    Ok(world)
}

fn recipe_fields(recipe: &Recipe) -> Fields {
    let amount = |amount: Option<u32>| match amount {
        None => "on".to_owned(),
        Some(0) => "off".to_owned(),
        Some(count) => count.to_string(),
    };
    vec![
        ("seed", recipe.seed.to_string()),
        ("fire (on, off or cells)", amount(recipe.fire)),
        ("killer", amount(recipe.killer)),
        ("charging", amount(recipe.charging)),
        ("survivors (on, off or people)", amount(recipe.survivors)),
        ("most agents for rubble", recipe.max_lift.to_string()),
    ]
}

fn read_recipe(form: &mut Form<Task>, world: &World) -> Result<Recipe, String> {
    Ok(Recipe {
        rows: world.rows(),
        cols: world.cols(),
        seed: form.read(0, number(0..=SEED))?,
        fire: form.read(1, parse_amount)?,
        killer: form.read(2, parse_amount)?,
        charging: form.read(3, parse_amount)?,
        survivors: form.read(4, parse_amount)?,
        max_lift: form.read(5, number(1..=AGENTS))?,
    })
}

/// A blank world of the size that the form gives.
fn read_size(form: &mut Form<Task>) -> Result<World, String> {
    World::blank(form.read(0, number(1..=SIDE))?, form.read(1, number(1..=SIDE))?)
        .map_err(|error| error.to_string())
}

fn read_limit(text: &str) -> Result<Option<u32>, String> {
    if matches!(text, "" | "any") { Ok(None) } else { number(1..=AGENTS)(text).map(Some) }
}

impl Builder {
    pub(super) fn begin(&mut self, task: Task) {
        let (world, at) = (self.draft.world(), self.camera.cursor);
        let size = figures([("rows", world.rows()), ("columns", world.cols())]);
        let (title, fields) = match task {
            Task::Insert(_, mut layer) | Task::Modify(mut layer) => {
                let (name, fields) = layer_figures(&mut layer);
                (format!("{name} at {at}"), figures(fields))
            }
            Task::Paint(kind) if kind.form.keys.is_empty() => {
                return self.pick(Brush::Feature(Fact::new(kind.form.name)));
            }
            Task::Paint(kind) => {
                (format!("Paint {} ({LEFT_EMPTY})", kind.form.name), feature_fields(kind, None))
            }
            Task::Adjust(kind) => {
                let fields = feature_fields(kind, world.features.get(at, kind.form.name));
                (format!("{} at {at} ({LEFT_EMPTY})", kind.form.name), fields)
            }
            Task::Settings => (format!("This world ({LEFT_EMPTY})"), settings_fields(world)),
            Task::Cost => {
                ("Paint a move cost".into(), figures([("energy to enter", world[at].move_cost)]))
            }
            Task::Start => {
                let labels = ["for team", "for its agent number", "count of agents"];
                (format!("Start place at {at}"), figures(labels.map(|label| (label, "any"))))
            }
            Task::Fill => ("Random fill".into(), recipe_fields(&self.recipe)),
            Task::Resize => ("Resize".into(), size),
            Task::Blank => ("Blank world".into(), size),
        };
        let form = Form::new(task, title, &fields);
        let form = if matches!(task, Task::Settings) { form.widened() } else { form };
        self.dialog = Some(Dialog::Form(form));
    }

    pub(super) fn finish(&mut self, form: &mut Form<Task>) -> Result<(), String> {
        let (old, at) = (self.draft.world(), self.camera.cursor);
        match form.purpose {
            Task::Insert(depth, like) => {
                self.draft.insert(at, depth, read_layer(form, like)?)?;
                self.depth = depth;
            }
            Task::Modify(like) => {
                let layer = read_layer(form, like)?;
                let index = old[at].stack.len() - 1 - self.depth;
                self.draft.change_cell(at, |cell| cell.stack[index].layer = layer)?;
            }
            Task::Paint(kind) => self.pick(Brush::Feature(read_feature(form, kind)?)),
            Task::Adjust(kind) => {
                let new = read_feature(form, kind)?;
                self.draft.change_features(at, |facts| {
                    facts.retain(|fact| fact.name != new.name);
                    facts.push(new);
                })?;
            }
            Task::Settings => {
                self.draft.change(Change::World(read_settings(form, old.clone())?.into()))?
            }
            Task::Cost => self.pick(Brush::Cost(Energy(form.read(0, number(0..=FIGURE))?))),
            Task::Start => {
                let team = form.read(0, read_limit)?.map(TeamId);
                let (agent, count) = (form.read(1, read_limit)?, form.read(2, read_limit)?);
                if agent.is_some() && count.is_some() {
                    return Err("a place kept for one agent takes no count".to_owned());
                }
                let starts = [&old.starts[..], &[Start { at, team, agent, count }]].concat();
                self.draft.change(Change::Starts(starts))?;
            }
            Task::Fill => {
                let recipe = read_recipe(form, old)?;
                let world = with_settings_of(
                    old,
                    generate_for(&recipe, &self.rules).map_err(|error| error.to_string())?,
                );
                self.recipe = Recipe { seed: ares_files::fresh_seed(), ..recipe };
                self.notice = Some(Ok(format!("generated from seed {}", recipe.seed)));
                self.draft.change(Change::World(world.into()))?;
            }
            Task::Resize => {
                self.draft.change(Change::World(resized(old, read_size(form)?).into()))?
            }
            Task::Blank => {
                self.draft.change(Change::World(with_settings_of(old, read_size(form)?).into()))?
            }
        }
        Ok(())
    }
}
