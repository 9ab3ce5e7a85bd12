//! The folder that is served. Every path that a request names goes through here.

use std::io;
use std::path::{Component, Path, PathBuf};

use ares_files::system::{RealPath, is_file_name, with_slashes};
use walkdir::{DirEntry, WalkDir};

use crate::reply::Refusal;

/// Tools fill these, and nobody edits what is in them.
const MADE_BY_TOOLS: [&str; 5] = ["__pycache__", "node_modules", "target", "venv", "__MACOSX"];

pub struct Folder {
    /// It has no links in it.
    root: PathBuf,
}

impl Folder {
    pub fn at(root: &Path) -> io::Result<Self> {
        Ok(Self { root: root.real_path()? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A file or folder that is there, by its path from the root. The result starts with `./`, so
    /// that it cannot be taken for the name of something that ARES ships.
    pub fn existing(&self, name: &str) -> Result<PathBuf, Refusal> {
        let path = self.place(name)?;
        match self.root.join(&path).exists() {
            true => Ok(path),
            false => Err(Refusal::missing(format!("{name} is not in the folder"))),
        }
    }

    /// As [`Self::existing`], for an ordinary file. Reading a pipe would never end.
    pub fn file(&self, name: &str) -> Result<PathBuf, Refusal> {
        let path = self.existing(name)?;
        match self.root.join(&path).is_file() {
            true => Ok(path),
            false => Err(Refusal::missing(format!("{name} is not a file"))),
        }
    }

    /// As [`Self::existing`], for a path that need not be there yet.
    pub fn place(&self, name: &str) -> Result<PathBuf, Refusal> {
        let outside = || Refusal::forbidden(format!("{name} is outside the folder of the app"));
        let mut path = PathBuf::from(".");
        for part in Path::new(name).components() {
            match part {
                Component::CurDir => {}
                Component::Normal(part) if is_file_name(&part.to_string_lossy()) => path.push(part),
                _ => return Err(outside()),
            }
        }
        // A link may lead out, or to a place where nothing is yet.
        let whole = self.root.join(&path);
        let nearest = whole.ancestors().find(|above| above.symlink_metadata().is_ok());
        let real = nearest.and_then(|nearest| nearest.real_path().ok());
        if real.is_some_and(|real| real.starts_with(&self.root)) {
            Ok(path)
        } else {
            Err(outside())
        }
    }

    /// How a request names `path`, if it is in the folder.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let whole = self.root.join(path);
        let inside = whole.strip_prefix(&self.root).ok()?;
        self.place(inside.to_str()?).ok()?;
        Some(if inside.as_os_str().is_empty() { ".".to_owned() } else { with_slashes(inside) })
    }

    /// What people wrote in or below `top`, in the order of the names. No link is followed.
    pub fn walk(&self, top: &Path, depth: usize) -> impl Iterator<Item = DirEntry> + use<> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || MADE_BY_TOOLS.contains(&&*name))
        };
        let walk = WalkDir::new(self.root.join(top)).max_depth(depth).sort_by_file_name();
        walk.into_iter().filter_entry(is_wanted).flatten()
    }
}

#[cfg(test)]
mod tests {
    use ares_files::system::symlink;

    use super::*;

    #[test]
    fn no_path_of_up_to_four_parts_leads_out() {
        let desk = tempfile::tempdir().unwrap();
        let root = desk.path().join("served");
        std::fs::create_dir_all(root.join("in")).unwrap();
        std::fs::create_dir(desk.path().join("served-too")).unwrap();
        for (link, to) in [("out", "../served-too"), ("gone", "../nothing"), ("back", "in")] {
            symlink(to, root.join(link)).unwrap();
        }
        let folder = Folder::at(&root).unwrap();
        let parts = ["", ".", "..", "in", "out", "gone", "back", "new"];
        let mut accepted = 0;
        for number in 0..parts.len().pow(4) {
            let name = [0, 3, 6, 9].map(|shift| parts[(number >> shift) % 8]).join("/");
            let Ok(path) = folder.place(&name) else { continue };
            accepted += 1;
            let path = root.join(path);
            let real = path.ancestors().find_map(|above| above.real_path().ok()).unwrap();
            assert!(real.starts_with(folder.root()), "{name}");
            assert!(!path.starts_with(root.join("gone")), "{name}");
        }
        assert!(accepted > 500, "{accepted}");
        assert_eq!(folder.existing("back").unwrap(), Path::new("./back"));
    }
}
