//! Which files of earlier attempts a later team still needs.

use std::collections::BTreeSet;

use ares_kernel::Manifest;

use super::fault::Fault;
use super::kinds::{self, has_manifest, is_document, programs};
use super::mentions::Mentions;
use super::tree::{self, Node, Tree};

/// Moves those files from `earlier` to `later`, and names them. A team that came packed is whole,
/// though it may lack the SDK. One that `is_loose` came file by file.
pub fn needed_files(
    earlier: &mut Tree,
    later: &mut Tree,
    is_loose: bool,
) -> Result<Vec<String>, Fault> {
    let mut moved = settings_and_data(earlier, later, is_loose)?;
    let mut carried = Vec::new();
    let endings = BTreeSet::from_iter(programs(later).into_iter().map(|it| ending(it).to_owned()));
    let mut present = BTreeSet::from_iter(tree::leaves(later).iter().map(|it| it.0.to_owned()));
    let mut used = Mentions::of(later)?;
    loop {
        used.add_all(&moved)?;
        present.extend(moved.keys().cloned());
        carried.extend(moved.keys().cloned());
        later.append(&mut moved);
        let is_lacking = |name: &String, node: &mut Node| {
            let is_imported = match ending(name) {
                // Every C source is compiled, so one that is no longer used could break the build.
                ".c" | ".cc" | ".cpp" | ".cxx" => {
                    ["h", "hpp"].iter().any(|it| used.names(&format!("{}.{it}", kinds::stem(name))))
                }
                own => kinds::is_program(name, node) && endings.contains(own) && used.uses(name),
            };
            let starts = kinds::is_entry(name, node) || name == Manifest::FILE;
            (is_loose || kinds::is_sdk(name))
                && !present.contains(name)
                && (used.names(name) || is_imported)
                && !starts
        };
        moved = earlier.extract_if(.., is_lacking).collect();
        if moved.is_empty() {
            return Ok(carried);
        }
    }
}

/// New versions of the same programs keep all that lay beside the old ones. Other programs keep only
/// a manifest that is about them.
fn settings_and_data(earlier: &mut Tree, later: &Tree, is_loose: bool) -> Result<Tree, Fault> {
    if is_loose && programs(later).iter().all(|name| earlier.contains_key(*name)) {
        let is_kept = |name: &String, node: &mut Node| {
            !kinds::is_program(name, node) && !is_document(name) && !later.contains_key(name)
        };
        return Ok(earlier.extract_if(.., is_kept).collect());
    }
    let mut manifest = Tree::from_iter(earlier.remove_entry(Manifest::FILE));
    let commands = Mentions::of(&manifest)?;
    let starts_it = is_loose && later.keys().any(|name| commands.names(name));
    if has_manifest(later) || !(starts_it || programs(earlier).is_empty()) {
        manifest.clear();
    }
    Ok(manifest)
}

fn ending(name: &str) -> &str {
    &name[kinds::stem(name).len()..]
}
