//! Course design: what a semester's rules reward, known before the students know it.
//!
//! Internal to ARES.

pub mod ceiling;
pub mod course;
pub mod handout;
pub mod hunt;
pub mod planner;
pub mod score_reference;
pub mod study;
