//! What a folder's earlier download adds to a new one. Canvas and Gradescope give only the latest
//! attempt, and Canvas names a group after the member who handed in.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::tz::TimeZone;

use super::PlanBuilder;
use super::stored::StoredTeams;
use crate::intake::{ONLY_DOCUMENTS, has_same_code};
use crate::plan::{Entry, EntryKind};
use crate::settings::Settings;
use crate::submission::{Rejection, Submission};

const KEPT: &str = "kept the code of an earlier download, as the last attempt holds only documents";

impl PlanBuilder {
    /// `store` holds the copies of the new download.
    pub(super) fn follow_download(
        &mut self,
        earlier: StoredTeams<'_>,
        settings: &Settings,
        store: &Path,
    ) {
        let names = BTreeSet::from_iter(self.plan.students().map(|(_, it)| it.name().to_owned()));
        let environment = self.plan.confinement.environment.clone();
        let from_a_system = |entry: &&mut Entry| {
            entry.kind == EntryKind::Student && !entry.submission.members.is_empty()
        };
        for entry in self.plan.entries.iter_mut().filter(from_a_system) {
            let new = &mut entry.submission;
            let is_it = |old: &&Entry| {
                old.name() == new.name
                    || !names.contains(old.name()) && old.submission.is_same_group(new)
            };
            let Some(old) = earlier.plan.students().map(|(_, old)| old).find(is_it) else {
                continue;
            };
            if new.is_same_group(&old.submission) {
                keep_members(new, &old.submission);
            }
            let Ok(old_hash) = &old.submission.hash else { continue };
            match &new.hash {
                Ok(hash)
                    if hash == old_hash
                        || has_same_code(&store.join(hash), &earlier.store.join(old_hash)) =>
                {
                    keep_earlier_time(new, &old.submission);
                }
                Err(Rejection::Held(reason))
                    if reason == ONLY_DOCUMENTS && earlier.store.join(old_hash).is_dir() =>
                {
                    (new.late, new.handed_in) = (old.submission.late, old.submission.handed_in);
                    new.hash = Ok(old_hash.clone());
                    new.notes = vec![KEPT.to_owned()];
                    entry.start =
                        settings.overrides(&new.name).start_of(new, earlier.store, &environment);
                }
                _ => {}
            }
        }
    }
}

fn keep_members(new: &mut Submission, old: &Submission) {
    for member in &old.members {
        if new.members.iter().all(|known| known.id != member.id) {
            new.members.push(member.clone());
        }
    }
}

fn keep_earlier_time(new: &mut Submission, old: &Submission) {
    new.late &= old.late;
    if let (Some(now), Some(before)) = (new.handed_in, old.handed_in) {
        new.handed_in =
            Some(std::cmp::min_by_key(now, before, |it| it.on_clock(Some(&TimeZone::UTC))));
    }
}
