//! All that the page shows of an open world.

use ares_page::Still;
use ares_protocol::{Layer, Location};
use ares_viewer::builder::figures::{layer_figures, new_layer};
use ares_wid::families::Feature;
use ares_wid::generator::{Recipe, TERRAIN, WORLD_KINDS};
use ares_wid::limits;
use ares_wid::rules::Rules;
use serde::Serialize;
use serde_json::{Value, json};

use super::edit::{Outcome, Settings, StartLimits};
use super::open_world::OpenWorld;
use crate::folder::Folder;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    file: Option<String>,
    exists: bool,
    is_unsaved: bool,
    has_changed_on_disk: bool,
    can_undo: bool,
    can_redo: bool,
    still: Still,
    starts: Vec<(Location, StartLimits)>,
    settings: Settings,
    warnings: Vec<(Option<Location>, String)>,
    palette: Value,
    /// What the request did, or why it was refused.
    notice: Option<String>,
    is_refused: bool,
    /// What a save would destroy. It was not done.
    question: Option<String>,
}

impl View {
    pub fn of(open: &OpenWorld, folder: &Folder) -> Self {
        let (world, rules) = (open.draft.world(), &open.rules.rules.rules);
        let of_file = open.warnings.iter().map(|warning| (None, warning.cause.clone()));
        Self {
            file: folder.name_of(open.file.path.strip_prefix(".").unwrap_or(&open.file.path)),
            exists: open.file.path.exists(),
            is_unsaved: open.is_unsaved(),
            has_changed_on_disk: open.has_changed_on_disk(),
            can_undo: open.draft.can_undo(),
            can_redo: open.draft.can_redo(),
            still: Still::of(world, rules),
            starts: world.starts.iter().map(|start| (start.at, StartLimits::of(start))).collect(),
            settings: Settings::of(world),
            warnings: of_file.chain(world.advice(rules)).collect(),
            palette: palette(rules),
            notice: None,
            is_refused: false,
            question: None,
        }
    }

    pub fn after(self, outcome: Outcome) -> Self {
        Self { is_refused: outcome.is_err(), notice: outcome.unwrap_or_else(Some), ..self }
    }

    pub fn asking(self, question: String) -> Self {
        Self { question: Some(question), ..self }
    }
}

/// What can be painted and generated under these rules.
fn palette(rules: &Rules) -> Value {
    let layer = |(key, mut layer): (char, Layer)| {
        let usual = layer;
        let (name, figures) = layer_figures(&mut layer);
        let labels = Vec::from_iter(figures.into_iter().map(|(label, _)| label));
        json!({"name": name, "key": key, "usual": usual, "labels": labels})
    };
    let feature = |kind: &Feature| {
        let keys = Vec::from_iter(kind.form.keys.iter().map(|key| (key.name, key.words)));
        json!({"name": kind.form.name, "keys": keys, "isInForce": rules.has_feature(kind.form.name)})
    };
    let layers = ['r', 'v', 'g'].into_iter().filter_map(|key| Some((key, new_layer(key)?)));
    json!({
        "layers": Vec::from_iter(layers.map(layer)),
        "features": Vec::from_iter(Feature::all().map(feature)),
        "kinds": WORLD_KINDS,
        "usualKind": if rules.is_path() { TERRAIN } else { WORLD_KINDS[0] },
        "leastSide": if rules.is_classic() { 1 } else { Recipe::suiting(rules).rows },
        "maxLift": rules.heaviest_lift(),
        "most": {
            "figure": limits::FIGURE,
            "side": limits::SIDE,
            "agents": limits::AGENTS,
            "rounds": limits::ROUNDS,
            "seed": limits::SEED,
        },
    })
}
