//! The class server: teams hand in all term, see a ladder, and get the final's feedback.
//!
//! Internal to ARES, and empty on every system but Linux. The database in `store` holds all that
//! cannot be made again, uploads included. `class` is a copy of it in memory, from which `web`
//! answers and `queue` finds its work. The grader plays and scores every game.
#![cfg(target_os = "linux")]

mod aliases;
mod calendar;
mod carried;
mod class;
mod course;
mod download;
mod finals;
mod grades_file;
mod links;
mod queue;
mod roster;
mod secret;
mod server;
mod state;
mod store;
mod system;
pub mod upkeep;
mod web;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use server::{Options, Server};
pub use web::routes::listed as routes;

/// What every request and every job shares.
struct App {
    state: state::State,
    store: store::Store,
    course: course::Watched,
    queue: queue::Queue,
    roster: PathBuf,
    /// Where students reach the server, with no slash at its end.
    url: String,
    /// Options for `sbatch`, to play on Slurm.
    sbatch: Option<Vec<String>>,
    jobs: Option<usize>,
    interrupted: Arc<AtomicBool>,
    /// For the server's own log. It is told no secret.
    warn: fn(&str),
}

/// A panic in one request must not stop all others.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// In seconds since 1970, as the database keeps times.
fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

const DAY: i64 = 24 * 60 * 60;
