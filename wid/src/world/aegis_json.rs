//! Reads AEGIS JSON worlds. They leave out keys that are empty or 0.

use std::collections::BTreeMap;

use ares_protocol::{Energy, GridKind, Layer, Location, TeamId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::draft::{Draft, Mark};
use super::{Levels, ParsedWorld, Start};
use crate::source::json_cause;
use crate::{Problem, Source};

/// Entries stay raw at first, because only a raw value tells where in the file it stands.
#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    settings: Settings<'a>,
    #[serde(borrow, default)]
    spawn_locs: Vec<&'a RawValue>,
    #[serde(borrow, default, alias = "grid_types")]
    cell_types: BTreeMap<Kind, Vec<&'a RawValue>>,
    #[serde(borrow, default)]
    stacks: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Settings<'a> {
    #[serde(borrow)]
    world_info: &'a RawValue,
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
#[serde(default, deny_unknown_fields)]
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
#[serde(default, deny_unknown_fields)]
struct Spawn {
    x: i32,
    y: i32,
    #[serde(rename = "type")]
    kind: SpawnKind,
    gid: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SpawnKind {
    #[default]
    Any,
    Group,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Kind {
    #[serde(rename = "normal_cells", alias = "normal_grids")]
    Normal,
    #[serde(rename = "fire_cells", alias = "fire_grids")]
    Fire,
    #[serde(rename = "killer_cells", alias = "killer_grids")]
    Killer,
    #[serde(rename = "charging_cells", alias = "charging_grids")]
    Charging,
}

impl From<Kind> for GridKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Normal => Self::Normal,
            Kind::Fire => Self::Fire,
            Kind::Killer => Self::Killer,
            Kind::Charging => Self::Charging,
        }
    }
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
    #[serde(alias = "energy_required")]
    remove_energy: Energy,
    #[serde(alias = "agents_required")]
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

pub(super) fn read(source: &Source) -> Result<ParsedWorld, Problem> {
    let file: File<'_> =
        serde_json::from_str(&source.text).map_err(|error| source.json_problem(&error))?;
    let (mark, Info { size, seed, world_file_levels, agent_energy }) =
        entry(source, file.settings.world_info)?;
    let rows = size.height;
    let mut draft = Draft::new(source.clone(), mark, rows, size.width)?;
    if let Some(seed) = seed {
        draft.set_seed(mark, seed)?;
    }
    if let Some(energy) = agent_energy {
        draft.set_energy(mark, energy)?;
    }
    draft.world.levels =
        world_file_levels.map(|FileLevels { low, mid, high }| Levels { low, mid, high });

    // In file order, because a cell listed under several kinds has the last one.
    let mut kinds = Vec::from_iter(file.cell_types);
    kinds.sort_by_key(|(_, places)| places.first().map(|raw| offset(source, raw)));
    for (kind, places) in kinds {
        for raw in places {
            let (mark, place) = entry::<Place>(source, raw)?;
            draft.set_kind(mark, place.location(rows), kind.into());
        }
    }
    for raw in file.spawn_locs {
        let (mark, Spawn { x, y, kind, gid }) = entry(source, raw)?;
        let open = Start::open(Place { x, y }.location(rows));
        let start = match (kind, gid) {
            (SpawnKind::Any, _) => open,
            (SpawnKind::Group, Some(gid @ 1..)) => {
                Start { team: Some(TeamId(gid)), count: Some(1), ..open }
            }
            _ => return Err(draft.problem(mark, "a group's spawn needs a gid of 1 or more")),
        };
        draft.add_start(mark, start);
    }
    for raw in file.stacks {
        let (mark, stack) = entry::<Stack>(source, raw)?;
        let at = stack.cell_loc.location(rows);
        if draft.keeps(mark, "the stack", at) {
            draft.set_cost(mark, at, stack.move_cost.unwrap_or(1))?;
            for content in stack.contents.iter().rev() {
                draft.stack(mark, at, content.layer())?;
            }
        }
    }
    draft.finish()
}

/// `raw` borrows from the text of `source`.
fn offset(source: &Source, raw: &RawValue) -> usize {
    raw.get().as_ptr().addr() - source.text.as_ptr().addr()
}

fn entry<T: DeserializeOwned>(source: &Source, raw: &RawValue) -> Result<(Mark, T), Problem> {
    let start = offset(source, raw);
    let value = serde_json::from_str(raw.get()).map_err(|error| {
        let lines_before = raw.get().split_inclusive('\n').take(error.line().saturating_sub(1));
        source.problem_at(start + lines_before.map(str::len).sum::<usize>(), json_cause(&error))
    })?;
    Ok((Some(start), value))
}
