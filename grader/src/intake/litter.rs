//! Names that never belong to a team's work, whatever lies beside them.

const NAMES: [&str; 16] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".vscode",
    "venv",
    ".venv",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".ipynb_checkpoints",
];

/// What such a folder holds is not even listed.
pub fn is_litter(name: &str) -> bool {
    NAMES.contains(&name) || name.starts_with("._")
}
