//! Reads AEGIS protobuf worlds. Fields that are stale in real files are not declared.

use ares_protocol::{Energy, GridKind, Layer, TeamId};
use prost::Message;

use super::aegis_json::Place;
use super::draft::Draft;
use super::{ParsedWorld, Start};
use crate::{Problem, Source};

/// The tag of `width`, which every world has and no text starts with.
pub(super) const FIRST_BYTE: u8 = 0x08;

#[derive(Message)]
struct File {
    #[prost(int32, tag = "1")]
    width: i32,
    #[prost(int32, tag = "2")]
    height: i32,
    #[prost(uint32, tag = "3")]
    seed: u32,
    #[prost(uint32, tag = "4")]
    start_energy: u32,
    #[prost(message, repeated, tag = "5")]
    cells: Vec<Cell>,
    #[prost(message, repeated, tag = "7")]
    init_spawns: Vec<Spawn>,
}

#[derive(Message)]
struct Cell {
    #[prost(message, required, tag = "1")]
    loc: Place,
    #[prost(uint32, tag = "2")]
    move_cost: u32,
    #[prost(int32, tag = "3")]
    kind: i32,
    #[prost(message, repeated, tag = "5")]
    layers: Vec<Content>,
}

#[derive(Message)]
struct Content {
    #[prost(message, optional, tag = "1")]
    survivor: Option<Survivor>,
    #[prost(message, optional, tag = "2")]
    rubble: Option<Rubble>,
}

#[derive(Clone, Copy, Message)]
struct Survivor {
    #[prost(int32, tag = "1")]
    id: i32,
    #[prost(int32, tag = "2")]
    health: i32,
}

#[derive(Clone, Copy, Message)]
struct Rubble {
    #[prost(int32, tag = "1")]
    id: i32,
    #[prost(uint32, tag = "2")]
    energy_required: u32,
    #[prost(uint32, tag = "3")]
    agents_required: u32,
}

#[derive(Message)]
struct Spawn {
    #[prost(message, required, tag = "1")]
    loc: Place,
    #[prost(uint32, tag = "2")]
    amount: u32,
}

impl Content {
    /// `None` for a negative one, which no percept can hold.
    fn id(&self) -> Option<u32> {
        self.survivor.map(|it| it.id).or(self.rubble.map(|it| it.id))?.try_into().ok()
    }

    fn layer(&self) -> Option<Layer> {
        let survivor = self.survivor.map(|Survivor { health, .. }| Layer::Survivor {
            energy: Energy(health.max(0).unsigned_abs()),
            damage: 0,
            mass: 0,
            mental: 0,
        });
        survivor.or(self.rubble.map(|rubble| Layer::Rubble {
            agents: rubble.agents_required,
            energy: Energy(rubble.energy_required),
        }))
    }
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<ParsedWorld, Problem> {
    let source = Source::new(name, b"");
    let damaged =
        |why: &dyn std::fmt::Display| source.problem(format!("this AEGIS world is damaged: {why}"));
    let file = File::decode(bytes).map_err(|error| damaged(&error))?;
    let rows = file.height;
    let mut draft = Draft::new(source.clone(), None, rows, file.width)?;
    // A file cut between two cells still decodes, so only their number shows it.
    let (listed, grids) = (file.cells.len(), draft.world.grids().count());
    if listed < grids {
        return Err(damaged(&format!("it lists {listed} of its {grids} cells")));
    }
    draft.set_seed(None, file.seed.into())?;
    if file.start_energy > 0 {
        draft.set_energy(None, file.start_energy)?;
    }
    for spawn in &file.init_spawns {
        let open = Start::open(spawn.loc.location(rows));
        if spawn.amount == 0 {
            draft.add_start(None, open);
            continue;
        }
        // AEGIS has two teams, and each gets the whole amount.
        for team in [TeamId(1), TeamId(2)] {
            draft.add_start(None, Start { team: Some(team), count: Some(spawn.amount), ..open });
        }
    }
    let lists_open_spawn = file.init_spawns.iter().any(|spawn| spawn.amount == 0);
    for cell in &file.cells {
        let at = cell.loc.location(rows);
        if !draft.keeps(None, "the cell", at) {
            continue;
        }
        match cell.kind {
            1 if !lists_open_spawn => draft.add_start(None, Start::open(at)),
            0 | 1 => {}
            2 => draft.set_kind(None, at, GridKind::Killer),
            3 => draft.set_kind(None, at, GridKind::Charging),
            other => {
                return Err(damaged(&format!("the cell at {at} has the unknown type {other}")));
            }
        }
        draft.set_cost(None, at, cell.move_cost)?;
        for content in cell.layers.iter().rev() {
            let unknown = || damaged(&format!("a layer at {at} is neither a survivor nor rubble"));
            draft.stack(None, at, content.layer().ok_or_else(unknown)?)?;
            if let Some(id) = content.id() {
                draft.set_layer_id(at, id);
            }
        }
    }
    let spawns = file.cells.iter().filter(|cell| cell.kind == 1).map(|it| it.loc.location(rows));
    let spawns = spawns.filter(|&at| draft.world.contains(at)).collect();
    draft.world.labels.spawns = Some(spawns).filter(|it| *it != draft.world.start_cells());
    draft.finish()
}
