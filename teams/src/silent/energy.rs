//! When a crew sleeps, and how an agent stays alive.

use ares_protocol::{Action, Layer, Location};

use super::Silent;
use super::knowledge::Knowledge;
use crate::search::Search;

/// The energy that an agent is taken to spend in a round, beside upkeep.
const SPENDING: f32 = 2.6;
/// Energy is to spare above this many times what the game is expected to take.
const PLENTY: f32 = 1.2;
/// A crew sleeps while it can still afford this many rounds of the cheapest action.
const SPARE_ROUNDS: u32 = 6;
/// The longest sleep where every cell recharges, and where only charging cells do.
const SHORT_SLEEP: u32 = 6;
const LONG_SLEEP: u32 = 80;
/// The most cells that are searched for a charging cell.
const SEARCHED: usize = 20_000;

impl Silent {
    /// The energy that every agent keeps while it is alone, so that a new crew can count on it.
    pub(super) fn promised_energy(&self) -> u32 {
        let rules = &self.known.rules;
        let even_share = self.first_energy as f32 / rules.rounds as f32;
        let each_round = even_share.max(SPENDING + rules.upkeep.0 as f32);
        self.first_energy.saturating_sub((each_round * self.known.round as f32) as u32)
    }

    /// The energy that the rest of the game is expected to take.
    fn energy_to_finish(&self) -> u32 {
        let rules = &self.known.rules;
        let left = (rules.rounds + 1).saturating_sub(self.known.round);
        (left as f32 * (SPENDING + rules.upkeep.0 as f32)) as u32
    }

    /// Whether the crew can take costly ways, and still need no sleep before the game ends.
    pub(super) fn has_spare_energy(&self) -> bool {
        self.crew.energy() as f32 > PLENTY * self.energy_to_finish() as f32
    }

    /// The energy below which the next action or two may be too much.
    fn margin(&self) -> u32 {
        let rules = &self.known.rules;
        let around = self.view.iter().flat_map(|view| &view.around);
        let costs =
            around.map(|cell| cell.move_cost.0).filter(|&cost| cost < rules.max_energy.0 / 8);
        let next = costs.chain(self.job().map(|job| job.energy)).max().unwrap_or(0);
        let spare = (rules.action + rules.upkeep).0.saturating_mul(SPARE_ROUNDS);
        next.saturating_add(spare.min(self.energy_to_finish()))
    }

    /// How long the crew sleeps if it is together on this cell. All members find the same.
    pub(super) fn rounds_of_sleep(&self) -> u32 {
        let (rules, energy) = (&self.known.rules, self.crew.energy());
        let gain = rules.net_charge();
        if gain == 0 || !rules.recharges_on(self.known.cells[self.at].kind) {
            return 0;
        }
        let full = (rules.max_energy - rules.upkeep).0;
        let (low, longest) = match rules.recharge_anywhere {
            true if self.is_gathering() => {
                (self.margin().max(self.promised_energy().saturating_sub(rules.charge.0)), 1)
            }
            true => (self.margin(), if self.crew.size() == 1 { 1 } else { SHORT_SLEEP }),
            false => (self.margin().max(self.energy_to_finish().min(full) / 3), LONG_SLEEP),
        };
        if energy > low {
            return 0;
        }
        // Each round of sleep also shortens the time that the energy has to last.
        let wanted = self.energy_to_finish().saturating_sub(energy) / gain.saturating_add(3);
        wanted.clamp(1, longest).min(full.saturating_sub(energy).div_ceil(gain))
    }

    /// The next step to a charging cell, once the crew has little more than the way takes.
    pub(super) fn step_to_charger(&self) -> Option<Location> {
        let (rules, energy) = (&self.known.rules, self.crew.energy().min(self.energy));
        if rules.recharge_anywhere || rules.net_charge() == 0 || energy > self.energy_to_finish() {
            return None;
        }
        let (step, way) = way_to_charger(&self.known, self.at)?;
        step.filter(|_| {
            energy <= way.saturating_add(self.margin()).saturating_add(rules.max_energy.0 / 20)
        })
    }

    /// `wish`, unless the agent would die of it, or could no longer reach a charging cell.
    pub(super) fn afford(&mut self, wish: Action) -> Action {
        let (rules, here) = (self.known.rules, &self.known.cells[self.at]);
        let cost = match (&wish, self.last_turn.step, here.top.map(|top| top.layer)) {
            (_, Some(step), _) => self.known.cells[step].cautious_cost(),
            (Action::Dig, _, Some(Layer::Rubble { energy, .. })) => energy.0,
            _ => rules.action.0,
        };
        let left = self.energy.saturating_sub(cost).saturating_sub(rules.upkeep.0);
        let needs_charger =
            !rules.recharge_anywhere && rules.net_charge() > 0 && left <= self.energy_to_finish();
        let way_from = |at| needs_charger.then(|| way_to_charger(&self.known, at)).flatten();
        // A charging cell that is out of reach already is no reason to stop work.
        let way = way_from(self.at).filter(|&(_, energy)| energy < self.energy);
        let ends_at = self.last_turn.step.unwrap_or(self.at);
        let reserve = way.and_then(|_| way_from(ends_at)).map_or(0, |(_, energy)| energy);
        if left > reserve || wish == Action::Sleep || !here.is_open {
            return wish;
        }
        self.last_turn.step = None;
        match way {
            Some((Some(step), _)) => self.step(step),
            _ => Action::Sleep,
        }
    }
}

/// The first step to the nearest cell where sleep recharges, and the energy of the whole way.
fn way_to_charger(known: &Knowledge, from: Location) -> Option<(Option<Location>, u32)> {
    let mut search = Search::new(known.cells.size(), [(from, 0)], |energy: u32, at| {
        let cell = &known.cells[at];
        let step = cell.cautious_cost().saturating_add(known.rules.upkeep.0);
        cell.is_open.then(|| energy.saturating_add(step))
    });
    let mut near = search.by_ref().take(SEARCHED);
    let (charger, energy) = near.find(|&(at, _)| known.rules.recharges_on(known.cells[at].kind))?;
    Some((search.steps_back(charger).last(), energy))
}
