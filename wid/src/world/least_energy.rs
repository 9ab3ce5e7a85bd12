//! The least energy that a rescue takes, against which the rule `score.by_energy` measures a team.

use ares_protocol::{Layer, Location};

use super::advice::{Advice, first_of};
use super::ways::costs_from;
use super::{Grid, World};
use crate::rules::Rules;

/// With fewer points for a rescue, rounding would hide differences of over 1%.
const FEWEST_POINTS: u32 = 100;

/// What one agent pays, upkeep included, and how long it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort {
    pub energy: u64,
    pub rounds: u32,
}

impl Effort {
    fn and_a_round(self, energy: u32, rules: &Rules) -> Self {
        let paid = u64::from(energy) + u64::from(rules.energy.upkeep.0);
        Self { energy: self.energy + paid, rounds: self.rounds + 1 }
    }
}

/// The way of least energy to a rescue that scores, and of several such the quickest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CheapestRescue {
    pub effort: Effort,
    layer: Layer,
}

impl World {
    /// Takes no account of the limits on rounds, energy and life: `advice` tells where those bind.
    pub fn cheapest_rescue(&self, start: Location, rules: &Rules) -> Option<CheapestRescue> {
        let enter = |so_far: Effort, grid: &Grid| so_far.and_a_round(grid.move_cost.0, rules);
        let walks = costs_from(self, start, enter).into_iter().zip(&self.grids);
        let rescues = walks.filter_map(|(walk, grid)| take_out(grid, walk?, rules));
        rescues.min_by_key(|rescue| rescue.effort)
    }

    /// Why an agent could not earn full points here, under `score.by_energy`.
    /// `rules` are those of a game on this world.
    pub(super) fn advice_on_energy(&self, rules: &Rules) -> Option<Advice> {
        let general = |cause: String| Some((None, format!("score.by_energy is on, but {cause}")));
        let (people, points) = (self.census().people(), rules.score.alive.max(rules.score.dead));
        if !rules.score.by_energy {
            None
        } else if rules.game.agents > 1 || people > 1 || !rules.is_classic() {
            general("it is made for one agent, one survivor and no rule family".to_owned())
        } else if points < FEWEST_POINTS {
            general(format!("points are whole numbers; set score.alive to {FEWEST_POINTS} or more"))
        } else {
            first_of(self.starts.iter().filter_map(|start| {
                let lack = Self::lack(self.cheapest_rescue(start.at, rules)?, rules)?;
                let cause = format!(
                    "from {} the cheapest rescue {lack}",
                    rules.places(self.rows).name(start.at)
                );
                Some((start.at, format!("{cause}, so nobody may get full points")))
            }))
        }
    }

    fn lack(rescue: CheapestRescue, rules: &Rules) -> Option<String> {
        let Effort { energy, rounds } = rescue.effort;
        let (initial, limit) = (rules.energy.initial, rules.game.rounds);
        let weakening = u64::from(rounds - 1) * u64::from(rules.survivors.decay.0);
        let dies = rescue.layer.is_alive() && weakening >= rescue.layer.life().0.into();
        if energy >= initial.0.into() {
            Some(format!("takes {energy} energy, and the agent starts with {initial}"))
        } else if rounds > limit {
            Some(format!("takes {rounds} rounds, and the game has {limit}"))
        } else {
            (dies && rules.score.dead < rules.score.alive)
                .then(|| format!("takes {rounds} rounds, and the survivor dies sooner"))
        }
    }
}

/// Works down a stack to the first people who score.
fn take_out(grid: &Grid, mut effort: Effort, rules: &Rules) -> Option<CheapestRescue> {
    grid.layers().find_map(|layer| {
        let energy = match layer {
            Layer::Rubble { energy, .. } => energy,
            _ => rules.energy.action + rules.energy.rescue,
        };
        effort = effort.and_a_round(energy.0, rules);
        let scores = layer.people() > 0 && rules.score.rewards(layer.is_alive());
        scores.then_some(CheapestRescue { effort, layer })
    })
}
