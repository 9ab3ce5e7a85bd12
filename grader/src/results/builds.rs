//! The builds that a results folder keeps. One is used only while it has its fingerprint.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::hash::fingerprint_without;
use crate::litter::is_left_by_a_desktop;
use crate::plan::{Entry, Plan};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum BuildResult {
    /// With the fingerprint of what the build left.
    Built(String),
    /// Through the team's own fault. Only a dry run relies on this: the machine's compilers and
    /// libraries may change at any time, so a real run builds again.
    Failed(String),
    /// Version 1 kept the reason of a failure, or `null`, and no fingerprint.
    #[serde(untagged)]
    Unchecked(Option<String>),
}

/// Where one entry is built.
pub struct Build<'a> {
    folder: &'a Folder,
    place: PathBuf,
}

impl<'a> Build<'a> {
    pub fn of(folder: &'a Folder, plan: &Plan, entry: &Entry) -> Self {
        Self { folder, place: folder.path("builds").join(plan.build_key(entry)) }
    }

    pub fn path(&self) -> &Path {
        &self.place
    }

    /// Whether it was built, and has not changed since.
    pub fn is_intact(&self) -> bool {
        let Some(BuildResult::Built(then)) = self.result() else { return false };
        self.fingerprint().is_ok_and(|now| now == then)
    }

    /// Why it failed in the last run, if it did.
    pub fn last_failure(&self) -> Option<String> {
        match self.result()? {
            BuildResult::Failed(reason) => Some(reason),
            BuildResult::Unchecked(reason) => reason,
            BuildResult::Built(_) => None,
        }
    }

    pub fn keep_success(&self) -> Result<()> {
        self.keep(&BuildResult::Built(self.fingerprint()?))
    }

    pub fn has_succeeded_before(&self) -> bool {
        matches!(self.result(), Some(BuildResult::Built(_) | BuildResult::Unchecked(None)))
    }

    /// Records a failure that is the team's.
    pub fn keep_failure(&self, reason: &str) -> Result<()> {
        self.keep(&BuildResult::Failed(reason.to_owned()))
    }

    fn keep(&self, result: &BuildResult) -> Result<()> {
        self.folder.write(self.result_file(), serde_json::to_vec(result)?)
    }

    fn result(&self) -> Option<BuildResult> {
        self.folder.read_json(self.result_file())
    }

    fn result_file(&self) -> PathBuf {
        self.place.with_extension("json")
    }

    fn fingerprint(&self) -> Result<String> {
        fingerprint_without(&self.place, is_left_by_a_desktop)
            .with_context(|| format!("cannot read {}", self.place.display()))
    }
}
