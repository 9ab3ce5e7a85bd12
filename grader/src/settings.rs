//! What the instructor chose, from flags or from a TOML file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ares_files::load;
use ares_kernel::{Manifest, SandboxMode};
use ares_protocol::Dialect;
use ares_wid::{Problem, Setting};
use itertools::chain;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::plan::{Curve, Scoring, StartOverrides};

pub const VERSION: i64 = 1;
pub const DEFAULT_SEEDS: u32 = 5;
const MOST_SEEDS: u32 = 10_000;
/// The name of the settings file, in a course's folder and in a tournament's.
pub const SETTINGS: &str = "tournament.toml";

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[default(VERSION)]
    pub version: i64,
    pub submissions: Option<PathBuf>,
    pub worlds: Vec<PathBuf>,
    pub rules: Vec<PathBuf>,
    pub set: Vec<String>,
    #[default(DEFAULT_SEEDS)]
    pub seeds: u32,
    /// Each world's seeds are drawn from this and its content. 0 is no secret. With `None`, a
    /// tournament keeps the one that it has, and a new one draws its own.
    pub secret: Option<u64>,
    pub score: Option<Scoring>,
    pub baseline: Option<String>,
    /// Its teams play as anchors. Without one, the curve beside the first rules file counts.
    pub curve: Option<Curve>,
    /// The grades file that counts for a tournament whose folder has none.
    pub grades: Option<PathBuf>,
    pub head_to_head: bool,
    pub reveal: bool,
    /// The teams that are not held when they fail, whatever the cause may be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub count_failures: Vec<String>,
    #[default(SandboxMode::Require)]
    pub sandbox: SandboxMode,
    pub environment: Vec<PathBuf>,
    /// Earlier classes, with whose code this one's is compared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<PathBuf>,
    /// The instructor's own code for the class, which is never counted as copied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub handed_out: Vec<PathBuf>,
    /// For submissions whose `agent.toml` does not say.
    pub run: Option<String>,
    pub dialect: Option<Dialect>,
    pub weights: BTreeMap<String, f64>,
    /// By name. These win over a submission's own `agent.toml`.
    pub teams: BTreeMap<String, Manifest>,
    /// By name, where the team lies in a submission that holds several.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub roots: BTreeMap<String, String>,
    /// Where they were read from. It holds the secret, so no agent may read it.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

impl Settings {
    /// Paths in the file count from its own folder. A folder stands for its `tournament.toml`.
    pub fn load(path: &Path) -> Result<Self, Problem> {
        let file = &if path.is_dir() { path.join(SETTINGS) } else { path.to_owned() };
        let mut settings: Self = load::text(file)?.toml("settings file", VERSION)?;
        settings.resolve_paths(file.parent().unwrap_or(Path::new("")));
        settings.file = std::path::absolute(file).ok();
        Ok(settings)
    }

    /// Whether `file` gives these settings. One that names no secret keeps any.
    pub(crate) fn are_in(&self, file: &Path) -> bool {
        Self::load(file).is_ok_and(|other| {
            Self { secret: other.secret.or(self.secret), ..other }.to_toml() == self.to_toml()
        })
    }

    /// Makes paths absolute. A bare name that is no file stays, as a shipped world's or a preset's.
    pub fn resolve_paths(&mut self, base: &Path) {
        let resolved = |path: &Path| {
            let joined = base.join(path);
            let is_name = path.components().count() == 1 && !joined.exists();
            std::path::absolute(joined).ok().filter(|_| !is_name).unwrap_or_else(|| path.to_owned())
        };
        let Self { worlds, rules, environment, submissions, .. } = self;
        for path in chain!(worlds, rules, environment, submissions) {
            *path = resolved(path);
        }
        for path in chain!(&mut self.earlier, &mut self.handed_out, &mut self.grades) {
            *path = std::path::absolute(base.join(&path)).unwrap_or_else(|_| path.clone());
        }
        if let Some(baseline) = &mut self.baseline {
            *baseline = resolved(Path::new(baseline)).to_string_lossy().into_owned();
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        if !(1..=MOST_SEEDS).contains(&self.seeds) {
            let cause = format!("the limit is from 1 to {MOST_SEEDS}");
            return Err(Problem::new(Setting::Seeds, cause));
        }
        let curve = self.curve.iter().try_for_each(Curve::check_for_a_course);
        curve.map_err(|cause| Problem::new("`curve`", cause))?;
        let teams = self.teams.iter().map(|(name, team)| (format!("[teams.{name:?}]"), team));
        for (place, manifest) in teams.chain([(Setting::Run.to_string(), &self.manifest())]) {
            manifest.check().map_err(|cause| Problem::new(place, cause))?;
        }
        Ok(())
    }

    pub(crate) fn scoring(&self) -> Result<Scoring, Problem> {
        let (score, baseline) = (Setting::Score, Setting::Baseline);
        match (self.score, &self.baseline) {
            (None | Some(Scoring::Baseline), Some(_)) => Ok(Scoring::Baseline),
            (Some(Scoring::Baseline), None) => Err(Problem::new(
                format!("{score} baseline"),
                format!("name the team with {baseline}"),
            )),
            (Some(_), Some(_)) => {
                Err(Problem::new(baseline, format!("it counts only under {score} baseline")))
            }
            (Some(scoring), None) if scoring.has_reference_points() && self.head_to_head => {
                let cause = "the ceiling and the planner are for a team alone; choose another";
                Err(Problem::new(Setting::HeadToHead, format!("{cause} {score}")))
            }
            (scoring, None) => Ok(scoring.unwrap_or_default()),
        }
    }

    pub(crate) fn overrides(&self, team: &str) -> StartOverrides {
        let forced = self.teams.get(team).cloned().unwrap_or_default();
        StartOverrides { forced, fallback: self.manifest() }
    }

    /// What counts for a submission whose `agent.toml` does not say.
    pub(crate) fn manifest(&self) -> Manifest {
        Manifest { run: self.run.clone(), dialect: self.dialect, ..Manifest::default() }
    }

    pub(crate) fn to_toml(&self) -> Result<String, toml::ser::Error> {
        let heading = "# The settings with which this tournament was played.\n";
        Ok(heading.to_owned() + &toml::to_string_pretty(self)?)
    }
}
