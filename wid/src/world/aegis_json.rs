//! Reads AEGIS JSON worlds. They leave out keys that are empty or 0.

use ares_protocol::{Energy, GridKind, Layer, Location, TeamId};
use serde::Deserialize;

use super::draft::Draft;
use super::{Levels, Loaded, Start};
use crate::{Problem, Source};

#[derive(Deserialize)]
struct File {
    settings: Settings,
    #[serde(default)]
    spawn_locs: Vec<Spawn>,
    #[serde(default, alias = "grid_types")]
    cell_types: Kinds,
    #[serde(default)]
    stacks: Vec<Stack>,
}

#[derive(Deserialize)]
struct Settings {
    world_info: Info,
}

#[derive(Deserialize)]
struct Info {
    size: Size,
    seed: Option<u64>,
    world_file_levels: Option<FileLevels>,
    agent_energy: Option<u32>,
}

#[derive(Deserialize)]
struct Size {
    width: i32,
    height: i32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileLevels {
    low: u32,
    mid: u32,
    high: u32,
}

/// Counted from the south-west corner, in both AEGIS formats.
#[derive(Clone, Copy, PartialEq, Deserialize, prost::Message)]
#[serde(default)]
pub(super) struct Place {
    #[prost(int32, tag = "1")]
    x: i32,
    #[prost(int32, tag = "2")]
    y: i32,
}

impl Place {
    pub fn location(self, rows: i32) -> Location {
        Location::new((rows - 1).saturating_sub(self.y), self.x)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spawn {
    x: i32,
    y: i32,
    #[serde(rename = "type")]
    kind: SpawnKind,
    gid: Option<std::num::NonZeroU32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SpawnKind {
    #[default]
    Any,
    Group,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Kinds {
    #[serde(alias = "normal_grids")]
    normal_cells: Vec<Place>,
    #[serde(alias = "fire_grids")]
    fire_cells: Vec<Place>,
    #[serde(alias = "killer_grids")]
    killer_cells: Vec<Place>,
    #[serde(alias = "charging_grids")]
    charging_cells: Vec<Place>,
}

#[derive(Deserialize)]
struct Stack {
    #[serde(alias = "grid_loc")]
    cell_loc: Place,
    move_cost: Option<u32>,
    #[serde(default)]
    contents: Vec<Content>,
}

#[derive(Deserialize)]
struct Content {
    #[serde(rename = "type")]
    kind: ContentKind,
    #[serde(default)]
    arguments: Arguments,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum ContentKind {
    #[serde(alias = "RB", alias = "rubble", alias = "RUBBLE")]
    Rb,
    #[serde(alias = "SV", alias = "survivor", alias = "SURVIVOR")]
    Sv,
    #[serde(alias = "SVG", alias = "survivorgroup", alias = "SURVIVORGROUP")]
    Svg,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    remove_energy: Energy,
    remove_agents: u32,
    energy_level: Energy,
    damage_factor: u32,
    body_mass: u32,
    mental_state: u32,
    number_of_survivors: u32,
}

impl Content {
    fn layer(&self) -> Layer {
        let given = &self.arguments;
        let energy = given.energy_level;
        match self.kind {
            ContentKind::Rb => {
                Layer::Rubble { agents: given.remove_agents, energy: given.remove_energy }
            }
            ContentKind::Svg => Layer::Group { count: given.number_of_survivors, energy },
            ContentKind::Sv => Layer::Survivor {
                energy,
                damage: given.damage_factor,
                mass: given.body_mass,
                mental: given.mental_state,
            },
        }
    }
}

pub(super) fn read(source: Source) -> Result<Loaded, Problem> {
    let file: File =
        serde_json::from_str(&source.text).map_err(|error| source.json_problem(&error))?;
    let Info { size, seed, world_file_levels, agent_energy } = file.settings.world_info;
    let rows = size.height;
    let mut draft = Draft::new(source, None, rows, size.width)?;
    if let Some(seed) = seed {
        draft.set_seed(None, seed)?;
    }
    if let Some(energy) = agent_energy {
        draft.set_energy(None, energy)?;
    }
    draft.world.levels =
        world_file_levels.map(|FileLevels { low, mid, high }| Levels { low, mid, high });

    let Kinds { normal_cells, fire_cells, killer_cells, charging_cells } = file.cell_types;
    for (kind, places) in [
        (GridKind::Normal, normal_cells),
        (GridKind::Fire, fire_cells),
        (GridKind::Killer, killer_cells),
        (GridKind::Charging, charging_cells),
    ] {
        places.into_iter().for_each(|place| draft.set_kind(None, place.location(rows), kind));
    }
    for Spawn { x, y, kind, gid } in file.spawn_locs {
        let open = Start::open(Place { x, y }.location(rows));
        let start = match kind {
            SpawnKind::Any => open,
            SpawnKind::Group => {
                Start { team: gid.map(|gid| TeamId(gid.get())), count: Some(1), ..open }
            }
        };
        draft.add_start(None, start);
    }
    for stack in file.stacks {
        let at = stack.cell_loc.location(rows);
        if draft.keeps(None, "the stack", at) {
            draft.set_cost(None, at, stack.move_cost.unwrap_or(1))?;
            for content in stack.contents.iter().rev() {
                draft.stack(None, at, content.layer())?;
            }
        }
    }
    draft.finish()
}
