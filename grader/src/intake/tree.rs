//! The names in a folder or an archive. Contents stay where they are until they are read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::rc::Rc;

use ares_wid::Source;
use zip::ZipArchive;

use super::fault::Fault;
use crate::litter::is_litter;

pub const MAX_DEPTH: usize = 40;
/// A longer file is not taken for a script or a manifest.
pub const MAX_TEXT: u64 = 1 << 20;

pub type Tree = BTreeMap<String, Node>;

#[derive(Clone)]
pub enum Node {
    Folder(Tree),
    File(Content),
    Link(String),
    /// With the reason. The team that has it is refused.
    Refused(String),
    /// With the reason. The team that has it is held.
    Unreadable(String),
}

#[derive(Clone)]
pub enum Content {
    Disk(PathBuf),
    Zipped { zip: Rc<RefCell<ZipArchive<BufReader<File>>>>, index: usize },
    Part { file: Rc<File>, start: u64, length: u64 },
    Text(Rc<str>),
}

impl Node {
    pub fn folder(&self) -> Option<&Tree> {
        if let Self::Folder(tree) = self { Some(tree) } else { None }
    }

    pub fn too_deep() -> Self {
        Self::Refused(format!("its folders are nested more than {MAX_DEPTH} deep"))
    }

    /// The first bytes of a file. A fault of the student's is left for whoever reads all of it.
    pub fn start(&self, length: u64) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        if let Self::File(content) = self
            && let Err(fault) = content.copy("", &mut bytes, length)
        {
            fault.rejection()?;
        }
        Ok(bytes)
    }

    pub fn text(&self) -> Result<String, Fault> {
        Ok(Source::new("", &self.start(MAX_TEXT)?).text)
    }
}

impl Content {
    /// Copies up to `limit` bytes, whatever a header claims, and says how many there were.
    pub fn copy(&self, name: &str, to: &mut dyn Write, limit: u64) -> Result<u64, Fault> {
        match self {
            Self::Disk(path) => {
                let file = File::open(path).map_err(|error| Fault::reading(name, error))?;
                copy_bytes(name, file.take(limit), to)
            }
            Self::Zipped { zip, index } => {
                let mut zip = zip.borrow_mut();
                let entry = zip.by_index(*index).map_err(|error| Fault::of_zip(name, error))?;
                copy_bytes(name, entry.take(limit), to)
            }
            Self::Part { file, start, length } => {
                let (mut file, wanted) = (file.as_ref(), limit.min(*length));
                file.seek(SeekFrom::Start(*start))?;
                let found = copy_bytes(name, file.take(wanted), to)?;
                if found < wanted { Err(Fault::damaged(name)) } else { Ok(found) }
            }
            Self::Text(text) => copy_bytes(name, text.as_bytes().take(limit), to),
        }
    }
}

/// Like [`io::copy`], but a failed read may be the student's fault, and a failed write never is.
pub fn copy_bytes(name: &str, mut from: impl Read, to: &mut dyn Write) -> Result<u64, Fault> {
    let (mut buffer, mut total) = ([0; 1 << 15], 0);
    loop {
        match from.read(&mut buffer) {
            Ok(0) => return Ok(total),
            Ok(length) => {
                to.write_all(&buffer[..length])?;
                total += length as u64;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Fault::reading(name, error)),
        }
    }
}

/// A byte that is not UTF-8 is written as `%E9`, so that different names stay different.
pub fn spelled(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."))
}

pub fn get<'a>(tree: &'a Tree, path: &str) -> Option<&'a Node> {
    let mut steps = steps(path);
    let first = tree.get(steps.next()?)?;
    steps.try_fold(first, |node, step| node.folder()?.get(step))
}

/// Adds what an archive calls `path`, and says how many names are new.
pub fn insert(mut tree: &mut Tree, path: &str, mut node: Node) -> usize {
    let mut steps: Vec<_> = steps(path).take(MAX_DEPTH + 1).collect();
    let Some(first) = steps.first() else { return 0 };
    let escape = || Node::Refused(format!("the path {path:.200} leads out of its folder"));
    let has_drive = matches!(first.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    if path.starts_with(['/', '\\']) || has_drive {
        (steps, node) = (vec![".."], escape());
    } else if let Some(at) = steps.iter().position(|step| *step == "..") {
        steps.truncate(at + 1);
        node = escape();
    } else if let Some(at) = steps.iter().position(|step| is_litter(step)) {
        steps.truncate(at + 1);
        node = Node::Folder(Tree::new());
    } else if steps.len() > MAX_DEPTH {
        node = Node::too_deep();
    }
    let clash = |name| Node::Refused(format!("{name:.200} is both a folder and a file or link"));
    let Some((name, parents)) = steps.split_last() else { return 0 };
    let mut added = 0;
    for parent in parents {
        let place = tree.entry((*parent).to_owned()).or_insert_with(|| {
            added += 1;
            Node::Folder(Tree::new())
        });
        tree = match place {
            Node::Folder(inner) => inner,
            Node::Refused(_) => return added,
            _ => {
                *place = clash(parent);
                return added;
            }
        };
    }
    let node = match (tree.get(*name), node) {
        (Some(Node::Refused(_)), _) | (Some(Node::Folder(_)), Node::Folder(_)) => return added,
        (Some(old), new) if old.folder().is_some() || new.folder().is_some() => clash(name),
        (_, node) => node,
    };
    added + usize::from(tree.insert((*name).to_owned(), node).is_none())
}

/// Whether anything at any depth passes `test`, which gets its name.
pub fn holds(tree: &Tree, test: &impl Fn(&str, &Node) -> bool) -> bool {
    tree.iter().any(|(name, node)| {
        test(name, node) || node.folder().is_some_and(|inner| holds(inner, test))
    })
}

/// Whatever is not a folder, at any depth, with its name.
pub fn leaves(tree: &Tree) -> Vec<(&str, &Node)> {
    let mut found = Vec::new();
    for (name, node) in tree {
        match node {
            Node::Folder(inner) => found.extend(leaves(inner)),
            _ => found.push((name.as_str(), node)),
        }
    }
    found
}

/// Fails with the first refusal at any depth.
pub fn check(tree: &Tree) -> Result<(), Fault> {
    tree.values().try_for_each(|node| match node {
        Node::Refused(reason) => Err(Fault::refusal(reason)),
        Node::Unreadable(reason) => Err(Fault::Doubt(reason.clone())),
        Node::Folder(inner) => check(inner),
        _ => Ok(()),
    })
}
