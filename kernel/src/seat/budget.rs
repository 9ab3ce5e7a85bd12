//! One agent's CPU account. It bills a cumulative clock, so no CPU time slips between turns.

use std::time::Duration;

use ares_wid::rules::TurnRules;

use crate::system::METER_ROUNDING;

#[derive(Debug)]
pub struct Budget {
    /// For the period under way: start-up, and then each round.
    grant: Duration,
    bank: Duration,
    /// CPU used past the grant and the bank. Later grants pay it off.
    debt: Duration,
    billed: Duration,
    /// How much more than was used the clock may show for one period.
    rounding: Duration,
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

impl Budget {
    pub fn for_startup(rules: &TurnRules) -> Self {
        Self::of(milliseconds(rules.startup_ms), Duration::ZERO)
    }

    pub fn for_rounds(rules: &TurnRules, clock: Duration) -> Self {
        Self { bank: milliseconds(rules.bank_ms), ..Self::of(milliseconds(rules.cpu_ms), clock) }
    }

    /// One period of this length, from `clock` on.
    pub fn of(grant: Duration, clock: Duration) -> Self {
        let zero = Duration::ZERO;
        Self { grant, bank: zero, debt: zero, billed: clock, rounding: METER_ROUNDING }
    }

    /// What the period allows in all.
    pub fn allowance(&self) -> Duration {
        (self.grant + self.bank).saturating_sub(self.debt)
    }

    pub fn is_spent(&self, clock: Duration) -> bool {
        clock.saturating_sub(self.billed) >= self.allowance() + self.rounding
    }

    pub fn is_in_debt(&self) -> bool {
        !self.debt.is_zero()
    }

    /// Ends a round, and returns the CPU used in it.
    pub fn settle(&mut self, clock: Duration) -> Duration {
        let used = clock.saturating_sub(self.billed);
        // An agent that was cut off pays in full, or an endless loop would gain in every round.
        let charged = if self.is_spent(clock) { used } else { used.saturating_sub(self.rounding) };
        self.billed += used;
        let excess = (charged + self.debt).saturating_sub(self.grant);
        self.debt = excess.saturating_sub(self.bank);
        self.bank = self.bank.saturating_sub(excess);
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK_US: u64 = 15_625;

    /// With 10 ms a turn.
    fn budget(bank_ms: u32, rounding: Duration, clock: Duration) -> Budget {
        let rules = TurnRules { cpu_ms: 10, bank_ms, ..ares_wid::rules::Rules::default().turn };
        Budget { rounding, ..Budget::for_rounds(&rules, clock) }
    }

    /// The allowance after each of these rounds, with 25 ms in the bank.
    fn allowances(used: &[u32]) -> Vec<u128> {
        let mut clock = milliseconds(700);
        let mut budget = budget(25, Duration::ZERO, clock);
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

    #[test]
    fn a_clock_with_ticks_never_cuts_off_an_agent_within_its_budget() {
        let (mut budget, mut ticks) =
            (budget(0, Duration::from_micros(2 * TICK_US), Duration::ZERO), 0);
        // Each turn uses all of its 10 ms, in two pieces that begin anywhere within a tick.
        for turn in 0..5000 {
            let first = turn * 37 % 10_000;
            for (began, length) in [(turn * 7919, first), (turn * 104_729, 10_000 - first)] {
                ticks += (began + length) / TICK_US - began / TICK_US;
            }
            let clock = Duration::from_micros(ticks * TICK_US);
            assert!(!budget.is_spent(clock), "{turn}");
            budget.settle(clock);
            assert_eq!(budget.allowance(), milliseconds(10), "{turn}");
        }
    }

    #[test]
    fn a_clock_with_ticks_gives_an_endless_loop_no_more_than_its_budget() {
        let (tick, mut clock) = (Duration::from_micros(TICK_US), Duration::ZERO);
        let mut budget = budget(0, 2 * tick, clock);
        for _ in 0..1000 {
            while !budget.allowance().is_zero() && !budget.is_spent(clock) {
                clock += tick;
            }
            budget.settle(clock);
        }
        assert!(clock.abs_diff(milliseconds(10_000)) <= 3 * tick, "{clock:?}");
    }
}
