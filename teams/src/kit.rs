//! The starter teams of `student-template/`, as `ares new` writes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

pub const LANGUAGES: [&str; 5] = ["python", "java", "c", "rust", "js"];

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../student-template");

/// The comments that mark an SDK's path finder: the lines from `START` to `END`, and each line
/// that ends with `ONE_LINE`.
const START: &str = "Start of the path finder.";
const END: &str = "End of the path finder.";
const ONE_LINE: &str = "For the path finder.";
/// A stub's README ends with the full kit's, from this heading on.
const SHARED_SECTIONS: &str = "\n## Debugging";

/// The SDK that a course hands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sdk {
    Full,
    WithoutPathFinder,
}

impl Sdk {
    /// A path finder would do the work of a path assignment.
    pub fn of_course(is_path: bool) -> Self {
        if is_path { Self::WithoutPathFinder } else { Self::Full }
    }

    /// Its form of one of the [`sdk_files`].
    pub fn text_of(self, full: &str) -> String {
        match self {
            Self::Full => full.to_owned(),
            Self::WithoutPathFinder => without_path_finder(full),
        }
    }
}

/// Each file's path within the team, and its text. Empty for an unknown language.
pub fn files(language: &str) -> Vec<(PathBuf, &'static str)> {
    files_in(Path::new(language))
}

/// The kit of a path assignment: a stub in place of the starter, and an SDK with no path finder.
pub fn stub_files(language: &str) -> Vec<(PathBuf, String)> {
    let stubs = BTreeMap::from_iter(files_in(&Path::new("stubs").join(language)));
    let stub_file = |(path, text): (PathBuf, &str)| {
        let text = match stubs.get(&path) {
            Some(&stub) if path.ends_with("README.md") => {
                stub.to_owned() + text.find(SHARED_SECTIONS).map_or("", |start| &text[start..])
            }
            Some(&stub) => stub.to_owned(),
            None => without_path_finder(text),
        };
        (path, text)
    };
    files(language).into_iter().map(stub_file).collect()
}

/// The files of a kit that its agent needs, and that a student has no reason to change.
pub fn sdk_files(language: &str) -> Vec<(PathBuf, &'static str)> {
    let is_needed = |(path, _): &(PathBuf, _)| {
        ["ares", "json.", "Cargo.toml"].iter().any(|it| path.to_string_lossy().starts_with(it))
    };
    files(language).into_iter().filter(is_needed).collect()
}

/// The team that plays a trained policy, with Python's SDK. The gym adds the policy itself.
pub fn policy_files() -> Vec<(PathBuf, &'static str)> {
    [files_in(Path::new("policy")), sdk_files("python")].concat()
}

/// An SDK's file without its marked lines.
pub fn without_path_finder(text: &str) -> String {
    let mut kept = String::new();
    let (mut is_inside, mut follows_end) = (false, false);
    for line in text.split_inclusive('\n') {
        let words = line.trim_end();
        is_inside |= words.ends_with(START);
        let is_spare_gap = follows_end && words.is_empty();
        if !is_inside && !is_spare_gap && !words.ends_with(ONE_LINE) {
            kept.push_str(line);
        }
        follows_end = words.ends_with(END) || is_spare_gap;
        is_inside &= !follows_end;
    }
    kept
}

fn files_in(folder: &Path) -> Vec<(PathBuf, &'static str)> {
    let mut entries: Vec<_> =
        TEMPLATES.get_dir(folder).into_iter().flat_map(Dir::entries).collect();
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marked_lines_are_left_out() {
        let text = "a\nb // For the path finder.\n\n# Start of the path finder.\r\nc\n\n\
                    # End of the path finder.\r\n\nd\n\ne";
        assert_eq!(without_path_finder(text), "a\n\nd\n\ne");
    }

    #[test]
    fn a_stub_kit_has_every_file_and_no_trace_of_a_search() {
        let traces = ["cheapest", "frontier", "heap", "priorityqueue", "of the path finder"];
        for language in LANGUAGES {
            let (full, stub) = (files(language), stub_files(language));
            assert!(full.iter().map(|file| &file.0).eq(stub.iter().map(|file| &file.0)));
            for (path, text) in full {
                let [starts, ends] = [START, END].map(|mark| text.matches(mark).count());
                assert_eq!(starts, ends, "{language}: {}", path.display());
            }
            for (path, text) in stub {
                let trace = traces.iter().find(|trace| text.to_lowercase().contains(*trace));
                assert_eq!(trace, None, "{language}: {}", path.display());
                assert_eq!(path.ends_with("README.md"), text.contains(SHARED_SECTIONS));
            }
        }
    }
}
