//! The terminal viewer, the world builder and the replay page.
//!
//! Internal to ARES. Viewers get frames from the WID's crate and know no rules.

pub mod builder;
pub mod page;
