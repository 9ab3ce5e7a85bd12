//! Lists a zip or a tar, by what it holds and not by what it is called.

use std::cell::RefCell;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::Path;
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::ZipArchive;

use super::fault::Fault;
use super::tree::{self, Content, Node, Tree};

/// For all of one team's archives together, before clutter is dropped.
const MAX_BYTES: u64 = 1 << 30;
const MAX_NAMES: usize = 100_000;
const MAX_ARCHIVES: usize = 32;
/// The most bytes of a tar's long name or a link's target, which are read into memory.
const MAX_HEADER: u64 = 1 << 16;

/// Holds what is left of the limits.
pub struct Unpacker<'a> {
    work: &'a Path,
    bytes: u64,
    names: usize,
    archives: usize,
}

impl<'a> Unpacker<'a> {
    pub fn for_team(work: &'a Path) -> Self {
        Self { work, bytes: MAX_BYTES, names: MAX_NAMES, archives: MAX_ARCHIVES }
    }

    /// One team's excess must not refuse the class.
    pub fn for_class(work: &'a Path) -> Self {
        Self { work, bytes: u64::MAX, names: usize::MAX, archives: 1 }
    }

    pub fn list(&mut self, name: &str, content: &Content) -> Result<Tree, Fault> {
        let too_many = || Fault::refusal(format!("it holds more than {MAX_ARCHIVES} archives"));
        self.archives = self.archives.checked_sub(1).ok_or_else(too_many)?;
        let mut start = Vec::new();
        content.copy(name, &mut start, 512)?;
        match start.as_slice() {
            [] => Err(Fault::refusal(format!("{name} is empty"))),
            _ if start.get(257..262) == Some(b"ustar") => {
                let file = self.open(name, content)?;
                self.tar(name, file)
            }
            [b'P', b'K', ..] => {
                let file = self.open(name, content)?;
                self.zip(name, file)
            }
            [0x1f, 0x8b, ..] => {
                let packed = MultiGzDecoder::new(self.open(name, content)?);
                let file =
                    self.spool(|to, limit| tree::copy_bytes(name, packed.take(limit), to))?;
                self.tar(name, file)
            }
            _ => Err(Fault::Doubt(format!(
                "{name} is not a zip, tar or tar.gz, and no other archive can be opened; \
                 pack it as a zip"
            ))),
        }
    }

    fn open(&mut self, name: &str, content: &Content) -> Result<File, Fault> {
        match content {
            Content::Disk(path) => File::open(path).map_err(|error| Fault::reading(name, error)),
            _ => self.spool(|to, limit| content.copy(name, to, limit)),
        }
    }

    fn spool(
        &mut self,
        fill: impl FnOnce(&mut File, u64) -> Result<u64, Fault>,
    ) -> Result<File, Fault> {
        let mut file = tempfile::tempfile_in(self.work)?;
        let filled = fill(&mut file, self.bytes.saturating_add(1));
        let left = self.bytes.checked_sub(file.stream_position()?);
        self.bytes = left.unwrap_or(0);
        filled?;
        left.ok_or_else(|| {
            Fault::refusal(format!("its archives unpack to more than {} GiB", MAX_BYTES >> 30))
        })?;
        file.rewind()?;
        Ok(file)
    }

    fn add(&mut self, tree: &mut Tree, path: &str, node: Node) -> Result<(), Fault> {
        // Long paths count for more, so that the limit bounds memory too.
        let cost = tree::insert(tree, path, node) + path.len() / 512;
        self.names = self.names.checked_sub(cost).ok_or_else(|| {
            Fault::refusal(format!("its archives list more than {MAX_NAMES} files and folders"))
        })?;
        Ok(())
    }

    fn zip(&mut self, name: &str, file: File) -> Result<Tree, Fault> {
        let zip =
            ZipArchive::new(BufReader::new(file)).map_err(|error| Fault::of_zip(name, error))?;
        let (count, zip) = (zip.len(), Rc::new(RefCell::new(zip)));
        let mut tree = Tree::new();
        for index in 0..count {
            let mut path = zip.borrow().name_for_index(index).unwrap_or_default().to_owned();
            let mut is_link = false;
            // An entry that is damaged says so when it is read.
            match zip.borrow_mut().by_index_raw(index) {
                Ok(entry) => {
                    // Many programs write UTF-8 without saying so.
                    path = str::from_utf8(entry.name_raw()).map_or(path, str::to_owned);
                    is_link = entry.is_symlink();
                }
                Err(error) => drop(Fault::of_zip(name, error).rejection()?),
            }
            let file = Node::File(Content::Zipped { zip: zip.clone(), index });
            let node = if path.ends_with(['/', '\\']) {
                Node::Folder(Tree::new())
            } else if is_link {
                link(&file.start(MAX_HEADER)?)
            } else {
                file
            };
            self.add(&mut tree, &path, node)?;
        }
        Ok(tree)
    }

    fn tar(&mut self, name: &str, file: File) -> Result<Tree, Fault> {
        let judge = |error| Fault::reading(name, error);
        for entry in tar::Archive::new(&file).entries_with_seek().map_err(judge)?.raw(true) {
            let entry = entry.map_err(judge)?;
            let kind = entry.header().entry_type();
            if !kind.is_file() && entry.size() > MAX_HEADER {
                return Err(Fault::damaged(name));
            }
        }
        (&file).rewind()?;
        let (file, mut tree) = (Rc::new(file), Tree::new());
        for entry in tar::Archive::new(file.as_ref()).entries_with_seek().map_err(judge)? {
            let entry = entry.map_err(judge)?;
            let path = tree::spelled(&entry.path_bytes());
            let target = entry.link_name_bytes().unwrap_or_default();
            let node = match entry.header().entry_type() {
                EntryType::XGlobalHeader => continue,
                EntryType::Directory => Node::Folder(Tree::new()),
                // The oldest tars mark a folder by its slash alone.
                EntryType::Regular if path.ends_with('/') => Node::Folder(Tree::new()),
                EntryType::Regular => Node::File(Content::Part {
                    file: file.clone(),
                    start: entry.raw_file_position(),
                    length: entry.size(),
                }),
                EntryType::Symlink => link(&target),
                EntryType::Link => match tree::get(&tree, &tree::spelled(&target)) {
                    Some(original @ Node::File(_)) => original.clone(),
                    _ => Node::Refused(format!("{path:.200} links outside the team's folder")),
                },
                _ => Node::Refused(format!("{path:.200} is neither a file nor a folder")),
            };
            self.add(&mut tree, &path, node)?;
        }
        Ok(tree)
    }
}

fn link(target: &[u8]) -> Node {
    if target.len() > 1000 {
        return Node::Refused("it holds a link whose target is too long".to_owned());
    }
    Node::Link(tree::spelled(target))
}
