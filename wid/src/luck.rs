//! Every random draw is a keyed hash of what it is for, so no draw shifts another.

use std::hash::Hasher;
use std::ops::RangeInclusive;

use ares_protocol::{AgentId, Location};
use siphasher::sip::SipHasher24;

/// The numbers are frozen: replays depend on them.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    AgentSeed = 1,
    Start = 2,
    MapCost = 3,
    MapLife = 4,
    MapChance = 5,
    Signal = 6,
    Observation = 7,
    Credit = 8,
    Named = 9,
    Streets = 20,
    Blocks = 21,
    Rivers = 22,
    Sinkholes = 23,
    Fires = 24,
    Chargers = 25,
    Sites = 26,
    Stacks = 27,
}

#[derive(Clone, Copy)]
pub(crate) struct Luck(SipHasher24);

impl Luck {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self(SipHasher24::new_with_keys(seed, purpose as u64))
    }

    /// For a rule family, which names its purposes itself, such as `"fire.fuel"`.
    pub fn named(seed: u64, purpose: &str) -> Self {
        let mut luck = Self::new(seed, Purpose::Named).with(purpose.len() as u32);
        luck.0.write(purpose.as_bytes());
        luck
    }

    pub fn with(mut self, key: u32) -> Self {
        self.0.write(&key.to_le_bytes());
        self
    }

    pub fn at(self, place: Location) -> Self {
        self.with(place.row as u32).with(place.col as u32)
    }

    fn below(self, count: u64) -> u64 {
        ((u128::from(self.0.finish()) * u128::from(count)) >> 64) as u64
    }

    pub fn within(self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.below(u64::from(range.end() - range.start()) + 1) as u32
    }

    pub fn pick<T: Copy>(self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len() as u64) as usize).copied()
    }

    /// `value`, off by up to `percent` of `base` in either direction, and never below 0.
    pub fn distort(self, value: u32, percent: u32, base: u32) -> u32 {
        let reach = u64::from(base) * u64::from(percent) / 100;
        // Most figures are too small to move, and a draw is dear.
        let draw = if reach == 0 { 0 } else { self.below(2 * reach + 1) };
        let moved = (u64::from(value) + draw).saturating_sub(reach);
        moved.min(i32::MAX as u64) as u32
    }
}

/// `ARES_SEED`. It fits a signed 32-bit integer, and tells nothing of the game's other luck.
pub fn agent_seed(seed: u64, agent: AgentId) -> u32 {
    Luck::new(seed, Purpose::AgentSeed).with(agent.0).within(1..=i32::MAX as u32)
}
