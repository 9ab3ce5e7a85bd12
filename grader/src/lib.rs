//! Submissions, tournaments, statistics, reports and gradebooks. Internal to ARES.

pub mod check;
pub mod compare;
mod copies;
pub mod course;
pub mod expected_mark;
pub mod grades;
pub mod hash;
pub mod intake;
pub mod ladder;
mod litter;
pub mod plan;
pub mod practice;
mod report;
pub mod results;
pub mod scoring;
pub mod settings;
pub mod submission;
pub mod text;
pub mod tournament;

pub use report::{BestGame, best_games, escaping_environment};
