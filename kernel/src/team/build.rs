//! Builds a team: in a copy, inside the sandbox, under limits. The original is never changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::cache::{Cache, Entry, Key};
use super::{Home, Team, portable};
use crate::failure::Evidence;
use crate::limits::Resources;
use crate::process::{Launcher, job};
use crate::{
    Confinement, Failure, FailureKind, Machine, SandboxMode, Sign, Stage, system, team_copy,
};

/// Folders that a build neither needs nor could trust.
const LEFT_OUT: [&str; 2] = [".git", "target"];

/// The name of the copy that is built.
pub const BUILT: &str = "team";

/// A build that failed. It is the user's input that is wrong, as with a `Problem`.
#[derive(Debug, thiserror::Error)]
#[error("team {team}: {failure}")]
pub struct BuildError {
    team: String,
    pub failure: Failure,
}

#[derive(Debug)]
pub enum BuildDir {
    Temporary(TempDir),
    Kept(Entry),
}

impl Team {
    pub fn needs_build(&self) -> bool {
        self.build.is_some()
    }

    pub(crate) fn is_built(&self) -> bool {
        self.origin.is_some()
    }

    /// Builds, or takes the build that was kept from an earlier run. Does nothing for a team that
    /// needs no build.
    pub fn build(&mut self, confinement: &Confinement, interrupted: &AtomicBool) -> Result<()> {
        match self.build_in_cache(confinement, interrupted).map_err(|it| self.with_name(it))? {
            Some(entry) => self.hold(BuildDir::Kept(entry)),
            None => self.build_afresh(confinement, interrupted)?,
        }
        Ok(())
    }

    /// Builds in a temporary folder, whatever was kept.
    pub fn build_afresh(
        &mut self,
        confinement: &Confinement,
        interrupted: &AtomicBool,
    ) -> Result<()> {
        if self.needs_build() {
            let folder = ares_files::disk::temporary_folder()?;
            self.build_in(folder.path(), confinement, interrupted)
                .map_err(|it| self.with_name(it))?;
            self.hold(BuildDir::Temporary(folder));
        }
        Ok(())
    }

    /// `None` where the cache cannot serve.
    fn build_in_cache(
        &self,
        confinement: &Confinement,
        interrupted: &AtomicBool,
    ) -> Result<Option<Entry>> {
        // Without the sandbox, agents write in their build. As other users, they own it for a while.
        if !self.needs_build()
            || confinement.sandbox == SandboxMode::Off
            || Machine::this_one()?.other_users
        {
            return Ok(None);
        }
        let key_now = || Key::of(self, &self.entries_to_build(), confinement).ok();
        let Some((cache, key)) = Cache::open().and_then(|cache| Some((cache, key_now()?))) else {
            return Ok(None);
        };
        if let Some(entry) = cache.find(&key) {
            return Ok(Some(entry));
        }
        let Some(mut entry) = cache.begin(&key) else { return Ok(None) };
        if let Err(error) = self.build_in(&entry.build_dir(), confinement, interrupted) {
            let is_the_teams = error.downcast_ref().is_some_and(|failure: &Failure| {
                !matches!(
                    failure.sign,
                    Some(Sign::ScratchFull | Sign::MachineTrouble | Sign::Denied)
                )
            });
            let is_final =
                (is_the_teams && cache.has_room()) || interrupted.load(Ordering::Relaxed);
            return if is_final { Err(error) } else { Ok(None) };
        }
        // A file that was saved during the build may or may not be in it.
        if key_now().is_some_and(|now| now == key) {
            // A build that cannot be kept still serves this run.
            let _ = cache.keep(&mut entry, &key);
        }
        Ok(Some(entry))
    }

    fn with_name(&self, error: anyhow::Error) -> anyhow::Error {
        let team = self.name.replace('\n', "\\n");
        error.downcast().map_or_else(|other| other, |failure| BuildError { team, failure }.into())
    }

    fn hold(&mut self, build_dir: BuildDir) {
        match &build_dir {
            BuildDir::Temporary(folder) => self.take_build(folder.path()),
            BuildDir::Kept(entry) => self.take_build(&entry.build_dir()),
        }
        self.build_dir = Some(Arc::new(build_dir));
    }

    fn entries_to_build(&self) -> Vec<PathBuf> {
        let mut own = self.entries();
        own.retain(|top| !(top.is_dir() && LEFT_OUT.iter().any(|name| top.ends_with(name))));
        own
    }

    /// `build_dir` is the real path of an empty folder, all of which the build may write.
    pub fn build_in(
        &self,
        build_dir: &Path,
        confinement: &Confinement,
        interrupted: &AtomicBool,
    ) -> Result<()> {
        let Some(script) = &self.build else { return Ok(()) };
        let launcher = Launcher::new(self, confinement, Resources::BUILD)?;
        let folder = build_dir.join(BUILT);
        let own = self.entries_to_build();
        let is_hidden = |path: &Path| launcher.is_hidden(path) || path == build_dir;
        let script = &team_copy::copy_all(own, &is_hidden, &folder, system::copy_for_build)
            .and_then(|()| portable::prepare(script, build_dir, &folder))
            .with_context(|| format!("cannot copy team {} to build it", self.name))?;

        job::run(&launcher.build_spec(script, build_dir, &folder), "its build", interrupted)?;
        // Its agents may read this folder, so a link in its place would let them read anything.
        if !folder.symlink_metadata().is_ok_and(|folder| folder.is_dir()) {
            let cause = FailureKind::Exited.because("its build removed or replaced its own folder");
            bail!(Failure::new(cause, Stage::Building, &Evidence::default()));
        }
        Ok(system::restore_run_bits(&folder)?)
    }

    /// Plays from what [`Self::build_in`] left in `build_dir`.
    pub fn take_build(&mut self, build_dir: &Path) {
        if self.build.take().is_some() {
            let origin = self.places().map(Path::to_owned).next();
            self.origin = origin;
            self.home = Home::Folder(build_dir.join(BUILT));
        }
    }
}
