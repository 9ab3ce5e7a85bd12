//! From settings to a plan: reads the worlds and the rules, and finds how each team starts.

mod earlier_download;
mod rule_sets;
mod stored;
mod teams;
mod worlds;

use std::path::PathBuf;

use ares_files::load;
use ares_files::system::RealPath;
use ares_kernel::Confinement;
use ares_wid::{Problem, Setting};
use itertools::chain;

use super::score_reference::ScoreReference;
use crate::plan::{Plan, RulesEntry, VERSION};
use crate::settings::Settings;
pub use rule_sets::rule_sets;
pub use stored::{Staying, StoredTeams};

/// A plan that is not complete yet.
pub struct PlanBuilder {
    pub plan: Plan,
    /// Each world in the native format.
    pub texts: Vec<String>,
    pub warnings: Vec<String>,
}

impl PlanBuilder {
    /// A plan with rules and worlds, and no teams yet.
    pub fn new(settings: &Settings, reference: Option<ScoreReference>) -> Result<Self, Problem> {
        let mut builder = Self::under(rule_sets(settings)?, settings, reference)?;
        for file in load::world_files(&settings.worlds)? {
            builder.add_world(&file, settings)?;
        }
        builder.weigh(settings)?;
        Ok(builder)
    }

    /// A plan with rules, and no worlds yet.
    fn under(
        rules: Vec<RulesEntry>,
        settings: &Settings,
        reference: Option<ScoreReference>,
    ) -> Result<Self, Problem> {
        settings.check()?;
        let scoring = settings.scoring()?;
        let scaled = settings.curve.iter().try_for_each(|curve| curve.check_scale(scoring));
        scaled.map_err(|cause| Problem::new("the course's curve", cause))?;
        let real =
            |path: &PathBuf| path.real_path().map_err(|error| Problem::new(path.display(), error));
        let originals = chain!(
            &settings.worlds,
            &settings.rules,
            &settings.submissions,
            &settings.earlier,
            &settings.file
        );
        let originals = originals.cloned().chain(settings.baseline.iter().map(PathBuf::from));
        let plan = Plan {
            version: VERSION,
            engine: ares_wid::game::ENGINE,
            entries: Vec::new(),
            worlds: Vec::new(),
            rules,
            scoring,
            curve: settings.curve.clone().filter(|_| !settings.head_to_head),
            head_to_head: settings.head_to_head,
            reveal: settings.reveal,
            count_failures: settings.count_failures.clone(),
            confinement: Confinement {
                sandbox: settings.sandbox,
                environment: settings.environment.iter().map(real).collect::<Result<_, _>>()?,
                allowed: Vec::new(),
                hidden: originals.filter(|path| path.exists()).collect(),
            },
        };
        if let Some(ScoreReference { suits, .. }) = reference {
            let suited = plan.rules.iter().try_for_each(|entry| suits(&entry.rules));
            suited.map_err(|cause| Problem::new(Setting::Score, cause))?;
        }
        let idle = |assignment: &String| {
            let under_each = plan.rules.iter().map(|entry| entry.rules.idle_assignment(assignment));
            Some(under_each.collect::<Option<Vec<_>>>()?.pop()?.to_string())
        };
        let warnings = settings.set.iter().filter_map(idle).collect();
        Ok(Self { plan, texts: Vec::new(), warnings })
    }
}
