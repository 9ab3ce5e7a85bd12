//! Lists a folder, without following its links.

use std::path::Path;
use std::{fs, io};

use super::fault::Fault;
use super::tree::{self, Content, MAX_DEPTH, Node, Tree};
use crate::litter::is_litter;
use crate::results::folder::Folder;

/// Passes over the folders in `output`, which may lie among the submissions.
pub fn list(path: &Path, output: &[&Path]) -> Result<Node, Fault> {
    node(path, output, 0)
}

fn node(path: &Path, output: &[&Path], depth: usize) -> Result<Node, Fault> {
    let name = tree::spelled(path.file_name().unwrap_or_default().as_encoded_bytes());
    let read = || -> Result<Node, Fault> {
        let judge = |error| Fault::reading(&name, error);
        let kind = path.symlink_metadata().map_err(judge)?.file_type();
        Ok(if depth > MAX_DEPTH {
            Node::too_deep()
        } else if kind.is_dir() {
            let entries: io::Result<Vec<_>> = fs::read_dir(path).and_then(Iterator::collect);
            Node::Folder(folder(entries.map_err(judge)?, output, depth)?)
        } else if kind.is_file() {
            Node::File(Content::Disk(path.to_owned()))
        } else if kind.is_symlink() {
            let target = path.read_link().map_err(judge)?;
            Node::Link(tree::spelled(target.as_os_str().as_encoded_bytes()))
        } else {
            Node::Unreadable(format!("{name} is neither a file nor a folder; remove it"))
        })
    };
    read().or_else(|fault| Ok(Node::Unreadable(fault.rejection()?.reason().to_owned())))
}

fn folder(mut entries: Vec<fs::DirEntry>, output: &[&Path], depth: usize) -> Result<Tree, Fault> {
    let mut tree = Tree::new();
    // In order, a folder comes before the files whose backslashes lead into it.
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, name) = (entry.path(), tree::spelled(entry.file_name().as_encoded_bytes()));
        if output.contains(&path.as_path()) || (depth == 0 && Folder::open(&path).is_ok()) {
            continue;
        }
        if is_litter(&name) {
            tree.insert(name, Node::Folder(Tree::new()));
            continue;
        }
        match node(&path, output, depth + 1)? {
            Node::Folder(inner)
                if inner.is_empty() && output.iter().any(|own| own.starts_with(&path)) => {}
            // Some programs unpack a zip from Windows with the backslashes left in.
            file @ Node::File(_) if name.contains('\\') => {
                tree::insert(&mut tree, &name, file);
            }
            node => {
                tree.insert(name, node);
            }
        }
    }
    Ok(tree)
}
