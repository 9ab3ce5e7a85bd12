//! A Gradescope autograder, which gives one submission the games and the curve of a tournament.

mod pack;
mod run;

use ares_kernel::Manifest;
use ares_wid::outcome::Outcome;
use serde::{Deserialize, Serialize};

use crate::plan::{Plan, Slot};
use crate::scoring::marking::Marking;
pub use pack::{MOST_MINUTES, Packing, pack};
pub use run::run;

/// The hidden subcommand that `run_autograder` starts.
pub const SUBCOMMAND: &str = "gradescope";
const COURSE: &str = "course.json";
const NO_MARK: &str = "THIS 0 IS NOT YOUR MARK";

/// Read only by the binary that wrote it, which travels in the same zip.
#[derive(Serialize, Deserialize)]
struct Assignment {
    /// Its only entry is the baseline, if there is one.
    plan: Plan,
    /// Each world in the native format.
    worlds: Vec<String>,
    /// These stand in for the baseline's files, which stay out of the zip.
    baseline_games: Vec<(Slot, Outcome)>,
    /// For a submission whose `agent.toml` does not say.
    manifest: Manifest,
    points: f64,
    /// It has the anchors' scores, so they need not play again.
    curve: Marking,
}
