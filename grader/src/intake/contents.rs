//! Whether some files are a team, or only its report.

use std::collections::BTreeSet;

use super::kinds;
use super::tree::{self, Node, Tree};

const DOCUMENTS: [&str; 17] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "txt", "md", "tex", "html", "ppt", "pptx", "xlsx",
    "png", "jpg", "jpeg", "mp4",
];

pub fn is_document(name: &str) -> bool {
    kinds::has_ending(name, &DOCUMENTS) && !name.eq_ignore_ascii_case("CMakeLists.txt")
}

/// A notebook is a report.
pub fn programs(tree: &Tree) -> BTreeSet<&str> {
    let is_program = |(name, node): &(&str, &Node)| {
        kinds::is_program(name, node) && !kinds::has_ending(name, &["ipynb"])
    };
    tree::leaves(tree).into_iter().filter(is_program).map(|(name, _)| name).collect()
}

/// Whether it has a manifest, a build file or an entry point.
pub fn can_start(tree: &Tree) -> bool {
    let builds = |(name, node): (&String, &Node)| {
        kinds::is_code(name, node) && !kinds::is_program(name, node)
    };
    tree.iter().any(builds) || tree::holds(tree, &kinds::is_entry)
}

pub fn is_only_documents(tree: &Tree) -> bool {
    let files = tree::leaves(tree);
    !files.is_empty() && files.iter().all(|(name, _)| is_document(name))
}
