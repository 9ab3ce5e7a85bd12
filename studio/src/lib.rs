//! Course design: what a semester's rules reward, known before the students know it.
//!
//! Internal to ARES.

pub mod arena;
pub mod contender;
