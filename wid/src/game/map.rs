//! The map in an agent's briefing: the world, as far as the rules show it.

use ares_protocol::{AgentId, Energy, Location, Map, MapGrid};

use super::Game;
use crate::luck::{Luck, Purpose};
use crate::rules::SurvivorFigure;
use crate::world::{Grid, Levels};

/// For a world that names none.
const LEVELS: Levels = Levels { low: 1, mid: 5, high: 10 };

impl Game {
    pub fn map_for(&self, agent: AgentId) -> Map {
        let rules = &self.rules.briefing;
        let reader = if rules.shared { 0 } else { agent.0 };
        let luck = |purpose, at| Luck::new(self.seed, purpose).with(reader).at(at);
        let most_life = self.world.grids().map(|(_, grid)| grid.life()).max().unwrap_or_default();
        let draw = |(at, grid): (Location, &Grid)| {
            let (cost, percent) = (grid.move_cost.0, rules.distortion_percent);
            MapGrid {
                kind: grid.kind,
                move_cost: rules
                    .move_costs
                    .then(|| Energy(luck(Purpose::MapCost, at).distort(cost, percent, cost))),
                survivors: match rules.survivors {
                    SurvivorFigure::LifeEnergy => {
                        luck(Purpose::MapLife, at).distort(grid.life().0, percent, most_life.0)
                    }
                    SurvivorFigure::Chance => {
                        self.chance(grid.people(), luck(Purpose::MapChance, at))
                    }
                    SurvivorFigure::Presence => 100 * u32::from(grid.people() > 0),
                    SurvivorFigure::Nothing => 0,
                },
            }
        };
        Map {
            rows: self.world.rows(),
            cols: self.world.cols(),
            grids: self.world.grids().map(draw).collect(),
            facts: self.briefed_facts(agent),
        }
    }

    /// Never 0 where somebody lies, since `aegis-2025` turns it into true or false.
    fn chance(&self, people: u32, luck: Luck) -> u32 {
        let Levels { low, mid, .. } = self.world.levels.unwrap_or(LEVELS);
        match people {
            0 => 0,
            _ if people <= low => luck.within(1..=10),
            _ if people <= mid => luck.within(15..=40),
            _ => luck.within(15..=90),
        }
    }
}
