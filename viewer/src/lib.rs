//! The terminal viewer, the world builder and the replay page.
//!
//! Internal to ARES. Viewers get frames from the WID's crate and know no rules.

pub mod builder;
pub mod camera;
pub mod features;
mod help;
pub mod map;
pub mod page;
pub mod player;
mod prompt;
pub mod terminal;
pub mod theme;
pub mod tiles;
