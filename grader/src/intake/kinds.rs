//! What a file is, and whether some files are a team or only its report, going by their names.

use std::collections::BTreeSet;

use ares_kernel::Manifest;

use super::tree::{self, Node, Tree};

/// Also those that are refused, so that their authors hear why.
pub const ARCHIVES: [&str; 10] =
    ["zip", "tar", "tgz", "gz", "rar", "7z", "bz2", "xz", "zst", "zipx"];
const PROGRAMS: [&str; 24] = [
    "py", "sh", "js", "mjs", "cjs", "ts", "jar", "java", "class", "kt", "scala", "c", "cc", "cpp",
    "cxx", "c++", "cp", "cs", "rs", "go", "hs", "rb", "lua", "ipynb",
];
const BUILD_FILES: [&str; 6] =
    ["Makefile", "makefile", "CMakeLists.txt", "Cargo.toml", "pom.xml", "package.json"];
/// What Gradle, Ant, Eclipse, NetBeans and the older AEGIS keep at the top of a project.
const PROJECT_SIGNS: [&str; 8] = [
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "build.xml",
    ".classpath",
    "nbproject",
    "sys_files",
];
const DOCUMENTS: [&str; 17] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "txt", "md", "tex", "html", "ppt", "pptx", "xlsx",
    "png", "jpg", "jpeg", "mp4",
];
const ENTRY_STEMS: [&str; 3] = ["run", "agent", "main"];

pub fn has_ending(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, found)| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

/// Both `red.py` and `red.tar.gz` give `red`.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((rest, _)) if has_ending(rest, &["tar"]) => stem(rest),
        Some((rest, _)) if !rest.is_empty() => rest,
        _ => name,
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_archive(name: &str, node: &Node) -> bool {
    matches!(node, Node::File(_)) && has_ending(name, &ARCHIVES)
}

pub fn is_program(name: &str, node: &Node) -> bool {
    let is_bare_entry = ENTRY_STEMS.contains(&name);
    node.folder().is_none() && (has_ending(name, &PROGRAMS) || is_bare_entry)
}

/// A program whose name says that it starts a team.
pub fn is_entry(name: &str, node: &Node) -> bool {
    is_program(name, node) && ENTRY_STEMS.iter().any(|entry| stem(name).eq_ignore_ascii_case(entry))
}

/// Whether it is a file of an SDK, such as `ares.py`.
pub fn is_sdk(name: &str) -> bool {
    stem(name).eq_ignore_ascii_case("ares")
}

/// A program, or a file that builds or starts one.
pub fn is_code(name: &str, node: &Node) -> bool {
    is_program(name, node)
        || Manifest::is_name(name)
        || BUILD_FILES.iter().any(|file| name.eq_ignore_ascii_case(file))
}

/// Whether a build tool or an IDE left this at the top of a project. IntelliJ's file is an `.iml`.
pub fn marks_project(name: &str) -> bool {
    PROJECT_SIGNS.contains(&name) || has_ending(name, &["iml"])
}

/// Whether `node` is code or an archive, or has one at any depth.
pub fn may_hold_code(name: &str, node: &Node) -> bool {
    let test = |name: &str, node: &Node| is_code(name, node) || is_archive(name, node);
    node.folder().map_or_else(|| test(name, node), |inner| tree::holds(inner, &test))
}

/// A file of shell commands, which may name other files and cannot bear Windows line ends.
pub fn is_shell(name: &str) -> bool {
    has_ending(name, &["sh", "bash"]) || name == "run" || name.eq_ignore_ascii_case("makefile")
}

pub fn is_manifest(name: &str, node: &Node) -> bool {
    Manifest::is_name(name) && node.folder().is_none()
}

pub fn has_manifest(tree: &Tree) -> bool {
    tree.iter().any(|(name, node)| is_manifest(name, node))
}

pub fn is_document(name: &str) -> bool {
    has_ending(name, &DOCUMENTS) && !name.eq_ignore_ascii_case("CMakeLists.txt")
}

/// A notebook is a report.
pub fn programs(tree: &Tree) -> BTreeSet<&str> {
    let is_program =
        |(name, node): &(&str, &Node)| is_program(name, node) && !has_ending(name, &["ipynb"]);
    tree::leaves(tree).into_iter().filter(is_program).map(|(name, _)| name).collect()
}

/// Whether it has a manifest, a build file or an entry point.
pub fn can_start(tree: &Tree) -> bool {
    let builds = |(name, node): (&String, &Node)| is_code(name, node) && !is_program(name, node);
    tree.iter().any(builds) || tree::holds(tree, &is_entry)
}

pub fn is_only_documents(tree: &Tree) -> bool {
    let files = tree::leaves(tree);
    !files.is_empty() && files.iter().all(|(name, _)| is_document(name))
}
