//! What tools leave in a team's folder.

use std::collections::BTreeSet;

use ares_kernel::Manifest;

use super::fault::Fault;
use super::kinds;
use super::tree::{Node, Tree};
use crate::litter::{is_left_by_a_desktop, is_litter};

/// Removes clutter at any depth, and adds its names to `dropped`.
pub fn drop_from(tree: &mut Tree, dropped: &mut BTreeSet<String>) -> Result<(), Fault> {
    let mut clutter = Vec::new();
    for (name, node) in tree.iter() {
        if is_clutter(name, node, tree)? {
            clutter.push(name.clone());
        }
    }
    for name in clutter {
        tree.remove(&name);
        // Nobody put these there on purpose, so nobody is told of them.
        if !is_left_by_a_desktop(&name) && name != "__pycache__" {
            dropped.insert(name);
        }
    }
    for (name, node) in tree {
        match node {
            Node::Folder(inner) if name == "node_modules" => drop_only_the_certain(inner),
            Node::Folder(inner) => drop_from(inner, dropped)?,
            _ => {}
        }
    }
    Ok(())
}

fn drop_only_the_certain(tree: &mut Tree) {
    tree.retain(|name, node| {
        if let Node::Folder(inner) = node {
            drop_only_the_certain(inner);
        }
        !is_litter(name)
    });
}

fn is_clutter(name: &str, node: &Node, beside: &Tree) -> Result<bool, Fault> {
    let text = |file: &str| beside.get(file).map_or(Ok(String::new()), Node::text);
    Ok(match (name, node) {
        _ if is_litter(name) => true,
        ("node_modules", _) => !declares_dependencies(&text("package.json")?),
        ("target", Node::Folder(inner)) => {
            !inner.iter().any(|(name, node)| is_source(name, node))
                && !runs_unbuilt_target(&text(Manifest::FILE)?)
        }
        (_, Node::Folder(inner)) => {
            inner.contains_key("pyvenv.cfg") || inner.contains_key("conda-meta")
        }
        _ => false,
    })
}

/// A `target` that holds a source is a package of the team's own.
fn is_source(name: &str, node: &Node) -> bool {
    let endings = ["py", "java", "js", "mjs", "c", "cpp", "h", "rs"];
    kinds::is_program(name, node) && kinds::has_ending(name, &endings)
}

fn declares_dependencies(package: &str) -> bool {
    let Ok(package) = serde_json::from_str::<serde_json::Value>(package) else { return false };
    let lists = ["dependencies", "devDependencies", "optionalDependencies"];
    lists.iter().any(|key| package[key].as_object().is_some_and(|list| !list.is_empty()))
}

fn runs_unbuilt_target(manifest: &str) -> bool {
    let Ok(manifest) = manifest.parse::<toml::Table>() else { return false };
    let mut runs = ["run", "roles"].iter().filter_map(|key| manifest.get(*key));
    !manifest.contains_key("build") && runs.any(|run| run.to_string().contains("target/"))
}
