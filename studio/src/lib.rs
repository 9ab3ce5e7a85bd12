//! Course design: what a semester's rules reward, known before the students know it.
//!
//! Internal to ARES.

pub mod arena;
pub mod ceiling;
pub mod contender;
pub mod course;
pub mod handout;
pub mod hunt;
pub mod planner;
pub mod study;
pub mod yardstick;

/// Studies and hunts then play this many games at a time, and not one on each core.
pub fn limit_jobs(jobs: usize) -> anyhow::Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs).build_global()?)
}
