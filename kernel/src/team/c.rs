//! C and C++ sources in any layout: their `main`, and the command that builds one.

use std::collections::{BTreeMap, BTreeSet};

use super::files::{self, CPP, File, HEADERS, quoted};
use super::tokens::tokens;

pub const PROGRAM: &str = "agent.bin";

pub fn is_source(file: &File) -> bool {
    file.has_ending(&["c"]) || file.has_ending(&CPP)
}

fn is_cpp(file: &File) -> bool {
    file.has_ending(&CPP) || file.path.ends_with(".C")
}

fn has_main(file: &File) -> bool {
    let is_main =
        |three: &[&str]| matches!(three, [before, "main", "("] if !".>:".contains(before));
    tokens(&file.text).windows(3).any(is_main)
}

/// The files that may start the agent. Where none has a `main`, the compiler will say why.
pub fn mains(files: &[File]) -> Vec<&File> {
    let sources = files.iter().filter(|file| is_source(file) && !file.is_aside());
    let (mains, others): (Vec<_>, _) = sources.partition(|file| has_main(file));
    if mains.is_empty() { others } else { mains }
}

/// The path in each `#include` of `file`.
pub fn includes(file: &File) -> impl Iterator<Item = &str> {
    file.text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        rest.split(['"', '<', '>']).nth(1)
    })
}

/// The sources beside `main` or under `src`, and those elsewhere whose header is included.
fn needed_by<'a>(main: &'a File, files: &'a [File]) -> Vec<&'a File> {
    let code = files.iter().filter(|file| !file.is_aside());
    let included: BTreeSet<_> = code.clone().flat_map(includes).map(files::name).collect();
    let header_is_included = |file: &File| {
        HEADERS.iter().any(|ending| included.contains(&*format!("{}.{ending}", file.stem())))
    };
    // An SDK may have several sources for one header.
    let is_used_header = |file: &&File| file.has_ending(&HEADERS) && included.contains(file.name());
    let mut headers = Vec::from_iter(code.clone().filter(is_used_header));
    headers.sort_by_key(|file| file.nearness(main));
    let folders: BTreeMap<_, _> = headers.iter().map(|file| (file.name(), file.folder())).collect();
    let folders: BTreeSet<_> = folders.into_values().chain([main.folder()]).collect();
    let mut parts = Vec::from_iter(code.filter(|file| {
        is_source(file)
            && (folders.contains(file.folder())
                || file.path.starts_with("src/")
                || header_is_included(file))
            && !included.contains(file.name())
            && !has_main(file)
    }));
    // A source of the same name as one beside `main` is an old copy.
    let beside = parts.iter().filter(|file| file.folder() == main.folder());
    let beside: BTreeSet<_> = beside.map(|file| file.name()).collect();
    parts.retain(|file| {
        file.path != main.path && (file.folder() == main.folder() || !beside.contains(file.name()))
    });
    parts.insert(0, main);
    parts
}

/// `files` are all that may be compiled with `main`.
pub fn build(main: &File, files: &[File]) -> String {
    let sources = needed_by(main, files);
    let headers = files.iter().filter(|file| file.has_ending(&HEADERS) && !file.is_aside());
    let folders = headers.clone().flat_map(|file| {
        let parents = file.path.match_indices('/').map(|(slash, _)| &file.path[..slash]);
        parents.map(|folder| format!("./{folder}")).chain([".".to_owned()])
    });
    // Searched last, so that a header of the team's never hides one of the system's.
    let search: String = BTreeSet::from_iter(folders)
        .iter()
        .map(|folder| format!(" -idirafter {}", quoted(folder)))
        .collect();
    let options = format!("-O2 -g -pthread -o {PROGRAM}{search}");
    if !sources.iter().any(|file| is_cpp(file)) {
        let sources = Vec::from_iter(sources.iter().map(|file| file.argument()));
        return format!("cc {options} {} -lm", sources.join(" "));
    }
    // C++ can call C only through `extern "C"`. Without that, the C files are meant as C++.
    let links_to_c =
        headers.chain(sources.iter().copied()).any(|it| it.text.contains("extern \"C\""));
    let argument = |file: &&File| {
        let language = if links_to_c && !is_cpp(file) { "c" } else { "c++" };
        format!("-x {language} {}", file.argument())
    };
    let sources = Vec::from_iter(sources.iter().map(argument)).join(" ");
    // Compilers differ in their default standard, and C++20 refuses some older programs.
    format!("c++ {options} {sources} 2>/dev/null || c++ -std=gnu++2a {options} {sources}")
}
