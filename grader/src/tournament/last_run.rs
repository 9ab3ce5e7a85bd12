//! What a folder holds from its last run, and what a new run would take away from it.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use ares_wid::{Problem, Setting};

use crate::plan::{Plan, draw_seeds};
use crate::results::folder::Folder;
use crate::results::{Results, version_1};
use crate::settings::{SETTINGS, Settings};
use crate::text::{count, first_of};

/// Teams that a message names.
const MOST_NAMED: usize = 8;

pub struct LastRun {
    pub(crate) folder: Folder,
    /// From `plan.json` or else its backup, or why neither can be used.
    plan: Result<Plan, Problem>,
    /// Whether a plan of version 1 has passed its checks, which read every replay.
    is_checked: Cell<bool>,
    /// As they were played, whatever has been written in `tournament.toml` since.
    pub(crate) settings: Result<Settings, Problem>,
}

impl LastRun {
    /// `None` if no tournament was planned in `out`.
    pub fn read(out: &Path) -> Result<Option<Self>> {
        Ok(Folder::planned(out)?.map(Self::of))
    }

    pub fn of(folder: Folder) -> Self {
        let plan = folder.plan().or_else(|damage| folder.plan_from_backup().ok_or(damage));
        Self { plan, is_checked: Cell::new(false), settings: folder.settings(), folder }
    }

    pub fn settings(&self) -> Result<Settings, Problem> {
        self.settings.clone().map_err(|mut problem| {
            problem.cause += "; give the full command of the tournament again";
            problem
        })
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref().ok()
    }

    /// The plan, for a run that takes over some of it.
    pub(crate) fn checked_plan(&self) -> Result<&Plan> {
        let plan = self.plan.as_ref().map_err(Problem::clone)?;
        if plan.version == 1 && !self.is_checked.get() {
            version_1::check_plan(&self.folder, plan)?;
            if let Ok(results) = Results::gather(self.folder.clone(), plan.clone()) {
                version_1::check_scores(&self.folder, &results.standings)?;
            }
            self.is_checked.set(true);
        }
        Ok(plan)
    }

    /// `None` if no seeds are known that a fresh secret would replace.
    pub(crate) fn secret(&self) -> Result<Option<u64>, Problem> {
        let stored = self.settings.as_ref().ok().and_then(|settings| settings.secret);
        let Ok(plan) = &self.plan else { return Ok(stored) };
        let gives_the_seeds = |&secret: &u64| {
            plan.worlds.iter().any(|world| draw_seeds(&world.hash, secret, 1)[0] == world.seeds[0])
        };
        // In version 1, settings that named no secret meant 0.
        stored.into_iter().chain([0]).find(gives_the_seeds).map(Some).ok_or_else(|| {
            let cause = format!(
                "it no longer has the secret of this tournament; give that with {}, or give \
                 a new one to play every game again",
                Setting::Secret
            );
            Problem::new(self.folder.path(SETTINGS).display(), cause)
        })
    }

    /// Refuses a plan that lacks some of the folder's teams.
    pub(crate) fn check_none_is_dropped(&self, new: &Plan) -> Result<(), Problem> {
        let staying = BTreeSet::from_iter(new.students().map(|(_, entry)| entry.name()));
        let mut names: Vec<_> = match (&self.plan, self.folder.standings()) {
            (Ok(plan), _) => {
                let is_replaced =
                    |old| new.students().any(|(_, entry)| entry.submission.is_same_group(old));
                let old = plan.students().map(|(_, entry)| &entry.submission);
                old.filter(|&old| !is_replaced(old)).map(|old| old.name.clone()).collect()
            }
            (Err(_), Some(standings)) => standings.teams.into_iter().map(|it| it.name).collect(),
            (Err(_), None) => return Ok(()),
        };
        names.retain(|name| !staying.contains(name.as_str()));
        if names.is_empty() {
            return Ok(());
        }
        let teams = count(names.len() as u64, "team");
        let (names, add, drop) = (first_of(&names, MOST_NAMED), Setting::Add, Setting::Drop);
        let cause = format!(
            "this command would drop {teams} from the standings: {names}. Nothing was changed. \
             To keep them and add late teams, give {add}. To drop them on purpose, give {drop}"
        );
        Err(Problem::new(self.folder.root().display(), cause))
    }

    /// Whether `tournament.toml` no longer says what was played.
    pub(crate) fn settings_were_edited(&self) -> bool {
        let file = self.folder.path(SETTINGS);
        file.exists() && self.settings.as_ref().is_ok_and(|played| !played.are_in(&file))
    }
}
