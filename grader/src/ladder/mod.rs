//! A ladder: a tournament that teams enter one at a time, each in a folder of its own.
//!
//! Every team plays alone, on the same worlds and seeds, so its score depends on no other team's
//! games and on no order.

mod entrant;
mod state;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_runner::RunOptions;

use crate::copies::{self, ExtraCode};
use crate::course::private;
use crate::hash::hash_of;
use crate::plan::{Curve, FULL_MARK, Plan, Scoring};
use crate::results::Results;
use crate::results::folder::Folder;
use crate::results::integrity::worlds;
use crate::scoring::marking::Marking;
use crate::scoring::standings::Anchor;
use crate::settings::Settings;
use crate::tournament::plan_builder::PlanBuilder;
use crate::tournament::score_reference::References;
use crate::tournament::{self, provide};
pub use copies::Findings;
pub use entrant::{Entrant, GameRow, Score, logs_of};
pub use state::State;

pub struct Ladder {
    settings: Settings,
    /// Each world in the native format.
    texts: Vec<String>,
    /// The games of the anchors and the baseline.
    references: Results,
    /// `None` for raw scores with no curve, whose marks depend on the best team of the final.
    marking: Option<Marking>,
}

/// Fills in what a tournament would take from the course: its curve and its Python.
pub fn complete(mut settings: Settings) -> Result<Settings> {
    if settings.curve.is_none() {
        settings.curve = settings.rules.first().map(|it| Curve::beside(it)).transpose()?.flatten();
    }
    provide::languages(&mut settings, false, &RunOptions::quiet())?;
    // A ladder shows a team its own logs and replays, in which no other team may appear.
    Ok(Settings { head_to_head: false, reveal: true, ..settings })
}

/// Differs whenever the same team could get another score or mark, worlds and seeds aside.
pub fn terms_of(settings: &Settings) -> Result<String> {
    let curve = settings.rules.first().map(|it| Curve::beside(it)).transpose()?.flatten();
    let Settings { score, baseline, run, dialect, teams, roots, environment, .. } = settings;
    let rules =
        tournament::plan_builder::rule_sets(&Settings { head_to_head: false, ..settings.clone() })?;
    let rules = Vec::from_iter(rules.iter().map(|entry| &entry.hash));
    let curve = settings.curve.as_ref().or(curve.as_ref());
    let engine = ares_wid::game::ENGINE;
    let terms = (engine, rules, curve, score, baseline, run, dialect, teams, roots, environment);
    Ok(hash_of(&[serde_json::to_string(&terms)?]))
}

impl Ladder {
    /// Plays whatever the anchors have not yet played in `out`. `settings` are [`complete`],
    /// and no agent may read the `hidden` files.
    pub fn open(
        out: &Path,
        settings: Settings,
        hidden: &[PathBuf],
        references: References,
        options: &RunOptions<'_>,
    ) -> Result<Self> {
        let reference = settings.score.and_then(references);
        let mut builder = PlanBuilder::new(&settings, reference)?;
        let (folder, _lock) = Folder::claim(out)?;
        let work = folder.workspace()?;
        builder.enrol(&settings, None, None, &folder.submissions(), work.path())?;
        drop(work);
        let PlanBuilder { mut plan, texts, .. } = builder;
        worlds::restore(&folder, &plan, &texts, options)?;
        if let Some(reference) = reference {
            reference.measure(&folder, &mut plan, options)?;
        }
        plan.confinement.hidden.extend_from_slice(hidden);
        private::hide(&mut plan, &folder);
        let missing = tournament::prepare(&folder, &mut plan, options)?;
        tournament::play(&folder, &mut plan, &missing, None, options)?;
        let references = Results::gather(folder, plan)?;

        let Results { plan, standings, .. } = &references;
        let curve = plan.curve.clone().unwrap_or_else(|| Curve::straight(1.0, FULL_MARK));
        let marking = Marking::new(&curve, plan.scoring, |name| {
            let anchor = standings.anchors.iter().find(|anchor| anchor.name == name);
            anchor.map(|anchor| anchor.score).context("an anchor did not play")
        })?;
        let marking = (plan.curve.is_some() || plan.scoring != Scoring::Raw).then_some(marking);
        Ok(Self { settings, texts, references, marking })
    }

    /// It has no students.
    pub fn plan(&self) -> &Plan {
        &self.references.plan
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn anchors(&self) -> &[Anchor] {
        &self.references.standings.anchors
    }

    /// Compares the code of the teams in `download`. `out` is an empty folder.
    pub fn copies(&self, download: &Path, out: &Path) -> Result<Findings> {
        let (folder, _lock) = Folder::claim(out)?;
        let plan = self.plan_with(download, &folder)?;
        ExtraCode::store(&self.settings, &folder)?;
        Ok(copies::find(&folder, &plan))
    }

    /// The ladder's plan, and after its entries the teams of `download`, copied into `folder`.
    fn plan_with(&self, download: &Path, folder: &Folder) -> Result<Plan> {
        let mut builder =
            PlanBuilder { plan: self.plan().clone(), texts: Vec::new(), warnings: Vec::new() };
        // A copy that a crash of the machine damaged would otherwise be kept.
        let _ = std::fs::remove_dir_all(folder.submissions());
        let work = folder.workspace()?;
        builder.enrol_students(&self.settings, download, &folder.submissions(), work.path())?;
        Ok(builder.plan)
    }
}
