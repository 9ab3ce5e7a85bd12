//! What one agent knows of the world, and how many people it expects to save on each cell.

use ares_protocol::{
    ActionResult, Briefing, Energy, GridKind, GridView, Layer, Location, TopLayer,
};

use super::figures::{CERTAIN, FEWEST, Figures};
use crate::cells::Cells;
use crate::rules::Rules;

/// The guess for a move cost that the map hides.
const HIDDEN_COST: u32 = 3;
/// The most people that a layer with signs of life is taken to hold.
const MOST: f32 = 5.0;
/// The least life that a person is taken to have at the start.
const LEAST_LIFE: f32 = 80.0;
/// When the first and the last people die, as shares of the life that they are taken to have.
const FIRST_DEATH: f32 = 0.3;
const LAST_DEATH: f32 = 1.7;

#[derive(Clone)]
pub struct Cell {
    pub kind: GridKind,
    pub is_open: bool,
    pub cost: u32,
    /// The round in which the top layer was last seen.
    pub seen: Option<u32>,
    pub top: Option<TopLayer>,
    /// Whether its life signals have been heard.
    pub is_heard: bool,
    /// The odds that somebody lies here, and how many people there would be.
    odds: f32,
    people: f32,
    /// The life that each of them is taken to have had at the start.
    life_each: f32,
    /// The round after which nobody here can be alive.
    last_round: f32,
}

impl Cell {
    /// A high guess at the move cost, for where a low one could kill.
    pub fn cautious_cost(&self) -> u32 {
        if self.seen.is_some() { self.cost } else { self.cost.saturating_mul(2) }
    }
}

pub struct Knowledge {
    pub rules: Rules,
    pub cells: Cells<Cell>,
    pub round: u32,
    pub map_shows_costs: bool,
    map_is_rough: bool,
    /// The life energy that a person is taken to have at the start.
    life_each: f32,
    cells_seen: u32,
    /// How often rubble for 1, 2, ... agents has been seen. The last entry counts all heavier rubble.
    lifts_seen: [u32; 16],
}

impl Knowledge {
    pub fn new(briefing: &Briefing) -> Self {
        let rules = Rules::of(briefing);
        let life_each = (rules.rounds as f32 * rules.decay as f32).clamp(LEAST_LIFE, 160.0);
        let figures = Figures::new(&briefing.map, rules);
        let cells = Cells::from_map(&briefing.map, |_, shown| {
            let (odds, life) = figures.read(shown.survivors, life_each);
            let people = figures.people(life, life_each);
            Cell {
                kind: shown.kind,
                is_open: !shown.kind.is_deadly(),
                cost: shown.move_cost.map_or(HIDDEN_COST, |cost| cost.0),
                seen: None,
                top: None,
                is_heard: false,
                odds,
                people,
                life_each: life / people,
                last_round: f32::MAX,
            }
        });
        let map_shows_costs = briefing.map.grids.iter().all(|shown| shown.move_cost.is_some());
        Self {
            rules,
            cells,
            round: 0,
            map_shows_costs,
            map_is_rough: figures.are_rough(life_each),
            life_each,
            cells_seen: 0,
            lifts_seen: [0; 16],
        }
    }

