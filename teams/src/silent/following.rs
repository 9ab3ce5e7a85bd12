//! Reads the moves of the crew: who belongs to it, who guides it, and what each member has spent.

use ares_protocol::{Energy, Layer};

use super::Silent;
use super::crew::{Crew, Places};

impl Silent {
    /// Reads the moves of the crew, whose members now stand on `places`.
    pub(super) fn follow_crew(&mut self, mut places: Places) {
        if self.known.round <= self.meeting.last_round && self.crew.size() == 1 {
            let crew = self.meeting.crew_among(self.me, &places, self.known.round);
            places = crew.unwrap_or_else(|| [(self.me, self.at)].into());
            self.meeting.move_on(&self.known);
        }
        if places.keys().any(|id| !self.crew.places.contains_key(id)) {
            self.crew = Crew::new(self.me, places, Energy(self.promised_energy()));
            return;
        }
        self.crew.keep(&places);
        let (was_at, was_together) = (self.crew.guide_at(), self.crew.is_together());
        let former = std::mem::replace(&mut self.crew.places, places);
        let (rules, last) = (self.known.rules, &self.last_turn);

        let has_moved = self.crew.guide_at() != was_at;
        let is_unchanged =
            self.known.cells[was_at].top.map(|top| top.id) == last.top.map(|top| top.id);
        let is_in_vain = !last.diggers.is_empty() && is_unchanged;
        self.digs_in_vain = if is_in_vain { self.digs_in_vain + 1 } else { 0 };
        for (id, energy) in &mut self.crew.energies {
            let at = self.crew.places[id];
            let has_dug = if was_together { last.diggers.contains(id) } else { at == was_at };
            match last.top.map(|top| top.layer) {
                _ if last.slept => *energy = (*energy + rules.charge).min(rules.max_energy),
                _ if at != former[id] => *energy -= Energy(self.known.cells[at].cost),
                Some(Layer::Rubble { energy: cost, .. }) if has_dug && !is_unchanged => {
                    *energy -= cost
                }
                _ => *energy -= rules.action,
            }
            *energy -= rules.upkeep;
        }
        if has_moved || last.slept {
            return;
        }
        let waited_for_nothing = !was_together && is_unchanged && self.job().is_none();
        if let Some((&id, _)) = self.crew.places.iter().find(|(_, at)| **at != was_at) {
            // The members disagree on who leads, and the one who walks on is right.
            self.crew.guide = if was_together { id } else { self.crew.guide };
        } else if (last.guide_was_free || waited_for_nothing) && !rules.map_is_shared {
            self.crew.hand_over(self.known.round - 1);
        }
    }
}
