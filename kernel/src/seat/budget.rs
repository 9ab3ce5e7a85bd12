//! One agent's CPU account. It bills a cumulative clock, so no CPU time slips between turns.

use std::time::Duration;

use ares_wid::rules::TurnRules;

#[derive(Debug)]
pub struct Budget {
    /// For the period under way: start-up, and then each round.
    grant: Duration,
    bank: Duration,
    /// CPU used past the grant and the bank. Later grants pay it off.
    debt: Duration,
    billed: Duration,
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

impl Budget {
    pub fn for_startup(rules: &TurnRules) -> Self {
        let zero = Duration::ZERO;
        Self { grant: milliseconds(rules.startup_ms), bank: zero, debt: zero, billed: zero }
    }

    pub fn for_rounds(rules: &TurnRules, clock: Duration) -> Self {
        let (grant, bank) = (milliseconds(rules.cpu_ms), milliseconds(rules.bank_ms));
        Self { grant, bank, debt: Duration::ZERO, billed: clock }
    }

    /// One period of this length, from `clock` on.
    pub fn of(grant: Duration, clock: Duration) -> Self {
        Self { grant, bank: Duration::ZERO, debt: Duration::ZERO, billed: clock }
    }

    /// What the period allows in all.
    pub fn allowance(&self) -> Duration {
        (self.grant + self.bank).saturating_sub(self.debt)
    }

    pub fn is_spent(&self, clock: Duration) -> bool {
        clock.saturating_sub(self.billed) >= self.allowance()
    }

    pub fn is_in_debt(&self) -> bool {
        !self.debt.is_zero()
    }

    /// Ends a round, and returns the CPU used in it.
    pub fn settle(&mut self, clock: Duration) -> Duration {
        let used = clock.saturating_sub(self.billed);
        self.billed += used;
        let excess = (used + self.debt).saturating_sub(self.grant);
        self.debt = excess.saturating_sub(self.bank);
        self.bank = self.bank.saturating_sub(excess);
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The allowance after each of these rounds, with 10 ms a turn and 25 in the bank.
    fn allowances(used: &[u32]) -> Vec<u128> {
        let rules = TurnRules { cpu_ms: 10, bank_ms: 25, ..ares_wid::rules::Rules::default().turn };
        let mut clock = milliseconds(700);
        let mut budget = Budget::for_rounds(&rules, clock);
        let after = |&used| {
            clock += milliseconds(used);
            assert_eq!(budget.settle(clock), milliseconds(used));
            budget.allowance().as_millis()
        };
        used.iter().map(after).collect()
    }

    #[test]
    fn unused_time_is_not_saved_up() {
        assert_eq!(allowances(&[0, 3, 10]), [35, 35, 35]);
    }

    #[test]
    fn the_bank_covers_long_turns_once() {
        assert_eq!(allowances(&[30, 0, 15, 0]), [15, 15, 10, 10]);
    }

    #[test]
    fn overshoot_is_paid_back() {
        assert_eq!(allowances(&[58, 0, 0, 7, 0]), [0, 0, 7, 10, 10]);
    }
}
