//! Names that never belong to a team's work, whatever lies beside them.

use itertools::Itertools;

const OF_DESKTOPS: [&str; 4] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];
const OF_TOOLS: [&str; 7] = [".git", ".hg", ".svn", ".idea", ".vscode", "venv", ".venv"];
const CACHES: [&str; 5] =
    ["__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints"];

/// Intake leaves these out, and does not even list what such a folder holds.
pub fn is_litter(name: &str) -> bool {
    OF_DESKTOPS.iter().chain(&OF_TOOLS).chain(&CACHES).contains(&name) || name.starts_with("._")
}

/// What a file manager leaves in any folder that it shows or zips.
pub fn is_left_by_a_desktop(name: &str) -> bool {
    OF_DESKTOPS.contains(&name) || name == ".directory" || name.starts_with("._")
}
