//! Which acts are of use, as far as an agent knows.

use ares_protocol::{Direction, Location};

use super::layout::{BLOCKED, CHARGING, DEADLY, PEOPLE, RUBBLE, SEEN};
use super::{Layout, Observer};
use crate::actions::{Act, CLASSIC_ACTS, STAY};

impl Observer {
    pub fn classic_mask(&self, layout: &Layout) -> [bool; CLASSIC_ACTS] {
        let mut mask = [false; CLASSIC_ACTS];
        if !self.is("centre") {
            for (allowed, direction) in mask.iter_mut().zip(Direction::AROUND) {
                let cell = self.memory.cell(self.beside(direction.offset().into()));
                let smoke = layout.smoke.map_or(0, |channel| cell[channel]);
                *allowed = cell[BLOCKED] | cell[DEADLY] | smoke == 0;
            }
        }
        let [first, second, third] = self.nearest_leads.map(|lead| lead.is_some());
        mask[STAY..].copy_from_slice(&[
            true,
            self.may_have_on_top(RUBBLE) & (!layout.has_roles || self.is("ambulance")),
            self.may_have_on_top(PEOPLE) & !layout.has_roles,
            self.rules.recharges_anywhere || self.memory.cell(self.at)[CHARGING] > 0,
            first,
            second,
            third,
        ]);
        mask
    }

    /// For the command of a rule family.
    pub fn can_use(&self, layout: &Layout, act: Act) -> bool {
        let has = |at: Location, channel: Option<usize>| {
            self.memory.contains(at) && channel.is_some_and(|it| self.memory.cell(at)[it] > 0)
        };
        let badges = &self.badges;
        match act {
            Act::Extinguish(by) => {
                let at = self.beside(by);
                badges.water > 0 && (has(at, layout.smoke) || has(at, layout.blaze))
            }
            Act::Refill => {
                let hydrant = layout.channel_of("hydrant");
                badges.water < badges.capacity && self.at.square(1).any(|at| has(at, hydrant))
            }
            Act::Load => self.is("ambulance") && !badges.is_loaded && self.may_have_on_top(PEOPLE),
            Act::Unload => badges.is_loaded,
            Act::Clear(by) => {
                self.is("police") && has(self.beside(by), layout.channel_of("blockade"))
            }
            Act::Attack(by) => has(self.beside(by), layout.channel_of("hunter")),
            _ => unreachable!("the classic acts have a mask of their own"),
        }
    }

    fn is(&self, role: &str) -> bool {
        self.badges.role == Some(role)
    }

    fn may_have_on_top(&self, channel: usize) -> bool {
        let here = self.memory.cell(self.at);
        (here[channel] > 0) | (here[SEEN] == 0)
    }
}
