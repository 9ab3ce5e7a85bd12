//! Turns a rescuer's site into this turn's action: to walk, dig, save, wait or recharge.

use ares_protocol::{Action, Energy, Layer, Location};

use super::{PATIENCE, Rescuer, Wait};
use crate::path::{Path, Pricing};
use crate::safety::LOOK;

/// The energy that a site is expected to take, with the walk to it.
const SITE_ENERGY: Energy = Energy(45);

impl Rescuer {
    pub fn can_spare_a_turn(&mut self) -> bool {
        self.battery.forget_reserve();
        let margin = self.belief.rules.upkeep + self.belief.rules.upkeep;
        self.battery.spare(&self.belief, margin) > margin
    }

    /// The level to recharge to, if the agent is too low for another site and sleep would help.
    pub fn needed_charge(&mut self) -> Option<Energy> {
        let (belief, rules) = (&self.belief, &self.belief.rules);
        let low = SITE_ENERGY.min(Energy(rules.max_energy.0 / 4));
        let rounds_left = rules.rounds.saturating_sub(belief.round);
        // A walk to a charging cell has to pay for itself. Sleep on the spot can be short.
        let most = if rules.recharge_anywhere { 6 } else { 30 };
        let gain = rules.net_charge().saturating_mul(most.min(rounds_left / 3));
        (gain > 0 && self.battery.spare(belief, low) < low)
            .then(|| (belief.energy + Energy(gain)).min(rules.max_energy - rules.upkeep))
    }

    /// Carries on with its site, and asks `next` for another when that one is over.
    pub fn step(&mut self, mut next: impl FnMut(&mut Self) -> Option<Location>) -> Action {
        if let Some(action) = self.belief.first_look().or_else(|| self.pursue()) {
            return action;
        }
        self.site = next(self);
        if let Some(level) = self.needed_charge() {
            self.battery.charge_to(Some(level));
        }
        self.pursue().unwrap_or_else(|| self.battery.rest(&self.belief))
    }

    /// The next action for its site. `None` says that it no longer has one.
    pub fn pursue(&mut self) -> Option<Action> {
        let Some(site) = self.site.filter(|&site| self.is_feasible(site)) else {
            self.set_site(None);
            return None;
        };
        let action = if site == self.belief.at { self.work() } else { self.walk_to(site) };
        if action.is_none() {
            self.give_up();
        }
        action
    }

    /// `None` if there is no way that the agent can afford.
    pub fn walk_to(&mut self, goal: Location) -> Option<Action> {
        self.wait = None;
        if let Some(action) = self.battery.recharge(&self.belief) {
            return Some(action);
        }
        let belief = &self.belief;
        let planned = self.path.as_mut().filter(|path| path.goal == goal);
        let direction = planned.and_then(|path| path.next_move(belief)).or_else(|| {
            self.path = Path::cheapest(belief, belief.at, Pricing::Timely, |cell| cell.at == goal);
            self.path.as_mut()?.next_move(belief)
        })?;
        self.battery.approve(belief, Action::Move { direction })
    }

    /// Works on the agent's own cell. `None` if that is in vain.
    pub fn work(&mut self) -> Option<Action> {
        if let Some(action) = self.battery.recharge(&self.belief) {
            self.wait = None;
            return Some(action);
        }
        let (belief, here, rank) = (&self.belief, self.belief.here(), self.rank());
        let top = here.top?;
        let Layer::Rubble { agents, energy } = top.layer else {
            return self.battery.approve(belief, Action::Save);
        };
        let fresh = Wait {
            layer: top.id,
            since: belief.round,
            teammates: 0,
            last_arrival: 0,
            tried: false,
        };
        let wait = self.wait.get_or_insert(fresh);
        if here.teammates > wait.teammates {
            (wait.teammates, wait.last_arrival) = (here.teammates, belief.round);
        }
        if belief.round > self.help_due.max(wait.last_arrival + PATIENCE) {
            return None;
        }
        let unseen_for = belief.round - here.seen?;
        let wish = if here.teammates + belief.neighbours < agents && unseen_for < 2 {
            // Help is two moves away at least.
            Action::Sleep
        } else if unseen_for > 0 {
            // Others may have uncovered costlier rubble meanwhile.
            if belief.energy > energy + energy + SITE_ENERGY { Action::Dig } else { LOOK }
        } else if here.teammates > agents && !std::mem::replace(&mut wait.tried, true) {
            // They take turns to dig, and the rest take out whoever is uncovered in that round.
            let turn = (rank + top.id % here.teammates) % here.teammates;
            if turn < agents { Action::Dig } else { Action::Save }
        } else {
            Action::Dig
        };
        self.battery.approve(belief, wish)
    }
}
