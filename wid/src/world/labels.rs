//! What an AEGIS world says beyond its cells and start places. Only some rules read it.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::Location;
use borsh::{BorshDeserialize, BorshSerialize};

use super::World;
use crate::rules::{Rules, Starts};

#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Labels {
    /// The spawn cells, if they are not the start places.
    pub spawns: Option<BTreeSet<Location>>,
    /// By cell, and by place in its stack from the bottom.
    pub layer_ids: BTreeMap<(Location, usize), u32>,
}

impl Labels {
    pub fn matter_under(rules: &Rules) -> bool {
        rules.survey.on || rules.game.starts == Starts::Aegis
    }
}

impl World {
    /// In the order of AEGIS: row by row from the bottom.
    pub fn spawn_cells(&self) -> Vec<Location> {
        let mut cells = Vec::from_iter(self.labels.spawns.clone().unwrap_or(self.start_cells()));
        cells.retain(|&at| self.contains(at));
        cells.sort_by_key(|at| (-at.row, at.col));
        cells
    }

    pub(super) fn start_cells(&self) -> BTreeSet<Location> {
        self.starts.iter().map(|start| start.at).collect()
    }

    /// `level` counts from the bottom of the stack. A layer without an id has its serial number.
    pub fn layer_id(&self, at: Location, level: usize) -> u32 {
        self.labels.layer_ids.get(&(at, level)).copied().unwrap_or(self[at].stack[level].serial)
    }
}
