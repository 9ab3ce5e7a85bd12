//! What a command asks of a tournament, and how that and the folder's last run make a plan.

use std::path::Path;

use anyhow::{Result, bail};
use ares_files::load;
use ares_runner::RunOptions;
use ares_wid::{Problem, Setting};

use super::last_run::LastRun;
use super::plan_builder::{PlanBuilder, Staying, StoredTeams};
use super::score_reference::ScoreReference;
use crate::plan::Plan;
use crate::results::integrity::worlds;
use crate::settings::Settings;

/// Where [`Request::enrol`] leaves the fresh copies.
pub const STORE: &str = "store";

pub struct Request {
    pub settings: Settings,
    /// The one that `settings.score` names, if it names one.
    pub reference: Option<ScoreReference>,
    pub teams: Teams,
    /// What the folder for the results holds already.
    pub stored: Option<LastRun>,
    /// Whether the worlds and the rules are the folder's own copies, and not the files named.
    pub has_stored_worlds: bool,
}

/// Who plays, where the folder already has teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Teams {
    /// The submissions, which must include each of the folder's teams.
    Given,
    /// The submissions, and the folder's other teams.
    Add,
    /// The submissions alone.
    Drop,
    /// The folder's teams alone.
    Stored,
}

impl Request {
    /// Starts a plan with no teams yet. Chooses the secret too, if none was given.
    pub(crate) fn start_plan(&mut self) -> Result<PlanBuilder> {
        if self.teams == Teams::Add && self.stored.is_none() {
            let cause = format!("the folder of {} holds no tournament to add to", Setting::Out);
            bail!(Problem::new(Setting::Add, cause));
        }
        if self.settings.secret.is_none() {
            let kept = self.stored.as_ref().map(LastRun::secret).transpose()?.flatten();
            // 0 would be no secret.
            self.settings.secret = Some(kept.unwrap_or_else(|| ares_files::fresh_seed().max(1)));
        }
        let Some(stored) = self.stored.as_ref().filter(|_| self.has_stored_worlds) else {
            let mut builder = PlanBuilder::new(&self.settings, self.reference)?;
            if let Some(old) = self.stored.as_ref().and_then(LastRun::plan) {
                let before = self.stored.as_ref().and_then(|it| it.settings.as_ref().ok());
                if before.is_some_and(|before| before.set == self.settings.set) {
                    builder.plan.keep_energy_of(old);
                }
            }
            return Ok(builder);
        };
        let plan = stored.checked_plan()?;
        let texts = worlds::texts(&stored.folder, plan)?;
        Ok(PlanBuilder::with_stored_worlds(&self.settings, self.reference, plan, texts)?)
    }

    /// `None` if only the folder's teams play.
    pub(crate) fn submissions(&self) -> Result<Option<&Path>, Problem> {
        if self.teams == Teams::Stored {
            return Ok(None);
        }
        let path = self.settings.submissions.as_deref();
        let path =
            path.ok_or_else(|| Problem::new("the submissions", "name the folder or zip to grade"))?;
        path.metadata().map(|_| Some(path)).map_err(|error| load::unreadable(path, error))
    }

    /// The folder's plan, if its teams stay.
    pub(crate) fn kept_plan(&self) -> Result<Option<&Plan>> {
        self.stored.as_ref().filter(|_| self.keeps_teams()).map(LastRun::checked_plan).transpose()
    }

    /// `work` is an empty folder. Where no rules were named, a class that was written for an older
    /// server plays under that server's, since the defaults give less CPU time and shorter messages.
    pub(crate) fn enrol(
        &mut self,
        builder: &mut PlanBuilder,
        work: &Path,
        options: &RunOptions<'_>,
    ) -> Result<()> {
        self.enrol_under_settings(builder, work)?;
        if self.settings.rules.is_empty()
            && !self.has_stored_worlds
            && !self.began_under_the_defaults()
            && let Some(preset) = builder.preset_of_the_class()
        {
            options.note(format!(
                "rules: {preset} instead, as the teams were written for that server"
            ));
            self.settings.rules.push(preset.into());
            *builder = self.start_plan()?;
            self.enrol_under_settings(builder, work)?;
        }
        Ok(())
    }

    fn began_under_the_defaults(&self) -> bool {
        let settings = self.stored.as_ref().and_then(|stored| stored.settings.as_ref().ok());
        settings.is_some_and(|settings| settings.rules.is_empty())
    }

    fn enrol_under_settings(&self, builder: &mut PlanBuilder, work: &Path) -> Result<()> {
        let stored = self.stored.as_ref();
        let store = stored.map(|stored| stored.folder.submissions()).unwrap_or_default();
        let settings = self.settings_of_kept();
        let (plan, staying) = match self.teams {
            Teams::Add | Teams::Stored => (self.kept_plan()?, Staying::All),
            Teams::Given => (stored.and_then(LastRun::plan), Staying::Namesakes),
            Teams::Drop => (stored.and_then(LastRun::plan), Staying::None),
        };
        let teams = plan.map(|plan| StoredTeams { plan, settings, store: &store, staying });
        builder.enrol(&self.settings, self.submissions()?, teams, &work.join(STORE), work)
    }

    pub(crate) fn check_none_is_dropped(&self, plan: &Plan) -> Result<(), Problem> {
        match &self.stored {
            Some(stored) if self.teams == Teams::Given => stored.check_none_is_dropped(plan),
            _ => Ok(()),
        }
    }

    /// Whether earlier classes and handed-out code are to be read, as the folder's copies will not do.
    pub(crate) fn has_new_extra_code(&self) -> bool {
        let Settings { earlier, handed_out, .. } = &self.settings;
        self.settings_of_kept()
            .is_none_or(|old| (&old.earlier, &old.handed_out) != (earlier, handed_out))
    }

    /// After late teams were added, the settings still name the class.
    pub(crate) fn settings_to_store(self) -> Settings {
        let class = self.settings_of_kept().and_then(|old| old.submissions.clone());
        Settings { submissions: class.or(self.settings.submissions), ..self.settings }
    }

    fn settings_of_kept(&self) -> Option<&Settings> {
        self.stored.as_ref().filter(|_| self.keeps_teams())?.settings.as_ref().ok()
    }

    fn keeps_teams(&self) -> bool {
        matches!(self.teams, Teams::Add | Teams::Stored)
    }
}
