//! Writes a team's root to disk, within the limits. The result depends only on names and contents.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use ares_files::system::{is_file_name, set_run_bit, symlink};
use ares_kernel::Manifest;

use super::fault::Fault;
use super::kinds::{has_ending, is_shell};
use super::tree::{self, Content, MAX_TEXT, Node, Tree};
use crate::text::some_of;

pub const MAX_BYTES: u64 = 100 << 20;
const MAX_NAMES: usize = 10_000;
const MAX_PATH: usize = 1000;

pub fn write(root: &Tree, to: &Path, notes: &mut Vec<String>) -> Result<(), Fault> {
    if count(root) > MAX_NAMES {
        return Err(removable(format!("it has more than {MAX_NAMES} files and folders")));
    }
    let mut commands = String::new();
    for (_, node) in root.iter().filter(|(name, _)| is_shell(name) || *name == Manifest::FILE) {
        if commands.len() as u64 <= MAX_TEXT {
            commands += &node.text()?;
        }
    }
    let mut writer = Writer { to, commands, bytes: 0, mended: Vec::new(), runnable: Vec::new() };
    writer.folder(root, "")?;
    if writer.bytes == 0 {
        return Err(Fault::refusal("it is empty"));
    }
    if !writer.mended.is_empty() {
        notes.push(format!("changed Windows line ends in {}", some_of(&writer.mended)));
    }
    if !writer.runnable.is_empty() {
        notes.push(format!("set the run bit of {}", some_of(&writer.runnable)));
    }
    Ok(())
}

/// A video or a stray link says nothing of the team's program, so it is no reason for a 0.
fn removable(cause: String) -> Fault {
    Fault::Doubt(format!(
        "{cause}\nTo play it, unpack the download and remove what it does not need."
    ))
}

fn count(tree: &Tree) -> usize {
    tree.len() + tree.values().filter_map(Node::folder).map(count).sum::<usize>()
}

struct Writer<'a> {
    to: &'a Path,
    /// The text of the manifest and the scripts beside it, which shows what they rely on.
    commands: String,
    bytes: u64,
    mended: Vec<String>,
    runnable: Vec<String>,
}

impl Writer<'_> {
    /// `prefix` is empty, or ends with a slash.
    fn folder(&mut self, tree: &Tree, prefix: &str) -> Result<(), Fault> {
        let place = self.to.join(prefix);
        fs::create_dir(&place).map_err(|error| creating(prefix, error))?;
        set_run_bit(&place, true)?;
        for (name, node) in tree {
            let path = format!("{prefix}{name}");
            if !is_file_name(name) || path.len() > MAX_PATH {
                return Err(creating(&path, ErrorKind::InvalidFilename.into()));
            }
            match node {
                Node::Folder(inner) if self.is_needed(name, inner) => {
                    self.folder(inner, &format!("{path}/"))?;
                }
                Node::Folder(_) => {}
                Node::File(content) => {
                    self.file(name, &path, content, should_run(name, node, tree, &self.commands)?)?;
                }
                Node::Link(target) if stays_inside(target, prefix.matches('/').count()) => {
                    symlink(target, self.to.join(&path)).map_err(|error| creating(&path, error))?;
                }
                Node::Link(_) => {
                    return Err(removable(format!("{path} links outside the team's folder")));
                }
                Node::Refused(reason) => return Err(Fault::refusal(reason)),
                Node::Unreadable(reason) => return Err(Fault::Doubt(reason.clone())),
            }
        }
        Ok(())
    }

    /// Some archives keep empty folders and some lose them, but a build may write into one.
    fn is_needed(&self, name: &str, folder: &Tree) -> bool {
        tree::holds(folder, &|_, node| node.folder().is_none()) || mentions(&self.commands, name)
    }

    fn file(&mut self, name: &str, path: &str, content: &Content, runs: bool) -> Result<(), Fault> {
        let place = self.to.join(path);
        let mut file = File::create_new(&place).map_err(|error| creating(path, error))?;
        let length = content.copy(path, &mut file, MAX_BYTES - self.bytes + 1)?;
        self.bytes += length;
        if self.bytes > MAX_BYTES {
            return Err(removable(format!("it unpacks to more than {} MiB", MAX_BYTES >> 20)));
        }
        if (runs || is_shell(name))
            && length <= MAX_TEXT
            && let Some(mended) = with_unix_line_ends(&fs::read(&place)?)
        {
            fs::write(&place, mended)?;
            self.mended.push(path.to_owned());
        }
        set_run_bit(&place, runs)?;
        if runs {
            self.runnable.push(path.to_owned());
        }
        Ok(())
    }
}

fn creating(path: &str, error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::InvalidFilename | ErrorKind::AlreadyExists => Fault::Refusal(format!(
            "the name {path:.200} is too long, or cannot be used for a file; rename it"
        )),
        _ => Fault::Machine(error),
    }
}

/// Most ways of handing in lose the run bit, so it is never taken from the original.
fn should_run(name: &str, node: &Node, beside: &Tree, commands: &str) -> Result<bool, Fault> {
    if is_shell(name) {
        return Ok(!name.eq_ignore_ascii_case("makefile"));
    }
    // With the bit, a source would start by its `#!` line, which names its author's interpreter,
    // and a stale binary would rival its source as the entry point.
    let has_source =
        ["c", "cpp", "rs"].iter().any(|end| beside.contains_key(&format!("{name}.{end}")));
    let is_optional = has_ending(name, &["py", "js", "mjs", "cjs"]) || has_source;
    let is_called = commands.contains(&format!("/{name}"));
    if is_optional && !is_called {
        return Ok(false);
    }
    let start = node.start(4)?;
    Ok(start.starts_with(b"#!") || start == b"\x7fELF")
}

fn mentions(commands: &str, name: &str) -> bool {
    commands.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)).any(|word| word == name)
}

/// `None` if there is nothing to change, or if it is not text.
fn with_unix_line_ends(script: &[u8]) -> Option<Vec<u8>> {
    let mut mended = Vec::with_capacity(script.len());
    for &byte in script.strip_prefix(b"\xef\xbb\xbf").unwrap_or(script) {
        if byte == b'\n' && mended.last() == Some(&b'\r') {
            mended.pop();
        }
        mended.push(byte);
    }
    (mended.len() < script.len() && !script.contains(&0)).then_some(mended)
}

/// `..` may only lead the target: after a name it could climb out of another link.
fn stays_inside(target: &str, depth: usize) -> bool {
    let steps: Vec<_> = target.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let ups = steps.iter().take_while(|step| **step == "..").count();
    let is_relative = !target.is_empty() && !target.starts_with('/') && !target.contains('\0');
    is_relative && ups <= depth && !steps[ups..].contains(&"..")
}
