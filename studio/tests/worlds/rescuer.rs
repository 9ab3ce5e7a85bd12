//! A small agent whose abilities can be changed one at a time. It knows only its percepts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use ares_protocol::json::Reply;
use ares_protocol::{Action, ActionResult, Briefing, Direction, Layer, Location, MapGrid, Turn};
use ares_teams::Agent;

/// Under the default rules, an empty grid shows less than this part of the map's largest figure.
const NOISE: u32 = 18;
/// Energy kept in hand for upkeep.
const RESERVE: u32 = 5;

#[derive(Clone, Copy)]
pub struct Style {
    pub choice: Choice,
    /// Takes the cheapest way, and not the shortest.
    pub weighs_move_costs: bool,
    pub recharges: bool,
}

pub const PLAIN: Style =
    Style { choice: Choice::Nearest, weighs_move_costs: true, recharges: true };

/// How the next goal is chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// Of the grids where the map shows life.
    Nearest,
    /// By the map alone, so that all agents agree wherever they stand.
    MostLife,
    /// After observing each grid where the map shows life.
    MostSignals,
    /// The nearest grid not yet seen to be empty, whatever the map shows.
    Search,
}

pub struct Rescuer {
    style: Style,
    map: BTreeMap<Location, MapGrid>,
    /// The grids that may still hold somebody.
    open: BTreeSet<Location>,
    tops: BTreeMap<Location, Layer>,
    signals: BTreeMap<Location, usize>,
}

impl Agent for Rescuer {
    fn turn(&mut self, turn: &Turn) -> Reply {
        self.learn(turn);
        let (action, cost) = self.wish(turn.at).unwrap_or((Action::Sleep, 0));
        let tired = self.style.recharges && turn.energy.0 <= cost + RESERVE;
        Reply { action: Some(if tired { Action::Sleep } else { action }), ..Reply::default() }
    }
}

impl Rescuer {
    pub fn new(briefing: &Briefing, style: Style) -> Self {
        let safe = briefing.map.located().filter(|(_, grid)| !grid.kind.is_deadly());
        let map: BTreeMap<_, _> = safe.map(|(at, grid)| (at, grid.to_owned())).collect();
        let noise = map.values().map(|grid| grid.survivors).max().unwrap() / NOISE;
        let promising = |at: &Location| style.choice == Choice::Search || map[at].survivors > noise;
        let open = map.keys().copied().filter(promising).collect();
        Self { style, map, open, tops: BTreeMap::new(), signals: BTreeMap::new() }
    }

    fn learn(&mut self, turn: &Turn) {
        match &turn.result {
            Some(ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen)) => {
                for view in seen.around.iter().chain([&seen.here]) {
                    if let Some(top) = view.top {
                        self.tops.insert(view.at, top.layer);
                        self.open.insert(view.at);
                    } else {
                        self.open.remove(&view.at);
                    }
                }
            }
            Some(ActionResult::Observe { grid: Some(view), signals }) => {
                self.signals.insert(view.at, signals.len());
            }
            _ => {}
        }
    }

    /// The next action, and the energy that it takes.
    fn wish(&self, here: Location) -> Option<(Action, u32)> {
        let open = self.open.iter().copied();
        let goal = match self.style.choice {
            Choice::Nearest | Choice::Search => open.min_by_key(|at| at.distance(here)),
            Choice::MostLife => open.max_by_key(|at| self.map[at].survivors),
            Choice::MostSignals => match open.clone().find(|at| !self.signals.contains_key(at)) {
                Some(at) => return Some((Action::Observe { at }, 1)),
                None => open.max_by_key(|at| self.signals[at]),
            },
        }?;
        Some(match self.tops.get(&here) {
            _ if goal != here => {
                let direction = self.first_move(here, goal)?;
                (Action::Move { direction }, self.move_cost(here.step(direction)))
            }
            Some(Layer::Rubble { energy, .. }) => (Action::Dig, energy.0),
            Some(_) => (Action::Save, 1),
            None => (Action::Move { direction: Direction::StayPut }, 1),
        })
    }

    fn move_cost(&self, at: Location) -> u32 {
        self.map[&at].move_cost.unwrap().0
    }

    /// Searches back from the goal.
    fn first_move(&self, here: Location, goal: Location) -> Option<Direction> {
        let price = |at| 1 + if self.style.weighs_move_costs { self.move_cost(at) } else { 0 };
        let mut frontier = BinaryHeap::from([Reverse((price(goal), goal))]);
        let mut reached = BTreeSet::from([goal]);
        while let Some(Reverse((spent, at))) = frontier.pop() {
            if at.distance(here) == 1 {
                return Direction::AROUND.into_iter().find(|&direction| here.step(direction) == at);
            }
            for next in Direction::AROUND.map(|direction| at.step(direction)) {
                if self.map.contains_key(&next) && reached.insert(next) {
                    frontier.push(Reverse((spent + price(next), next)));
                }
            }
        }
        None
    }
}
