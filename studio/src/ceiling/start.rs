//! What the ceiling and the planner know of a game before its first round.

use ares_protocol::{Action, Direction, GridKind, Layer, Location};
use ares_wid::GameSpec;
use ares_wid::game::Game;
use ares_wid::rules::{Recharge, Rules};
use ares_wid::world::{Grid, World};

pub const TEAM: &str = "planner";

pub struct GameStart {
    /// The game before round 1, with the whole team in it.
    pub game: Game,
    pub sites: Vec<Site>,
}

/// A cell with people on it.
pub struct Site {
    pub at: Location,
    /// From the top, down to the last people that the team is large enough to uncover.
    pub layers: Vec<Removal>,
}

/// The removal of one layer.
#[derive(Clone, Copy)]
pub struct Removal {
    pub action: &'static Action,
    pub agents: usize,
    /// The energy that each of the agents pays.
    pub energy: u32,
    pub people: u32,
    /// The last round in which a save finds them alive, or 0.
    pub last_alive: u32,
}

impl GameStart {
    pub fn new(spec: &GameSpec) -> Self {
        let mut game = Game::new(spec.world.clone(), spec.rules.clone(), spec.seed);
        for _ in 0..game.rules().game.agents {
            game.join(TEAM);
        }
        let sites = game.world().grids().filter_map(|(at, cell)| Site::new(at, cell, game.rules()));
        Self { sites: sites.collect(), game }
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    pub fn rules(&self) -> &Rules {
        self.game.rules()
    }

    pub fn starts(&self) -> impl Iterator<Item = Location> {
        self.game.agents().iter().map(|agent| agent.at)
    }

    /// Rows and columns.
    pub fn size(&self) -> (i32, i32) {
        (self.world().rows(), self.world().cols())
    }

    /// The neighbours that an agent can enter and live.
    pub fn safe_around(&self, at: Location) -> impl Iterator<Item = Location> {
        let around = Direction::AROUND.into_iter().map(move |direction| at.step(direction));
        around.filter(|&next| self.world().contains(next) && !self.world()[next].kind.is_deadly())
    }

    pub fn recharges_at(&self, at: Location) -> bool {
        self.rules().energy.recharge == Recharge::Anywhere
            || self.world()[at].kind == GridKind::Charging
    }
}

impl Site {
    fn new(at: Location, cell: &Grid, rules: &Rules) -> Option<Self> {
        let removals = cell.layers().map(|layer| Removal::new(layer, rules));
        let mut layers: Vec<_> =
            removals.take_while(|removal| removal.agents <= rules.game.agents as usize).collect();
        layers.truncate(layers.iter().rposition(|removal| removal.people > 0)? + 1);
        Some(Self { at, layers })
    }
}

impl Removal {
    fn new(layer: Layer, rules: &Rules) -> Self {
        let people = layer.people();
        let last_alive = match (layer.life().0, rules.survivors.decay.0.saturating_mul(people)) {
            (0, _) => 0,
            (_, 0) => u32::MAX,
            (life, loss) => life.div_ceil(loss),
        };
        let (action, agents, energy) = match layer {
            Layer::Rubble { agents, energy } => (&Action::Dig, agents.max(1) as usize, energy.0),
            _ => (&Action::Save, 1, rules.energy.action.0),
        };
        Self { action, agents, energy, people, last_alive }
    }
}
