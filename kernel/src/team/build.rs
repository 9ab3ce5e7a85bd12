//! Builds a team: in a copy, inside the sandbox, under limits. The original is never changed.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail};

use super::{Home, Team, portable};
use crate::failure::Evidence;
use crate::limits::Resources;
use crate::process::{Launcher, job};
use crate::{Confinement, Failure, FailureKind, Stage, system, team_copy};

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

impl Team {
    pub fn needs_build(&self) -> bool {
        self.build.is_some()
    }

    pub(crate) fn is_built(&self) -> bool {
        self.origin.is_some()
    }

    /// Builds in a temporary folder. Does nothing for a team that needs no build.
    pub fn build(&mut self, confinement: &Confinement, interrupted: &AtomicBool) -> Result<()> {
        if self.build.is_none() {
            return Ok(());
        }
        let build_dir = ares_files::disk::temporary_folder()?;
        if let Err(error) = self.build_in(build_dir.path(), confinement, interrupted) {
            let failure: Failure = error.downcast()?;
            bail!(BuildError { team: self.name.replace('\n', "\\n"), failure });
        }
        self.take_build(build_dir.path());
        self.build_dir = Some(Arc::new(build_dir));
        Ok(())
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
        let mut own = self.entries();
        own.retain(|top| !(top.is_dir() && LEFT_OUT.iter().any(|name| top.ends_with(name))));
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
