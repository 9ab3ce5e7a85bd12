//! Builds a team: in a copy, inside the sandbox, under limits. The original is never changed.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::{Home, Team, portable};
use crate::failure::Evidence;
use crate::limits::Resources;
use crate::process::{Launcher, job};
use crate::{Confinement, Failure, FailureKind, Stage};

/// Folders that a build neither needs nor could trust.
const LEFT_OUT: [&str; 2] = [".git", "target"];

const BUILT: &str = "team";

/// A build that failed. It is the user's input that is wrong, as with a `Problem`.
#[derive(Debug, thiserror::Error)]
#[error("team {team}: {failure}")]
pub struct BuildError {
    team: String,
    pub failure: Failure,
}

impl Team {
    pub fn needs_build(&self) -> bool {
        self.build.is_some()
    }

    /// Builds in a temporary folder. Does nothing for a team that needs no build.
    pub fn build(&mut self, confinement: &Confinement, interrupted: &AtomicBool) -> Result<()> {
        if self.build.is_none() {
            return Ok(());
        }
        let workshop = ares_files::disk::temporary_folder()?;
        if let Err(error) = self.build_in(workshop.path(), confinement, interrupted) {
            let failure: Failure = error.downcast()?;
            bail!(BuildError { team: self.name.replace('\n', "\\n"), failure });
        }
        self.take_build(workshop.path());
        self.workshop = Some(Arc::new(workshop));
        Ok(())
    }

    /// `workshop` is the real path of an empty folder, all of which the build may write.
    pub fn build_in(
        &self,
        workshop: &Path,
        confinement: &Confinement,
        interrupted: &AtomicBool,
    ) -> Result<()> {
        let Some(script) = &self.build else { return Ok(()) };
        let launcher = Launcher::new(self, confinement, Resources::BUILD)?;
        let folder = workshop.join(BUILT);
        let script = &copy(&launcher, &folder, workshop)
            .and_then(|()| portable::prepare(script, workshop, &folder))
            .with_context(|| format!("cannot copy team {} to build it", self.name))?;

        job::run(&launcher.build_plan(script, workshop, &folder), "its build", interrupted)?;
        // Its agents may read this folder, so a link in its place would let them read anything.
        if !folder.symlink_metadata().is_ok_and(|folder| folder.is_dir()) {
            let cause = FailureKind::Exited.because("its build removed or replaced its own folder");
            bail!(Failure::new(cause, Stage::Building, &Evidence::default()));
        }
        Ok(restore_run_bits(&folder)?)
    }

    /// Plays from what [`Self::build_in`] left in `workshop`.
    pub fn take_build(&mut self, workshop: &Path) {
        if self.build.take().is_some() {
            let origin = self.places().map(Path::to_owned).next();
            self.origin = origin;
            self.home = Home::Folder(workshop.join(BUILT));
        }
    }
}

fn copy(launcher: &Launcher<'_>, to: &Path, workshop: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for top in launcher
        .own_files()
        .iter()
        .filter(|top| !(top.is_dir() && LEFT_OUT.iter().any(|name| top.ends_with(name))))
    {
        let walk = WalkDir::new(top).follow_root_links(false).into_iter();
        for entry in
            walk.filter_entry(|entry| !launcher.is_hidden(entry.path()) && entry.path() != workshop)
        {
            let entry = entry?;
            let inside =
                entry.path().strip_prefix(top.parent().unwrap_or(top)).map_err(io::Error::other)?;
            let (kind, copy) = (entry.file_type(), to.join(inside));
            if kind.is_dir() {
                fs::create_dir(copy)?;
            } else if kind.is_symlink() {
                std::os::unix::fs::symlink(entry.path().read_link()?, copy)?;
            } else if kind.is_file() {
                fs::copy(entry.path(), &copy)?;
                fs::set_permissions(
                    copy,
                    Permissions::from_mode(entry.metadata()?.permissions().mode() & 0o777 | 0o600),
                )?;
            }
        }
    }
    Ok(())
}

/// The sandbox only pretends to change modes, and linkers rely on that to make a program runnable.
fn restore_run_bits(folder: &Path) -> io::Result<()> {
    for entry in
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        let mut magic = [0; 4];
        let read = File::open(entry.path()).and_then(|mut file| file.read_exact(&mut magic));
        if read.is_ok() && (magic == *b"\x7fELF" || magic.starts_with(b"#!")) {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}
