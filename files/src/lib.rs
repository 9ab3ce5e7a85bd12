//! Reads and writes the files of users. The formats themselves are in `ares_wid`.
//!
//! Internal to ARES.

pub mod disk;
pub mod load;
pub mod system;

/// A seed or a secret that nobody can guess, from the system's random source.
pub fn fresh_seed() -> u64 {
    getrandom::u64().expect("the system has a random source") & ares_wid::limits::SEED
}
