//! Gives a file the name under which its language, or the team's own code, looks for it.

use std::collections::{BTreeMap, BTreeSet};

use crate::team::files::{self, File};
use crate::team::java;

/// Modules of Python's own, which a file of the team's in another case never replaces.
const STANDARD_MODULES: &str = "abc array bisect code collections copy csv enum heapq io itertools \
                                json logging math numbers operator os queue random re select signal \
                                socket statistics string struct sys threading time token types typing";

/// Changes each file's `path`. A name that is taken is never given to another file.
pub fn apply(files: &mut [File]) {
    rename(files, |file| Some(with_name(file, &usual_name(file)?)));
    let is_package = files.iter().any(|file| file.path == "Cargo.toml");
    let fixed = ["src", "main", "lib"].into_iter().filter(|_| is_package).map(str::to_owned);
    let crates = modules(files, "rs", rust_modules).into_iter().chain(fixed).collect();
    rename_modules(files, "rs", &crates);
    let mut imported = modules(files, "py", python_modules);
    imported.retain(|name| !STANDARD_MODULES.split(' ').any(|standard| standard == name));
    rename_modules(files, "py", &imported);
}

fn rename(files: &mut [File], new_path: impl Fn(&File) -> Option<String>) {
    let paths = files.iter().flat_map(|file| [&file.path, &file.stored_path]);
    let (mut taken, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for path in paths {
        folders.extend(path.match_indices('/').map(|(slash, _)| path[..slash].to_owned()));
        taken.insert(path.clone());
    }
    for file in files {
        if let Some(path) = new_path(file)
            && !folders.contains(&path)
            && !path.match_indices('/').any(|(slash, _)| taken.contains(&path[..slash]))
            && taken.insert(path.clone())
        {
            file.path = path;
        }
    }
}

fn with_name(file: &File, name: &str) -> String {
    format!("{}/{name}", file.folder()).trim_start_matches('/').to_owned()
}

fn usual_name(file: &File) -> Option<String> {
    // Notepad adds this ending, and Windows hides it.
    let is_entry =
        |name: &&str| name.split('.').next().is_some_and(|it| it.eq_ignore_ascii_case("agent"));
    let name = file.name().strip_suffix(".txt").filter(is_entry).unwrap_or(file.name());
    if name.eq_ignore_ascii_case("Cargo.toml") {
        return Some("Cargo.toml".to_owned());
    }
    if name.eq_ignore_ascii_case("Makefile") && name != "makefile" {
        return Some("Makefile".to_owned());
    }
    let ((stem, written_ending), ending) = (name.rsplit_once('.')?, files::ending(name));
    // To a compiler on Linux, `.C` means C++.
    let is_cpp = ["::", "namespace", "<iostream>"].iter().any(|sign| file.text.contains(sign));
    if !files::is_source_ending(&ending) || (written_ending == "C" && is_cpp) {
        return None;
    }
    let class = (ending == "java").then(|| java::Unit::of(file).public_type).flatten();
    let stem = class.filter(|class| class.eq_ignore_ascii_case(stem)).unwrap_or(stem);
    Some(format!("{stem}.{ending}"))
}

fn modules(files: &[File], ending: &str, of_line: fn(&str) -> Vec<&str>) -> BTreeSet<String> {
    let sources = files.iter().filter(|file| file.has_ending(&[ending]));
    sources.flat_map(|file| file.text.lines()).flat_map(of_line).map(str::to_owned).collect()
}

fn rust_modules(line: &str) -> Vec<&str> {
    let items = line.split_inclusive(';').filter_map(|item| item.strip_suffix(';'));
    items.filter_map(|item| Some(item.rsplit_once("mod ")?.1.trim())).collect()
}

fn python_modules(line: &str) -> Vec<&str> {
    let line = line.trim_start().split(['#', ';']).next().unwrap_or_default();
    let list = match line.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
        Some((".", names)) | Some((names, _)) => names,
        None => line.strip_prefix("import ").unwrap_or_default(),
    };
    let paths = list.split(',').filter_map(|item| item.split_whitespace().next());
    paths.flat_map(|path| path.split('.')).collect()
}

/// Renames the sources and their folders that are `wanted` in one other case, and never as they are.
fn rename_modules(files: &mut [File], ending: &str, wanted: &BTreeSet<String>) {
    let suffix = format!(".{ending}");
    let sources = files.iter().filter_map(|file| file.path.strip_suffix(&suffix));
    let present: BTreeSet<_> =
        sources.flat_map(|path| path.split('/')).map(str::to_owned).collect();
    let lacking: BTreeMap<_, _> =
        wanted.difference(&present).map(|name| (name.to_lowercase(), name)).collect();
    let respell = |step: &str| {
        let is_unused = present.contains(step) && !wanted.contains(step);
        lacking.get(&step.to_lowercase()).filter(|_| is_unused).map_or(step, |name| name).to_owned()
    };
    rename(files, |file| {
        let (path, suffix) =
            file.path.strip_suffix(&suffix).map_or((&*file.path, ""), |it| (it, &suffix));
        Some(Vec::from_iter(path.split('/').map(respell)).join("/") + suffix)
    });
}
