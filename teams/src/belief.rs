//! What an agent believes: the briefing, corrected by all that it has seen since.

use ares_protocol::{
    ActionResult, AgentId, Briefing, Energy, GridKind, GridView, Layer, Location, MapGrid,
    TopLayer, Turn, Welcome,
};
use serde::{Deserialize, Serialize};

use crate::cells::Cells;
use crate::rules::Rules;

/// For a hidden move cost: the guess when choosing a path, and the guess when keeping a reserve.
const HIDDEN_COST: (Energy, Energy) = (Energy(2), Energy(10));

/// The life to assume for each percent on a map of chances, and for a person who gives no signal.
const LIFE_PER_PERCENT: u32 = 5;
const LIFE_UNSHOWN: u32 = 50;

/// In a stack of up to this many layers, only the dying give no signal.
const AUDIBLE_LAYERS: u32 = 4;

/// What an agent has learnt by standing on a cell, in a form that it can pass on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub at: Location,
    pub life: u32,
    pub need: u32,
}

/// Whether somebody whose rescue would score lies on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Nothing says so, but distortion or depth could be hiding a weak survivor.
    Faint,
    Strong,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub at: Location,
    pub kind: GridKind,
    /// The best guess.
    pub move_cost: Energy,
    /// A high guess, for where a guess that is too low could kill.
    pub cautious_cost: Energy,
    pub evidence: Evidence,
    /// The round that the following fields describe, or `None` for a cell known from the map alone.
    pub seen: Option<u32>,
    pub top: Option<TopLayer>,
    /// Teammates here, with the agent itself. Other teams are left out, so they change no decision.
    pub teammates: u32,
    /// The life buried here, as it would have been before any decay.
    pub life: u32,
    /// The agents that the top layer takes, as seen or told.
    pub need: Option<u32>,
    /// Somebody has stood here, so `life` is no longer the map's guess.
    pub probed: bool,
}

impl Cell {
    /// The agents that it takes to remove the top layer, as last seen.
    pub fn lift(&self) -> u32 {
        match self.top {
            Some(TopLayer { layer: Layer::Rubble { agents, .. }, .. }) => agents,
            _ => 1,
        }
    }
}

pub struct Belief {
    pub rules: Rules,
    pub id: AgentId,
    pub team: Vec<AgentId>,
    /// The teammates last seen on the agent's cell, itself included, by id.
    pub company: Vec<AgentId>,
    /// The number of teammates last seen on the cells around.
    pub neighbours: u32,
    pub round: u32,
    pub at: Location,
    pub energy: Energy,
    pub cells: Cells<Cell>,
    /// The highest figure that the rules let an empty cell have on the map.
    pub most_noise: u32,
}

impl Belief {
    pub fn new(welcome: &Welcome, briefing: &Briefing) -> Self {
        Self::under(Rules::of(briefing), welcome, briefing)
    }

    fn under(rules: Rules, welcome: &Welcome, briefing: &Briefing) -> Self {
        let map = &briefing.map;
        let largest = map.grids.iter().map(|cell| cell.survivors).max().unwrap_or_default();
        let noise = match rules.map_shows_chance {
            true => 0,
            false => greatest_error(largest, rules.distortion_percent).min(largest / 2),
        };
        Self {
            rules,
            id: welcome.id,
            team: briefing.team.clone(),
            company: vec![welcome.id],
            neighbours: 0,
            round: 0,
            at: welcome.at,
            energy: welcome.energy,
            cells: Cells::from_map(map, |at, cell| from_map(at, cell, &rules, noise)),
            most_noise: noise,
        }
    }

