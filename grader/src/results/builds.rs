//! The builds that a results folder keeps. One is used only while it has its fingerprint.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::intake::submission::{fingerprint_without, is_left_by_a_desktop};
use crate::plan::{Entry, Plan};
use crate::results::folder::Folder;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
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
        let Some(Verdict::Built(then)) = self.verdict() else { return false };
        self.fingerprint().is_ok_and(|now| now == then)
    }

    /// Why it failed in the last run, if it did.
    pub fn last_failure(&self) -> Option<String> {
        match self.verdict()? {
            Verdict::Failed(reason) => Some(reason),
            Verdict::Unchecked(reason) => reason,
            Verdict::Built(_) => None,
        }
    }

    pub fn keep_success(&self) -> Result<()> {
        self.keep(&Verdict::Built(self.fingerprint()?))
    }

    pub fn has_succeeded_before(&self) -> bool {
        matches!(self.verdict(), Some(Verdict::Built(_) | Verdict::Unchecked(None)))
    }

    /// For a failure that is the team's.
    pub fn keep_failure(&self, reason: &str) -> Result<()> {
        self.keep(&Verdict::Failed(reason.to_owned()))
    }

    fn keep(&self, verdict: &Verdict) -> Result<()> {
        self.folder.write(self.verdict_file(), serde_json::to_vec(verdict)?)
    }

    fn verdict(&self) -> Option<Verdict> {
        serde_json::from_slice(&fs::read(self.verdict_file()).ok()?).ok()
    }

    fn verdict_file(&self) -> PathBuf {
        self.place.with_extension("json")
    }

    fn fingerprint(&self) -> Result<String> {
        fingerprint_without(&self.place, is_left_by_a_desktop)
            .with_context(|| format!("cannot read {}", self.place.display()))
    }
}
