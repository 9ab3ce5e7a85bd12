//! Whether two versions of a team differ in no more than their reports.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::fault::Fault;
use super::mentions::Mentions;
use super::tree::{Node, Tree};
use super::{disk, kinds};

/// The bytes of each file that are compared. A team with a longer one cannot play anyway.
const MOST_COMPARED: u64 = 100 << 20;

/// For two cleaned copies. False if one of them cannot be read.
pub fn has_same_code(one: &Path, other: &Path) -> bool {
    let hash = |copy| code_hash(disk::list(copy, &[]).ok()?.folder()?).ok();
    hash(one).is_some_and(|one| Some(one) == hash(other))
}

/// The hash of the paths and contents of all but a report's files.
pub fn code_hash(team: &Tree) -> Result<Vec<u8>, Fault> {
    let mut hash = Sha256::new();
    add(&mut hash, "", team, &Mentions::of(team)?)?;
    Ok(hash.finalize().to_vec())
}

fn add(hash: &mut Sha256, prefix: &str, folder: &Tree, used: &Mentions) -> Result<(), Fault> {
    for (name, node) in folder {
        let path = format!("{prefix}{name}");
        let is_report = kinds::is_document(name) || kinds::has_ending(name, &["ipynb"]);
        match node {
            Node::Folder(inner) => add(hash, &format!("{path}/"), inner, used)?,
            Node::File(content) if !is_report || used.names(name) => {
                let length = content.copy(name, hash, MOST_COMPARED)?;
                hash.update(format!("\0{length}\0{path}\0"));
            }
            Node::Link(target) => hash.update(format!("{target}\0\0{path}\0")),
            _ => {}
        }
    }
    Ok(())
}
