//! Keeps an agent alive: it checks each action, and stops work to recharge in time.

use ares_protocol::{Action, Direction, Energy, Layer, Location};

use crate::belief::Belief;
use crate::path::{Path, Pricing};

/// Rounds of sleep beyond what is needed now, so that walks to a charging cell are rare.
const EXTRA_SLEEP: u32 = 20;

#[derive(Default)]
pub struct Battery {
    /// The level to reach before going back to work.
    charging_to: Option<Energy>,
    way_to_charger: Option<Path>,
    /// The energy to reach a charging cell. Searching is slow, so between searches this
    /// grows by the cost of retracing each move.
    reserve: Option<Energy>,
    /// No charging cell can be reached, so the agent spends what it has.
    stranded: bool,
    /// The agent has charged to the full since it last did any work.
    filled_in_vain: bool,
}

impl Battery {
    /// What to do this turn: `wish` if it is safe, or else a step towards affording it.
    /// `None` says that recharging would not help, and that the agent should want something else.
    pub fn approve(&mut self, belief: &Belief, wish: Action) -> Option<Action> {
        if let Some(action) = self.recharge(belief) {
            return Some(action);
        }
        let (cost, ends_at) = cost_and_place(belief, &wish);
        let reserve = self.reserve_at(belief, ends_at, belief.energy - cost);
        if belief.energy > cost + reserve {
            self.reserve = Some(reserve);
            self.filled_in_vain &= !matches!(wish, Action::Dig | Action::Save);
            return Some(wish);
        }
        let hopeless = cost >= belief.capacity() || std::mem::take(&mut self.filled_in_vain);
        if hopeless && wish != Action::Sleep {
            return None;
        }
        self.charging_to = Some(level_for(belief, cost, reserve));
        self.recharge(belief)
    }

    /// What to do in a turn with nothing to do. Upkeep may still call for recharging.
    pub fn rest(&mut self, belief: &Belief) -> Action {
        self.approve(belief, Action::Sleep).unwrap_or(Action::Sleep)
    }

    /// Starts a recharge before the need is pressing, or with `None` breaks one off.
    pub fn charge_to(&mut self, level: Option<Energy>) {
        self.charging_to = level;
    }

    /// Call this when the last checked action may not be taken: its reserve is for another cell.
    pub fn forget_reserve(&mut self) {
        self.reserve = None;
    }

    /// The energy beyond what it takes to reach a charging cell.
    pub fn spare(&mut self, belief: &Belief, wanted: Energy) -> Energy {
        let reserve = self.reserve_at(belief, belief.at, belief.energy - wanted);
        belief.energy - reserve
    }

    /// The next action of a recharge that is under way.
    pub fn recharge(&mut self, belief: &Belief) -> Option<Action> {
        let (rules, level) = (&belief.rules, self.charging_to?);
        let action = if self.stranded || rules.charge <= rules.upkeep {
            None
        } else if rules.recharges_on(belief.here().kind) {
            // Upkeep is taken after sleep, so the maximum itself is never seen.
            let full = rules.max_energy - rules.upkeep;
            self.filled_in_vain = belief.energy >= full;
            (belief.energy < level.min(full)).then_some(Action::Sleep)
        } else {
            let step = self.towards_charger(belief).map(|direction| Action::Move { direction });
            let step = step.filter(|step| belief.energy > cost_and_place(belief, step).0);
            self.stranded = step.is_none();
            step
        };
        self.reserve = None;
        self.charging_to = action.as_ref().and(self.charging_to);
        action
    }

    fn towards_charger(&mut self, belief: &Belief) -> Option<Direction> {
        self.way_to_charger.as_mut().and_then(|path| path.next_move(belief)).or_else(|| {
            self.way_to_charger = way_to_charger(belief, belief.at);
            self.way_to_charger.as_mut()?.next_move(belief)
        })
    }

    /// The energy to keep for getting from `at` to a charging cell, with `left` to spend.
    fn reserve_at(&mut self, belief: &Belief, at: Location, left: Energy) -> Energy {
        if self.stranded || belief.rules.charge <= belief.rules.upkeep {
            return Energy::ZERO;
        }
        let retrace = match at == belief.at {
            true => Energy::ZERO,
            false => Pricing::Cautious.of(belief.here(), belief),
        };
        let ample = self.reserve.map(|reserve| reserve + retrace).filter(|&reserve| reserve < left);
        ample.unwrap_or_else(|| {
            let way = way_to_charger(belief, at);
            self.stranded = way.is_none();
            way.map_or(Energy::ZERO, |way| way.energy())
        })
    }
}

pub fn way_to_charger(belief: &Belief, from: Location) -> Option<Path> {
    Path::cheapest(belief, from, Pricing::Cautious, |cell| belief.rules.recharges_on(cell.kind))
}

/// The most that `action` takes, upkeep included, and where it leaves the agent.
fn cost_and_place(belief: &Belief, action: &Action) -> (Energy, Location) {
    let rules = &belief.rules;
    let cost = match (action, belief.here().top.map(|top| top.layer)) {
        (Action::Move { direction }, _) if *direction != Direction::StayPut => {
            let to = belief.at.step(*direction);
            return (Pricing::Cautious.of(&belief.cells[to], belief), to);
        }
        (Action::Dig, Some(Layer::Rubble { energy, .. })) => energy.max(rules.action),
        (Action::Sleep, _) => Energy::ZERO,
        _ => rules.action,
    };
    (cost + rules.upkeep, belief.at)
}

/// The energy to come back, look round, pay `cost` and return to the charging cell.
fn level_for(belief: &Belief, cost: Energy, reserve: Energy) -> Energy {
    let rules = &belief.rules;
    let extra_sleep = if rules.recharge_anywhere { 1 } else { EXTRA_SLEEP };
    let extra = Energy(rules.charge.0.saturating_mul(extra_sleep));
    reserve + rules.action + rules.upkeep + cost + reserve + extra
}