    pub fn learn(&mut self, result: &ActionResult) {
        match result {
            ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen) => {
                for view in seen.around.iter().chain([&seen.here]) {
                    self.see(view);
                    self.cells[view.at].cost = view.move_cost.0;
                }
                self.hear(seen.here.at, &seen.signals);
            }
            ActionResult::Observe { grid: Some(view), signals } => {
                self.see(view);
                self.hear(view.at, signals);
            }
            _ => {}
        }
    }

    /// Nobody is left here that this agent will save.
    pub fn give_up(&mut self, at: Location) {
        self.cells[at].odds = 0.0;
    }

    fn see(&mut self, view: &GridView) {
        let (lost, round) = (self.life_lost(), self.round as f32);
        let cell = &mut self.cells[view.at];
        cell.is_open &= !view.kind.is_deadly();
        if cell.seen.replace(self.round).is_none() {
            self.cells_seen += 1;
            if let Some(Layer::Rubble { agents, .. }) = view.top.map(|top| top.layer) {
                self.lifts_seen[agents.clamp(1, 16) as usize - 1] += 1;
            }
        }
        cell.top = view.top;
        match view.top.map(|top| top.layer) {
            None => (cell.odds, cell.is_heard) = (0.0, true),
            Some(layer) if self.rules.scores(layer) => {
                let people = layer.people() as f32;
                (cell.odds, cell.people) = (CERTAIN, people);
                if lost > 0.0 {
                    cell.last_round = round + layer.life().0 as f32 / people / lost;
                    cell.life_each = f32::MAX;
                }
            }
            Some(_) => {}
        }
    }

    fn hear(&mut self, at: Location, signals: &[Energy]) {
        let (lost, round) = (self.life_lost(), self.round as f32);
        let life_each = (self.life_each - lost * round).max(self.life_each * 0.4);
        let cell = &mut self.cells[at];
        cell.is_heard = true;
        let life = signals.iter().map(|signal| signal.0 as f32).sum::<f32>();
        // The dead give no signal, so where they score, only the map tells of them.
        let may_hide_dead = self.rules.dead_score && signals.len() > 1 && cell.odds >= CERTAIN;
        if cell.top.is_some_and(|top| self.rules.scores(top.layer)) || may_hide_dead {
            return;
        }
        let layers = signals.iter().filter(|signal| signal.0 > 0);
        // Where the map is rough, a strong signal is more likely a strong person than a crowd.
        let most = if self.map_is_rough { cell.people.min(FEWEST) } else { MOST };
        cell.people =
            layers.map(|signal| (signal.0 as f32 / life_each).max(FEWEST).min(most)).sum();
        cell.odds = life.min(1.0) * CERTAIN;
        cell.life_each = life / cell.people.max(1.0) + lost * round;
        if lost > 0.0 {
            cell.last_round = round + life / lost;
        }
    }

    /// The life that a person loses in a round, where that can cost points.
    fn life_lost(&self) -> f32 {
        if self.rules.dead_score { 0.0 } else { self.rules.decay as f32 }
    }

    /// The chance that somebody lies on the cell.
    pub fn chance(&self, cell: &Cell) -> f32 {
        let mut odds = cell.odds;
        if cell.seen.is_some() {
            // The rarer rubble is, the more its sight says.
            odds *= (self.cells_seen + 2) as f32 / (self.lifts_seen.iter().sum::<u32>() + 1) as f32;
        }
        odds / (1.0 + odds)
    }

    /// For each cell, the people that a crew of `size` can expect to save there if all still live.
    pub fn worth(&self, size: usize) -> impl Fn(&Cell) -> f32 {
        let light: u32 = self.lifts_seen.iter().take(size).sum();
        let liftable = match size as u32 >= self.rules.max_lift {
            true => 1.0,
            false => (light + 1) as f32 / (self.lifts_seen.iter().sum::<u32>() + 2) as f32,
        };
        move |cell| {
            if cell.odds == 0.0 {
                return 0.0;
            }
            let can_lift = match cell.top {
                // Observing from afar can show more than any rubble takes.
                Some(top) => f32::from(top.layer.lift().min(self.rules.max_lift) as usize <= size),
                None => liftable,
            };
            self.chance(cell) * cell.people * can_lift
        }
    }

    /// The chance that the people on a cell are still alive in `round`.
    pub fn survival(&self, cell: &Cell, round: f32) -> f32 {
        if round > cell.last_round || round > self.rules.rounds as f32 {
            return 0.0;
        }
        let lost = self.life_lost() * round / cell.life_each.max(1.0);
        ((LAST_DEATH - lost) / (LAST_DEATH - FIRST_DEATH)).clamp(0.2, 1.0)
    }
}
