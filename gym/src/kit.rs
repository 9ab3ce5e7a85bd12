//! The files of an exported team.

use std::path::PathBuf;

use pyo3::prelude::*;

/// Each file's path within the team, and its text.
#[pyfunction]
pub fn policy_files() -> Vec<(PathBuf, &'static str)> {
    ares_teams::kit::policy_files()
}
