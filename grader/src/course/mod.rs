//! A course on disk: the instructor's folder, or a student's copy of what was handed out.
//!
//! Every command finds its course with a [`Search`], takes its rules as [`RulesInForce`], and keeps
//! agents from the [`private`] paths.

mod folder;
mod in_force;
mod kit;
pub mod languages;
pub mod private;
mod sandboxing;
mod search;

pub use crate::settings::SETTINGS;
pub use folder::{Course, DATABASE, HIDDEN, LADDER, PRACTICE, RESULTS, SERVER, STUDENTS, shown};
pub use in_force::{RulesInForce, announce_worlds, describe};
pub use kit::Kit;
pub use sandboxing::Sandboxing;
pub use search::{ChosenCourse, Search, Undecided};
