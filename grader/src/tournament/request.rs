//! What a command asks of a tournament, and how that and the folder's last run make a plan.

use std::path::Path;

use anyhow::{Result, bail};
use ares_wid::Problem;
use ares_wid::Setting;

use crate::plan::Plan;
use crate::results::integrity::worlds;
use crate::results::stored::Stored;
use crate::settings::Settings;
use crate::tournament::planning::{Draft, Kept};
use crate::tournament::score_reference::ScoreReference;

/// Where [`Request::enrol`] leaves the fresh copies.
pub const STORE: &str = "store";

pub struct Request {
    pub settings: Settings,
    /// The one that `settings.score` names, if it names one.
    pub reference: Option<ScoreReference>,
    pub teams: Teams,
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
    /// Settles the secret too. The plan has no teams yet.
    pub(crate) fn draft(&mut self, stored: Option<&Stored>) -> Result<Draft> {
        if self.teams == Teams::Add && stored.is_none() {
            bail!(Problem::new(
                Setting::Add,
                format!("the folder of {} holds no tournament to add to", Setting::Out)
            ));
        }
        if self.settings.secret.is_none() {
            let kept = stored.map(Stored::secret).transpose()?.flatten();
            // 0 would be no secret.
            self.settings.secret = Some(kept.unwrap_or_else(|| ares_files::fresh_seed().max(1)));
        }
        let Some(stored) = stored.filter(|_| self.has_stored_worlds) else {
            return Ok(Draft::new(&self.settings, self.reference)?);
        };
        let plan = stored.checked_plan()?;
        let texts = worlds::texts(&stored.folder, plan)?;
        Ok(Draft::with_stored_worlds(&self.settings, self.reference, plan, texts)?)
    }

    /// `None` if only the folder's teams play.
    pub(crate) fn submissions(&self) -> Result<Option<&Path>, Problem> {
        if self.teams == Teams::Stored {
            return Ok(None);
        }
        let path = self.settings.submissions.as_deref();
        let path =
            path.ok_or_else(|| Problem::new("SUBMISSIONS", "name the folder or zip to grade"))?;
        path.metadata()
            .map(|_| Some(path))
            .map_err(|error| Problem::new(path.display(), format!("cannot read it: {error}")))
    }

    /// The folder's plan, if its teams stay.
    pub(crate) fn kept_plan<'a>(&self, stored: Option<&'a Stored>) -> Result<Option<&'a Plan>> {
        stored.filter(|_| self.keeps_teams()).map(Stored::checked_plan).transpose()
    }

    /// `work` is an empty folder.
    pub(crate) fn enrol(
        &self,
        draft: &mut Draft,
        stored: Option<&Stored>,
        work: &Path,
    ) -> Result<()> {
        let store = stored.map(|stored| stored.folder.submissions()).unwrap_or_default();
        let settings = stored.and_then(|stored| stored.settings.as_ref().ok());
        let kept = self.kept_plan(stored)?.map(|plan| Kept { plan, settings, store: &store });
        draft.enrol(&self.settings, self.submissions()?, kept, &work.join(STORE), work)
    }

    pub(crate) fn check_none_is_dropped(
        &self,
        stored: Option<&Stored>,
        plan: &Plan,
    ) -> Result<(), Problem> {
        match stored {
            Some(stored) if self.teams == Teams::Given => stored.check_none_is_dropped(plan),
            _ => Ok(()),
        }
    }

    /// Whether earlier classes and handed-out code are to be read, as the folder's copies will not do.
    pub(crate) fn has_new_outside(&self, stored: Option<&Stored>) -> bool {
        let Settings { earlier, handed_out, .. } = &self.settings;
        self.settings_of_kept(stored)
            .is_none_or(|old| (&old.earlier, &old.handed_out) != (earlier, handed_out))
    }

    /// After late teams were added, the settings still name the class.
    pub(crate) fn settings_to_store(self, stored: Option<&Stored>) -> Settings {
        let class = self.settings_of_kept(stored).and_then(|old| old.submissions.clone());
        Settings { submissions: class.or(self.settings.submissions), ..self.settings }
    }

    fn settings_of_kept<'a>(&self, stored: Option<&'a Stored>) -> Option<&'a Settings> {
        stored.filter(|_| self.keeps_teams())?.settings.as_ref().ok()
    }

    fn keeps_teams(&self) -> bool {
        matches!(self.teams, Teams::Add | Teams::Stored)
    }
}
