//! The terminal viewer and the world builder.
//!
//! Internal to ARES. Viewers get frames from the WID's crate and know no rules.

pub mod builder;
pub mod camera;
pub mod features;
mod help;
pub mod map;
pub mod player;
mod prompt;
mod system;
pub mod terminal;
pub mod theme;
pub mod tiles;

pub use ares_page::{self as page, ReplayError};
