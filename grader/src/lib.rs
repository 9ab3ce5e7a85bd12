//! The grader: submissions, scheduling, statistics, reports and gradebooks.
//!
//! Internal to ARES. A tournament is a [`plan::Plan`] and a record for each of its games, kept in a
//! [`folder::Folder`]. Everything else, from standings to marks, is computed from those.

pub mod audit;
mod batch;
mod builds;
pub mod check;
pub mod compare;
pub mod conditions;
mod copies;
pub mod course;
mod disclosure;
pub mod folder;
pub mod forecast;
mod games_csv;
pub mod grades;
mod hold;
pub mod intake;
mod integrity;
pub mod means;
pub mod plain;
pub mod plan;
mod planning;
mod pool;
mod reason;
mod record;
mod report;
mod request;
pub mod results;
mod retry;
mod seal;
pub mod settings;
pub mod slurm;
mod standings;
pub mod statistics;
pub mod stored;
pub mod submission;
pub mod tournament;
mod venue;
mod version_1;
pub mod yardstick;

pub use planning::world_files;
