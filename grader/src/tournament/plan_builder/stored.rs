//! The parts of a new plan that come from a folder's own copies.

use std::path::Path;

use ares_wid::Problem;

use super::PlanBuilder;
use super::worlds::known_seeds;
use crate::plan::{Entry, Plan, Start, WorldEntry, draw_seeds};
use crate::settings::Settings;
use crate::submission::Submission;
use crate::tournament::score_reference::ScoreReference;

/// The teams that a folder already has.
#[derive(Clone, Copy)]
pub struct StoredTeams<'a> {
    pub plan: &'a Plan,
    /// The settings under which they played, if these are known.
    pub settings: Option<&'a Settings>,
    /// Holds their copies.
    pub store: &'a Path,
    pub staying: Staying,
}

/// Which of them stay beside the new submissions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Staying {
    All,
    /// Those that Canvas calls as it calls a new one. Only a sheet shows whether the two are one
    /// group, or two students with one name.
    Namesakes,
    None,
}

impl<'a> StoredTeams<'a> {
    /// The folder's baseline team, if `settings` still name that one.
    pub(super) fn baseline(self, settings: &Settings) -> Option<&'a Entry> {
        let is_same = self.settings?.baseline == settings.baseline;
        self.plan.baseline().filter(|_| is_same).map(|entry| &self.plan.entries[entry])
    }
}

impl Plan {
    /// Finds each held team's start again, since what it lacked may be installed by now.
    pub(crate) fn start_held_teams(&mut self, settings: &Settings, store: &Path) {
        for entry in self.entries.iter_mut().filter(|it| matches!(it.start, Start::Held(_))) {
            let (overrides, environment) =
                (settings.overrides(entry.name()), &self.confinement.environment);
            entry.start = overrides.start_of(&entry.submission, store, environment);
        }
    }
}

impl PlanBuilder {
    /// As [`PlanBuilder::new`], with the rules and the worlds of `old`. `texts` are those worlds.
    pub fn with_stored_worlds(
        settings: &Settings,
        reference: Option<ScoreReference>,
        old: &Plan,
        texts: Vec<String>,
    ) -> Result<Self, Problem> {
        let mut builder = Self { texts, ..Self::under(old.rules.clone(), settings, reference)? };
        let secret = settings.secret.unwrap_or_default();
        for world in &old.worlds {
            let seeds = draw_seeds(&world.hash, secret, settings.seeds);
            let world =
                WorldEntry { seeds, weight: 1.0, reference_points: Vec::new(), ..world.clone() };
            let WorldEntry { name, warnings, .. } = builder.plan.worlds.push_mut(world);
            warnings.retain(|warning| secret == 0 || *warning != known_seeds(name));
        }
        builder.plan.confinement.hidden.extend_from_slice(&old.confinement.hidden);
        builder.weigh(settings)?;
        Ok(builder)
    }

    /// Adds each kept team whose name is not yet taken. One that could not play, or whose settings
    /// have changed, has its start found again.
    pub(super) fn keep_students(&mut self, kept: StoredTeams<'_>, settings: &Settings) {
        let fresh = Vec::from_iter(self.plan.students().map(|(_, it)| it.submission.clone()));
        for (_, entry) in kept.plan.students() {
            let (name, old) = (entry.name(), &entry.submission);
            if let Some(new) = fresh.iter().find(|new| new.replaces(old)) {
                if kept.staying == Staying::All && new.hash.as_ref().ok() != old.hash.as_ref().ok()
                {
                    self.warnings
                        .push(format!("the new submission of {name} replaces its old one"));
                }
                continue;
            }
            let is_namesake = |new: &Submission| {
                old.canvas_name().is_some() && new.canvas_name() == old.canvas_name()
            };
            if kept.staying == Staying::None
                || kept.staying == Staying::Namesakes && !fresh.iter().any(is_namesake)
            {
                continue;
            }
            let (mut entry, overrides) = (entry.clone(), settings.overrides(name));
            if !entry.plays() || kept.settings.is_some_and(|old| old.overrides(name) != overrides) {
                let environment = &self.plan.confinement.environment;
                entry.start = overrides.start_of(&entry.submission, kept.store, environment);
            }
            self.plan.entries.push(entry);
        }
        self.plan.entries.sort_by(|one, other| one.name().cmp(other.name()));
        if kept.staying == Staying::All {
            self.plan.confinement.hidden.extend_from_slice(&kept.plan.confinement.hidden);
        }
    }
}
