//! How long an agent has been in its phase or round, and how it spent that time.

use std::time::{Duration, Instant};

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
}
