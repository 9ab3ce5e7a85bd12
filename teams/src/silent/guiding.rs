//! What a guide does with no work on its cell: walk on, observe, or hand over the lead.
//!
//! An agent that is alone is its own guide.

use ares_protocol::{Action, Location};

use super::route::Planner;
use super::{LOOK, Silent};

/// With one map for all and up to this many sites, each is observed before the first is chosen.
const FEW_SITES: usize = 3;
/// An agent that is alone observes a site first if it is more moves away than this.
const WORTH_OBSERVING: f32 = 4.0;
/// After this many rounds, what was seen of a site is worth checking.
const STALE: f32 = 15.0;
/// A longer way is walked without planning again.
const LONG_WAY: usize = 30;

impl Silent {
    pub(super) fn lead(&mut self) -> Action {
        if !self.crew.is_together() && self.rounds_of_sleep() > 0 {
            return self.observe().unwrap_or(LOOK);
        }
        if let Some(step) = self.step_to_charger() {
            return self.step(step);
        }
        self.plan();
        let moves = self.route.steps.len() as f32;
        let unheard = self.route.choices.iter().find(|&&site| !self.known.cells[site].is_heard);
        let is_choosing = (2..=FEW_SITES).contains(&self.route.choices.len());
        if let Some(&at) = unheard
            .filter(|_| is_choosing && self.known.rules.map_is_shared && !self.is_gathering())
        {
            return Action::Observe { at };
        }
        if self.crew.size() == 1 {
            let unseen = self.route.sites.first().filter(|&&site| self.is_unsure(site));
            // An agent that observes does not see who comes to the meeting.
            if let Some(&at) = unseen.filter(|_| moves > WORTH_OBSERVING && !self.is_gathering()) {
                return Action::Observe { at };
            }
        } else if self.hands_over() {
            return self.observe().unwrap_or(LOOK);
        }
        match self.route.steps.pop().or_else(|| self.step_to_meeting()) {
            Some(step) => self.step(step),
            None => LOOK,
        }
    }

    fn plan(&mut self) {
        let next = self.route.steps.last().filter(|&&next| self.known.cells[next].is_open);
        if self.route.steps.len() > LONG_WAY && next.is_some_and(|next| next.distance(self.at) == 1)
        {
            return;
        }
        let planner = Planner {
            known: &self.known,
            meeting: &self.meeting,
            from: self.at,
            crew_size: self.crew.size(),
            has_spare_energy: self.has_spare_energy(),
            is_gathering: self.is_gathering(),
            former_goal: self.route.sites.first().copied(),
        };
        self.route = planner.plan();
    }

    /// Whether a crew mate may know a nearer site. With one map for all, that is rare.
    fn hands_over(&self) -> bool {
        let longest = self.crew.longest_walk(self.known.round);
        let Some(longest) = longest.filter(|_| !self.known.rules.map_is_shared) else {
            return false;
        };
        let is_far = self.route.steps.len() > longest as usize;
        self.route.sites.is_empty() || (is_far && self.crew.is_together())
    }

    fn is_unsure(&self, site: Location) -> bool {
        let cell = &self.known.cells[site];
        cell.seen.is_none_or(|round| (self.known.round - round) as f32 > STALE)
    }

    /// A use for a round in which the guide stands still: a check of a site that it means to visit.
    pub(super) fn observe(&mut self) -> Option<Action> {
        self.plan();
        let mut sites = self.route.sites.iter().copied();
        let at = sites.find(|&site| self.is_unsure(site)).or(self.route.best_try)?;
        Some(Action::Observe { at })
    }

    fn step_to_meeting(&self) -> Option<Location> {
        let moves = self.meeting.moves_from(self.at).filter(|_| self.is_gathering())?;
        let nearer = |at: &Location| self.meeting.moves_from(*at).is_some_and(|from| from < moves);
        let open = self.at.square(1).filter(nearer).filter(|&at| self.known.cells[at].is_open);
        open.min_by_key(|&at| self.known.cells[at].cost)
    }
}
