//! The libraries that a Python team imports as it starts.
//!
//! An import inside a function does not count: it costs a cold agent CPU in a turn, and so it must
//! cost a warm one the same.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::team::AEGIS_PACKAGE;
use crate::team_copy::TeamCopy;

/// Importing one of these does the same in every agent, and leaves nothing for forks to share.
const LIBRARIES: [&str; 11] = [
    "ares",
    AEGIS_PACKAGE,
    "collections",
    "dataclasses",
    "enum",
    "json",
    "numpy",
    "numpy.random",
    "random",
    "re",
    "typing",
];
/// A source with one of these words may change which numpy it gets, or how that starts.
const STEERS_NUMPY: [&str; 6] = ["sys.path", "OMP_", "OPENBLAS_", "MKL_", "NPY_", "NUMPY_"];

const MOST_SOURCES: usize = 200;
const MOST_SOURCE_BYTES: u64 = 1 << 20;

/// `arguments` are Python's, from the script or `-m` on.
pub fn libraries(copy: &TeamCopy, arguments: &[String]) -> Vec<&'static str> {
    let files = BTreeSet::from_iter(copy.files());
    let script = arguments.iter().find(|word| word.ends_with(".py"));
    let script = Path::new(script.map_or("", |script| script.trim_start_matches("./")));
    let top = script.parent().unwrap_or(script);
    let (mut sources, mut next) = (vec![script.to_owned()], 0);
    let (mut modules, mut steers_numpy) = (BTreeSet::new(), false);
    while let Some(source) = sources.get(next).filter(|_| next < MOST_SOURCES).cloned() {
        next += 1;
        let mut bytes = Vec::new();
        if files.contains(&*source) {
            let file = File::open(copy.source.join(&source));
            let _ = file.and_then(|file| file.take(MOST_SOURCE_BYTES).read_to_end(&mut bytes));
        }
        let text = String::from_utf8_lossy(&bytes);
        steers_numpy |= STEERS_NUMPY.iter().any(|word| text.contains(word));
        for module in text.lines().flat_map(imported_by) {
            let folder = if module.starts_with('.') { source.parent() } else { Some(top) };
            for own in sources_of(&module, folder.unwrap_or(top)) {
                if files.contains(&*own) && !sources.contains(&own) {
                    sources.push(own);
                }
            }
            modules.insert(module);
        }
    }
    let runs_a_module = arguments.first().is_some_and(|word| word == "-m");
    modules.extend(arguments.get(1).filter(|_| runs_a_module).cloned());
    let is_wanted =
        |name: &&str| modules.contains(*name) && !(steers_numpy && name.starts_with("numpy"));
    LIBRARIES.into_iter().filter(is_wanted).chain(runs_a_module.then_some("runpy")).collect()
}

/// The modules that a line without indent may import, each with the packages around it.
fn imported_by(line: &str) -> Vec<String> {
    let line = line.trim_start_matches('\u{feff}').split(['#', ';']).next().unwrap_or_default();
    let (package, names) = match (line.strip_prefix("import "), line.strip_prefix("from ")) {
        (Some(names), _) => (String::new(), names),
        (_, Some(rest)) if let Some((package, names)) = rest.split_once(" import ") => {
            (format!("{}.", package.trim().trim_end_matches('.')), names)
        }
        _ => return Vec::new(),
    };
    let mut modules = Vec::new();
    for name in names.split(',').filter_map(|name| name.split_whitespace().next()) {
        let whole = format!("{package}{}", name.trim_matches(['(', ')']));
        let ends = whole.match_indices('.').map(|(end, _)| end).chain([whole.len()]);
        modules.extend(ends.filter(|&end| end > 0).map(|end| whole[..end].to_owned()));
    }
    modules
}

fn sources_of(module: &str, folder: &Path) -> [PathBuf; 2] {
    let path = folder.join(module.trim_start_matches('.').replace('.', "/"));
    [path.with_extension("py"), path.join("__init__.py")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_names_its_modules_and_their_packages() {
        for (line, modules) in [
            ("import ares, numpy.random as dice  # , re", "ares numpy numpy.random"),
            ("from numpy import (random, zeros as z)", "numpy numpy.random numpy numpy.zeros"),
            ("from . import plan", ".plan"),
            ("from .plan import go", ".plan .plan.go"),
            ("    import numpy", ""),
            ("important = 1", ""),
        ] {
            assert_eq!(imported_by(line).join(" "), modules, "{line}");
        }
    }
}
