//! What an agent believes: the briefing, corrected by all that it has seen since.

use ares_protocol::{
    ActionResult, AgentId, Briefing, Energy, GridKind, GridView, Layer, Location, MapGrid,
    TopLayer, Turn, Welcome,
};
use serde::{Deserialize, Serialize};

use crate::cells::Cells;
use crate::rules::Rules;

/// A hidden move cost is planned for as the first figure, and budgeted for as the second.
const HIDDEN_COST: (Energy, Energy) = (Energy(2), Energy(10));

/// The life that stands in for one percent of chance, and for a person who shows none.
const LIFE_PER_PERCENT: u32 = 5;
const LIFE_UNSHOWN: u32 = 50;

/// In a stack of up to this many layers, only the dying give no signal.
const AUDIBLE_LAYERS: u32 = 4;

/// What an agent has learnt by standing on a grid, in a form that it can pass on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub at: Location,
    pub life: u32,
    pub need: u32,
}

/// Whether somebody whose rescue would score lies on a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hope {
    None,
    /// Nothing says so, but distortion or depth could be hiding a weak survivor.
    Faint,
    Strong,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub at: Location,
    pub kind: GridKind,
    /// The best guess.
    pub move_cost: Energy,
    /// What to allow for where a wrong guess could kill.
    pub cautious_cost: Energy,
    pub hope: Hope,
    /// The round that the following fields describe, or `None` for a grid known from the map alone.
    pub seen: Option<u32>,
    pub top: Option<TopLayer>,
    /// The agent counts itself. Other teams are left out, so they can never sway a decision.
    pub teammates: u32,
    /// The life buried here, as it would have been before any decay.
    pub life: u32,
    /// The agents that the top layer takes, as seen or told.
    pub need: Option<u32>,
    /// Somebody has stood here, so `life` is no longer the map's guess.
    pub probed: bool,
}

impl Grid {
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
    /// The teammates last seen on the agent's grid, itself included, by id.
    pub company: Vec<AgentId>,
    /// How many more were on the grids around.
    pub neighbours: u32,
    pub round: u32,
    pub at: Location,
    pub energy: Energy,
    pub cells: Cells<Grid>,
}

impl Belief {
    pub fn new(welcome: &Welcome, briefing: &Briefing) -> Self {
        Self::under(Rules::of(briefing), welcome, briefing)
    }

    fn under(rules: Rules, welcome: &Welcome, briefing: &Briefing) -> Self {
        let map = &briefing.map;
        let largest = map.grids.iter().map(|grid| grid.survivors).max().unwrap_or_default();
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
            cells: Cells::from_map(map, |at, grid| from_map(at, grid, &rules, noise)),
        }
    }

    pub fn learn(&mut self, turn: &Turn) {
        (self.round, self.at, self.energy) = (turn.round, turn.at, turn.energy);
        if let Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) =
            &turn.result
        {
            seen.around.iter().chain([&seen.here]).for_each(|view| self.see(view));
            self.listen(seen.here.at, &seen.signals);
            self.company.clone_from(&seen.here.agents);
            self.company.retain(|id| self.team.contains(id));
            self.company.sort_unstable();
            self.neighbours = seen.around.iter().map(|view| self.cells[view.at].teammates).sum();
        }
    }

    pub fn finding(&self, at: Location) -> Finding {
        let grid = &self.cells[at];
        Finding { at, life: grid.life, need: grid.need.unwrap_or(1) }
    }

    /// Takes a teammate's word, unless the agent knows better.
    pub fn believe(&mut self, Finding { at, life, need }: Finding) {
        let Some(grid) = self.cells.get_mut(at) else { return };
        if grid.seen != Some(self.round) && !(grid.probed && grid.life == 0) {
            (grid.life, grid.need, grid.probed) = (life, Some(need), true);
        } else if at != self.at {
            grid.life = grid.life.min(life);
        }
    }

    /// The life that a rescue on `grid` is expected to save, if it were made now.
    pub fn worth(&self, grid: &Grid) -> u32 {
        match grid.life {
            life if life <= self.decayed() => 0,
            life if grid.probed || grid.hope == Hope::Strong => life,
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
        let grid = &mut self.cells[view.at];
        grid.kind = view.kind;
        (grid.move_cost, grid.cautious_cost) = (view.move_cost, view.move_cost);
        (grid.seen, grid.top) = (Some(self.round), view.top);
        grid.teammates = view.agents.iter().filter(|id| self.team.contains(id)).count() as u32;
        grid.hope = match view.top {
            None => Hope::None,
            Some(top) if self.rules.scores(top.layer) => Hope::Strong,
            Some(_) => grid.hope,
        };
        grid.need = Some(grid.lift());
        match view.top {
            None => (grid.life, grid.probed) = (0, true),
            Some(top) if self.rules.scores(top.layer) => {
                grid.life = grid.life.max(top.layer.life().0.max(1).saturating_add(decayed));
            }
            Some(_) => {}
        }
    }

    /// Weighs the life signals of the grid that the agent stands on.
    fn listen(&mut self, at: Location, signals: &[Energy]) {
        let decayed = self.decayed();
        let grid = &mut self.cells[at];
        let scores_on_top = grid.top.is_some_and(|top| self.rules.scores(top.layer));
        grid.hope = if scores_on_top || signals.iter().any(|&signal| signal > Energy::ZERO) {
            Hope::Strong
        } else if signals.len() <= 1 {
            Hope::None
        } else if self.rules.dead_score {
            // The dead give no signal, so silence says nothing against them.
            grid.hope
        } else {
            grid.hope.min(Hope::Faint)
        };
        let heard = signals.iter().fold(Energy::ZERO, |sum, &signal| sum + signal).0;
        let layers = signals.len() as u32;
        grid.life = match grid.hope {
            Hope::Strong => heard.max(LIFE_UNSHOWN).saturating_add(decayed),
            Hope::Faint if layers > AUDIBLE_LAYERS || self.rules.dead_score => {
                layers.saturating_add(decayed)
            }
            _ => 0,
        };
        grid.probed = true;
    }

    pub fn here(&self) -> &Grid {
        &self.cells[self.at]
    }

    /// The most energy that the agent can ever have again.
    pub fn capacity(&self) -> Energy {
        self.rules.max_energy.max(self.energy)
    }
}

fn from_map(at: Location, shown: &MapGrid, rules: &Rules, noise: u32) -> Grid {
    let (move_cost, cautious_cost) = shown.move_cost.map_or(HIDDEN_COST, |cost| {
        (cost, cost + Energy(greatest_error(cost.0, rules.distortion_percent)))
    });
    // Life energy, unlike a percentage, shows nothing of the dead.
    let may_hide_somebody = noise > 0 || (rules.dead_score && !rules.map_shows_chance);
    let hope = match shown.survivors {
        figure if figure > noise => Hope::Strong,
        _ if may_hide_somebody => Hope::Faint,
        _ => Hope::None,
    };
    Grid {
        at,
        kind: shown.kind,
        move_cost,
        cautious_cost,
        hope,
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
    /// A world drawn as move costs, with `F` for fire, `C` for a charging grid and `?` for a
    /// hidden cost. The agent is in the north-west corner.
    pub fn drawn(drawing: &[&str]) -> Self {
        let grid = |symbol: char| MapGrid {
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
            grids: drawing.concat().chars().map(grid).collect(),
        };
        let welcome = Welcome { id: AgentId(1), energy: Energy(100), at: Location::new(0, 0) };
        let briefing = Briefing { rules: Default::default(), team: vec![welcome.id], map };
        Self::under(Rules::default(), &welcome, &briefing)
    }
}
