//! What an agent does for its own safety before it thinks of work.

use ares_protocol::{Action, Direction};

use crate::belief::Belief;
use crate::path::{Path, Pricing};

/// Staying put shows the surroundings.
pub const LOOK: Action = Action::Move { direction: Direction::StayPut };

impl Belief {
    /// The way off a deadly cell.
    pub fn escape(&self) -> Option<Action> {
        if !self.here().kind.is_deadly() {
            return None;
        }
        let mut way = Path::cheapest(self, self.at, Pricing::Cautious, |to| !to.kind.is_deadly())?;
        Some(Action::Move { direction: way.next_move(self)? })
    }

    /// A look at a cell that it has never seen, since an unseen move cost can kill.
    pub fn first_look(&self) -> Option<Action> {
        let can_look = self.energy > self.rules.action + self.rules.upkeep;
        (self.here().seen.is_none() && can_look).then_some(LOOK)
    }
}
