//! Decides when an agent's turn is over, from what it has said.

/// After this many stalled turns in a row, the game stops waiting for an agent.
pub const STALLS_TOLERATED: u32 = 3;

#[derive(Debug, Default)]
pub struct TurnEnd {
    uses_end_turn: bool,
    /// Turns begun that no `END_TURN` has answered.
    unanswered: u32,
    commanded: bool,
    /// An `END_TURN` came that may have been meant for an earlier turn.
    ended_once: bool,
    stalls: u32,
    turns: u32,
}

impl TurnEnd {
    pub fn new(always_uses_end_turn: bool) -> Self {
        Self { uses_end_turn: always_uses_end_turn, ..Self::default() }
    }

    pub fn begin_turn(&mut self) {
        self.unanswered = self.unanswered.saturating_add(1);
        self.turns += 1;
        (self.commanded, self.ended_once) = (false, false);
    }

    pub fn on_command(&mut self) {
        (self.commanded, self.stalls) = (true, 0);
    }

    /// Whether the turn is over. A late `END_TURN` must not leave an agent a turn behind for good.
    pub fn on_end_turn(&mut self) -> bool {
        (self.uses_end_turn, self.ended_once, self.stalls) = (true, true, 0);
        self.unanswered = self.unanswered.saturating_sub(1);
        self.unanswered == 0
    }

    /// Whether the turn would be over if the agent had nothing left to do.
    pub fn may_end_quietly(&self) -> bool {
        self.ended_once || (self.commanded && !self.uses_end_turn)
    }

    pub fn end_quietly(&mut self) {
        if self.ended_once {
            self.unanswered = 0;
        }
    }

    pub fn stall(&mut self) {
        self.stalls += 1;
    }

    pub fn is_dormant(&self) -> bool {
        self.stalls >= STALLS_TOLERATED
    }

    pub fn is_first_turn(&self) -> bool {
        self.turns == 1
    }

    pub fn uses_end_turn(&self) -> bool {
        self.uses_end_turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_agent_that_never_said_end_turn_ends_by_going_quiet() {
        let mut turn_end = TurnEnd::default();
        turn_end.begin_turn();
        assert!(!turn_end.may_end_quietly());
        turn_end.on_command();
        assert!(turn_end.may_end_quietly());
        assert!(turn_end.on_end_turn());
        turn_end.begin_turn();
        turn_end.on_command();
        assert!(!turn_end.may_end_quietly());
    }

    #[test]
    fn a_late_end_turn_does_not_end_the_next_turn() {
        let mut turn_end = TurnEnd::new(true);
        turn_end.begin_turn();
        turn_end.stall();
        turn_end.begin_turn();
        assert!(!turn_end.on_end_turn());
        assert!(turn_end.on_end_turn());
    }

    #[test]
    fn a_forgotten_end_turn_is_forgiven() {
        let mut turn_end = TurnEnd::new(true);
        turn_end.begin_turn();
        turn_end.stall();
        turn_end.begin_turn();
        assert!(!turn_end.on_end_turn() && turn_end.may_end_quietly());
        turn_end.end_quietly();
        turn_end.begin_turn();
        assert!(turn_end.on_end_turn());
    }
}
