//! The map as the kits' SDKs keep it, with their path finder.

use std::collections::BTreeSet;

use ares_protocol::{
    ActionResult, AgentId, Energy, Fact, GridKind, GridView, Location, Map, TopLayer, Turn,
};

use crate::cells::Cells;
use crate::facts;
use crate::rules::Rules;
use crate::search::Search;

pub struct Cell {
    pub at: Location,
    pub kind: GridKind,
    pub move_cost: Option<Energy>,
    /// The briefing's figure.
    pub survivors: u32,
    pub seen: Option<u32>,
    pub top: Option<TopLayer>,
    pub agents: Vec<AgentId>,
    /// Whether any layer gives a life signal. Known while the top layer is one that it stood on.
    pub has_signal: Option<bool>,
}

pub struct KitMap {
    pub cells: Cells<Cell>,
    rules: Rules,
    /// The kinds of feature that a path avoids, each with whether it is fixed.
    obstacles: Vec<(String, bool)>,
    walls: BTreeSet<Location>,
    /// The cells whose obstacle may go, as they were when last in sight.
    blocked: BTreeSet<Location>,
}

impl KitMap {
    pub fn new(map: &Map, rules: &Rules) -> Self {
        let cells = Cells::from_map(map, |at, shown| Cell {
            at,
            kind: shown.kind,
            move_cost: shown.move_cost,
            survivors: shown.survivors,
            seen: None,
            top: None,
            agents: Vec::new(),
            has_signal: None,
        });
        // Smoke burns by the time that a move arrives.
        let obstacles = facts::obstacles(map).chain([("smoke", false)]);
        let obstacles = obstacles.map(|(kind, is_fixed)| (kind.to_owned(), is_fixed)).collect();
        let (walls, blocked) = Default::default();
        let mut known = Self { cells, rules: *rules, obstacles, walls, blocked };
        known.add_obstacles(&map.facts);
        known
    }

    pub fn learn(&mut self, turn: &Turn) {
        if let Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) =
            &turn.result
        {
            for view in seen.around.iter().chain([&seen.here]) {
                self.see(view, turn.round);
            }
            let has_signal = seen.signals.iter().any(|&signal| signal > Energy::ZERO);
            self.cells[seen.here.at].has_signal = Some(has_signal);
        }
        self.blocked.retain(|&at| turn.at.distance(at) > self.rules.sight);
        self.add_obstacles(&turn.facts);
        for at in facts::places(&turn.facts, &["doused", "ashes"]) {
            if self.cells[at].kind == GridKind::Fire {
                self.cells[at].kind = GridKind::Normal;
            }
        }
        for at in facts::places(&turn.facts, &["blaze"]) {
            self.cells[at].kind = GridKind::Fire;
        }
    }

    fn see(&mut self, view: &GridView, round: u32) {
        let cell = &mut self.cells[view.at];
        if view.top.map(|top| top.id) != cell.top.map(|top| top.id) {
            cell.has_signal = None;
        }
        (cell.kind, cell.move_cost) = (view.kind, Some(view.move_cost));
        (cell.seen, cell.top) = (Some(round), view.top);
        cell.agents.clone_from(&view.agents);
    }

    fn add_obstacles(&mut self, told: &[Fact]) {
        for (kind, is_fixed) in &self.obstacles {
            let places = if *is_fixed { &mut self.walls } else { &mut self.blocked };
            places.extend(facts::places(told, &[kind]));
        }
    }

    /// The cells to enter on the way to the cheapest goal. Ties go to fewer moves, and then to the
    /// first cell in reading order.
    pub fn cheapest_path(
        &self,
        from: Location,
        is_goal: impl Fn(&Cell) -> bool,
    ) -> Option<Vec<Location>> {
        let enter = |(spent, moves, _): (u64, u32, Location), at: Location| {
            let cell = &self.cells[at];
            let price = self.rules.upkeep + cell.move_cost.unwrap_or(Energy(1));
            let is_barred = self.walls.contains(&at) || self.blocked.contains(&at);
            (!cell.kind.is_deadly() && !is_barred)
                .then(|| (spent + u64::from(price.0), moves + 1, at))
        };
        let mut search = Search::new(self.cells.size(), [(from, (0, 0, from))], enter);
        let (goal, _) = search.find(|&(at, _)| is_goal(&self.cells[at]))?;
        let mut path = Vec::from_iter(search.steps_back(goal));
        path.reverse();
        Some(path)
    }
}