    pub fn learn(&mut self, turn: &Turn) {
        (self.round, self.at, self.energy) = (turn.round, turn.at, turn.energy);
        if let Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) =
            &turn.result
        {
            for view in seen.around.iter().chain([&seen.here]) {
                self.see(view);
            }
            self.listen(seen.here.at, &seen.signals);
            self.company.clone_from(&seen.here.agents);
            self.company.retain(|id| self.team.contains(id));
            self.company.sort_unstable();
            self.neighbours = seen.around.iter().map(|view| self.cells[view.at].teammates).sum();
        }
    }

    pub fn finding(&self, at: Location) -> Finding {
        let cell = &self.cells[at];
        Finding { at, life: cell.life, need: cell.need.unwrap_or(1) }
    }

    /// Takes over a teammate's finding, unless the agent's own knowledge is newer.
    pub fn believe(&mut self, Finding { at, life, need }: Finding) {
        let Some(cell) = self.cells.get_mut(at) else { return };
        if cell.seen != Some(self.round) && !(cell.probed && cell.life == 0) {
            (cell.life, cell.need, cell.probed) = (life, Some(need), true);
        } else if at != self.at {
            cell.life = cell.life.min(life);
        }
    }

    /// The life that a rescue on `cell` is expected to save, if it were made now.
    pub fn worth(&self, cell: &Cell) -> u32 {
        match cell.life {
            life if life <= self.decayed() => 0,
            life if cell.probed || cell.evidence == Evidence::Strong => life,
            // Most such figures are distortion.
            life => life.div_ceil(16),
        }
    }

    /// The life that each person has lost so far, where that can cost points.
    fn decayed(&self) -> u32 {
        let decay = if self.rules.dead_score { 0 } else { self.rules.decay };
        decay.saturating_mul(self.round.saturating_sub(1))
    }

    fn see(&mut self, view: &GridView) {
        let decayed = self.decayed();
        let cell = &mut self.cells[view.at];
        cell.kind = view.kind;
        (cell.move_cost, cell.cautious_cost) = (view.move_cost, view.move_cost);
        (cell.seen, cell.top) = (Some(self.round), view.top);
        cell.teammates = view.agents.iter().filter(|id| self.team.contains(id)).count() as u32;
        cell.evidence = match view.top {
            None => Evidence::None,
            Some(top) if self.rules.scores(top.layer) => Evidence::Strong,
            Some(_) => cell.evidence,
        };
        cell.need = Some(cell.lift());
        match view.top {
            None => (cell.life, cell.probed) = (0, true),
            Some(top) if self.rules.scores(top.layer) => {
                cell.life = cell.life.max(top.layer.life().0.max(1).saturating_add(decayed));
            }
            Some(_) => {}
        }
    }

    /// Weighs the life signals of the cell that the agent stands on.
    fn listen(&mut self, at: Location, signals: &[Energy]) {
        let decayed = self.decayed();
        let cell = &mut self.cells[at];
        let scores_on_top = cell.top.is_some_and(|top| self.rules.scores(top.layer));
        cell.evidence = if scores_on_top || signals.iter().any(|&signal| signal > Energy::ZERO) {
            Evidence::Strong
        } else if signals.len() <= 1 {
            Evidence::None
        } else if self.rules.dead_score {
            // The dead give no signal, so they may lie here all the same.
            cell.evidence
        } else {
            cell.evidence.min(Evidence::Faint)
        };
        let heard = signals.iter().fold(Energy::ZERO, |sum, &signal| sum + signal).0;
        let layers = signals.len() as u32;
        cell.life = match cell.evidence {
            Evidence::Strong => heard.max(LIFE_UNSHOWN).saturating_add(decayed),
            Evidence::Faint if layers > AUDIBLE_LAYERS || self.rules.dead_score => {
                layers.saturating_add(decayed)
            }
            _ => 0,
        };
        cell.probed = true;
    }

    pub fn here(&self) -> &Cell {
        &self.cells[self.at]
    }

    /// The most energy that the agent can ever have again.
    pub fn capacity(&self) -> Energy {
        self.rules.max_energy.max(self.energy)
    }
}

fn from_map(at: Location, shown: &MapGrid, rules: &Rules, noise: u32) -> Cell {
    let (move_cost, cautious_cost) = shown.move_cost.map_or(HIDDEN_COST, |cost| {
        (cost, cost + Energy(greatest_error(cost.0, rules.distortion_percent)))
    });
    // Life energy, unlike a percentage, shows nothing of the dead.
    let may_hide_somebody = noise > 0 || (rules.dead_score && !rules.map_shows_chance);
    let evidence = match shown.survivors {
        figure if figure > noise => Evidence::Strong,
        _ if may_hide_somebody => Evidence::Faint,
        _ => Evidence::None,
    };
    Cell {
        at,
        kind: shown.kind,
        move_cost,
        cautious_cost,
        evidence,
        seen: None,
        top: None,
        teammates: 0,
        life: match rules.map_shows_chance {
            true => shown.survivors.saturating_mul(LIFE_PER_PERCENT),
            false => shown.survivors.max(rules.dead_score.into()),
        },
        need: None,
        probed: false,
    }
}

/// How far off a figure can be that was distorted by up to `percent` of its true value.
fn greatest_error(shown: u32, percent: u32) -> u32 {
    let error = u64::from(shown) * u64::from(percent) / u64::from(100 - percent.min(99));
    u32::try_from(error).unwrap_or(u32::MAX)
}

#[cfg(test)]
impl Belief {
    /// A world drawn as move costs, with `F` for fire, `C` for a charging cell and `?` for a
    /// hidden cost. The agent is in the north-west corner.
    pub fn drawn(drawing: &[&str]) -> Self {
        let cell = |symbol: char| MapGrid {
            kind: match symbol {
                'F' => GridKind::Fire,
                'C' => GridKind::Charging,
                _ => GridKind::Normal,
            },
            move_cost: (symbol != '?').then(|| Energy(symbol.to_digit(10).unwrap_or(1))),
            survivors: 0,
        };
        let map = ares_protocol::Map {
            facts: Vec::new(),
            rows: drawing.len() as i32,
            cols: drawing[0].len() as i32,
            grids: drawing.concat().chars().map(cell).collect(),
        };
        let welcome = Welcome { id: AgentId(1), energy: Energy(100), at: Location::new(0, 0) };
        let briefing = Briefing { rules: Default::default(), team: vec![welcome.id], map };
        Self::under(Rules::default(), &welcome, &briefing)
    }
}
