//! Packs one team for a class server, which then takes it in as the grader does.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::Path;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::copy::MAX_BYTES;
use super::fault::Fault;
use super::tree::{self, Node, Tree};
use super::{clutter, list};

/// One file to send. The ending of its name says what kind it is.
pub struct Upload {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A file is sent as it is. A folder becomes a zip, without what tools leave in it.
pub fn pack(source: &Path, limit: u64) -> Result<Upload> {
    let (name, node) = list(source, &[])?;
    let packed = || {
        let upload = match node {
            Node::Folder(mut tree) => {
                clutter::drop_from(&mut tree, &mut BTreeSet::new())?;
                Upload { name: format!("{name}.zip"), bytes: zip(&tree)? }
            }
            file => Upload { name, bytes: file.start(limit + 1)? },
        };
        if upload.bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(upload) }
    };
    packed().map_err(|fault| fault.of_source(source))
}

fn too_large(limit: u64) -> Fault {
    Fault::Refusal(format!(
        "it is larger than {} MiB; take out what the team does not need, such as replays",
        limit >> 20
    ))
}

fn zip(tree: &Tree) -> Result<Vec<u8>, Fault> {
    tree::check(tree)?;
    if tree::leaves(tree).is_empty() {
        return Err(Fault::refusal("it is empty"));
    }
    let (mut zip, mut room) = (ZipWriter::new(Cursor::default()), MAX_BYTES);
    add(&mut zip, tree, "", &mut room)?;
    Ok(zip.finish().map_err(io::Error::from)?.into_inner())
}

/// `prefix` is empty, or ends with a slash. `room` is how many bytes the files may still have.
fn add(
    zip: &mut ZipWriter<Cursor<Vec<u8>>>,
    tree: &Tree,
    prefix: &str,
    room: &mut u64,
) -> Result<(), Fault> {
    let options = SimpleFileOptions::default();
    for (name, node) in tree {
        let path = format!("{prefix}{name}");
        match node {
            Node::Folder(inner) => {
                zip.add_directory(&path, options).map_err(io::Error::from)?;
                add(zip, inner, &format!("{path}/"), room)?;
            }
            Node::File(content) => {
                zip.start_file(&path, options).map_err(io::Error::from)?;
                let length = content.copy(&path, zip, *room + 1)?;
                *room = room.checked_sub(length).ok_or_else(|| too_large(MAX_BYTES))?;
            }
            Node::Link(target) => {
                zip.add_symlink(&path, target, options).map_err(io::Error::from)?;
            }
            Node::Refused(_) | Node::Unreadable(_) => {}
        }
    }
    Ok(())
}
