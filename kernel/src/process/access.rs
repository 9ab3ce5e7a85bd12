//! Which paths a sandboxed team may read.
//!
//! Landlock only adds access, so a folder with a hidden path in it is granted entry by entry.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::system::RealPath;

use super::installations::{installations, libraries};
use crate::disk::entries;
use crate::system::{self, Grant};
use crate::team::{Home, cache_root};
use crate::{Team, program};

pub struct Access {
    pub grants: Vec<Grant>,
    /// Real paths.
    pub hidden: Vec<PathBuf>,
}

impl Access {
    /// Without `reads_originals`, the team has only a copy of its files.
    pub fn new(
        team: &Team,
        allowed: &[PathBuf],
        hidden: &[PathBuf],
        reads_originals: bool,
    ) -> Result<Self> {
        let mut hidden = real_paths(hidden);
        // It holds other teams' builds. The team's own is granted in its own right.
        hidden.extend(cache_root().map(Path::to_owned));
        hidden.retain(|path| !team.is_at(path));
        let libraries = if team.home == Home::BuiltIn { Vec::new() } else { libraries(&hidden) };
        let mut access = Self { grants: vec![Grant::Write("/dev/null".into())], hidden };
        // The program holds the built-in teams, which a submission may not pass off as its own.
        if team.home == Home::BuiltIn {
            access.grants.push(Grant::Read(program::running()?));
        } else {
            access.hidden.push(program::installed()?.to_owned());
            // Its file may have been moved aside for a newer one.
            access.hidden.extend(program::running()?.real_path());
        }

        let mut readable = system::system_paths();
        readable.extend(installations(team, &access.hidden));
        readable.extend(libraries);
        readable.extend(allowed.iter().chain(&team.environment).cloned());
        readable.extend(team.python_library().map(Path::to_owned));
        match &team.home {
            Home::Folder(folder) if reads_originals => readable.push(folder.clone()),
            Home::Current(folder) => readable.push(folder.clone()),
            _ => {}
        }
        // Most programs share an installation, and each path is slow to resolve.
        readable.sort();
        readable.dedup();
        let mut readable: Vec<_> =
            readable.iter().filter_map(|path| path.real_path().ok()).collect();
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(&outer) && !access.holds_hidden(outer));
        readable.iter().for_each(|path| access.grant(path));

        if let Home::File(file) = &team.home
            && reads_originals
        {
            access.grants.extend(file.parent().map(|folder| Grant::List(folder.to_owned())));
            team.entries().iter().for_each(|entry| access.grant(entry));
        }
        Ok(access)
    }

    pub fn is_hidden(&self, path: &Path) -> bool {
        self.hidden.iter().any(|it| it == path)
    }

    fn holds_hidden(&self, path: &Path) -> bool {
        self.hidden.iter().any(|it| it.starts_with(path))
    }

    /// A link is not followed: it works if its target is granted in its own right.
    fn grant(&mut self, path: &Path) {
        if self.is_hidden(path) || path.is_symlink() || path.to_str().is_none() {
            return;
        }
        if !self.holds_hidden(path) {
            return self.grants.push(Grant::Read(path.to_owned()));
        }
        self.grants.push(Grant::List(path.to_owned()));
        entries(path).for_each(|entry| self.grant(&entry));
    }
}

pub fn real_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| resolved(path)).collect()
}

/// The real path of a file that may not exist yet.
pub(super) fn resolved(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    absolute
        .real_path()
        .ok()
        .or_else(|| Some(absolute.parent()?.real_path().ok()?.join(absolute.file_name()?)))
}
