//! The starter teams of `student-template/`, as `ares new` writes them.

use std::path::PathBuf;

use include_dir::{Dir, DirEntry, include_dir};

pub const LANGUAGES: [&str; 5] = ["python", "java", "c", "rust", "js"];

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../student-template");

/// Each file's path within the team, and its text. Empty for an unknown language.
pub fn files(language: &str) -> Vec<(PathBuf, &'static str)> {
    let mut entries: Vec<_> =
        TEMPLATES.get_dir(language).into_iter().flat_map(Dir::entries).collect();
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        let path = entry.path().strip_prefix(language).unwrap_or(entry.path());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match entry {
            // Left there by tools that were run in the checkout.
            DirEntry::Dir(_)
                if name.starts_with('.')
                    || matches!(&*name, "__pycache__" | "target" | "node_modules") => {}
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => {
                // Under their real names, cargo and git would take these two for the project's own.
                let name =
                    if name == "gitignore" { ".gitignore" } else { name.trim_end_matches(".in") };
                files.extend(file.contents_utf8().map(|text| (path.with_file_name(name), text)));
            }
        }
    }
    files.sort();
    files
}
