//! Which acts are of use, as far as an agent knows.

use ares_protocol::Location;

use super::layout::{BLOCKED, CHARGING, DEADLY, PEOPLE, RUBBLE, SEEN};
use super::{Layout, Observer};
use crate::actions::Act;

impl Observer {
    pub fn is_useful(&self, layout: &Layout, act: Act) -> bool {
        let has = |at: Location, feature| {
            layout.has_family()
                && self.memory.contains(at)
                && layout.channel_of(feature).is_some_and(|it| self.memory.cell(at)[it] > 0)
        };
        let may_have_on_top = |channel: usize| {
            let here = self.memory.cell(self.at);
            here[channel] > 0 || here[SEEN] == 0
        };
        let badges = &self.badges;
        let is = |role| badges.role == Some(role);
        match act {
            Act::Move(direction) => {
                let to = self.at.step(direction);
                let cell = self.memory.cell(to);
                cell[BLOCKED] | cell[DEADLY] == 0 && !has(to, "smoke") && !is("centre")
            }
            Act::Stay => true,
            Act::Dig => may_have_on_top(RUBBLE) && (!layout.has_roles || is("ambulance")),
            Act::Save => may_have_on_top(PEOPLE) && !layout.has_roles,
            Act::Sleep => self.rules.recharges_anywhere || self.memory.cell(self.at)[CHARGING] > 0,
            Act::ObserveLead(rank) => self.lead(rank).is_some(),
            Act::Extinguish(by) => {
                badges.water > 0 && (has(self.beside(by), "smoke") || has(self.beside(by), "blaze"))
            }
            Act::Refill => {
                badges.water < badges.capacity && self.at.square(1).any(|at| has(at, "hydrant"))
            }
            Act::Load => is("ambulance") && !badges.is_loaded && may_have_on_top(PEOPLE),
            Act::Unload => badges.is_loaded,
            Act::Clear(by) => is("police") && has(self.beside(by), "blockade"),
            Act::Attack(by) => has(self.beside(by), "hunter"),
        }
    }
}
