//! How long an agent has been in its phase or round, and how it spent that time.

use std::time::{Duration, Instant};

/// The most that one sample may count, in case the kernel itself was kept from running.
const LONGEST_SAMPLE: Duration = Duration::from_millis(100);

pub struct Timers {
    pub began: Instant,
    pub last_input: Instant,
    pub last_sample: Instant,
    /// Time with no thread ready to run.
    pub idle: Duration,
    /// The part of that in which it was asleep, and not waiting for a disk or the like.
    pub slept: Duration,
}

impl Timers {
    pub fn start() -> Self {
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Self { began: now, last_input: now, last_sample: now, idle: zero, slept: zero }
    }

    /// The time since the last sample, which is now.
    pub fn take_sample(&mut self) -> Duration {
        std::mem::replace(&mut self.last_sample, Instant::now()).elapsed().min(LONGEST_SAMPLE)
    }
}
