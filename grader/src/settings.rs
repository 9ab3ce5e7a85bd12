//! What the instructor chose, from flags or from a TOML file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ares_files::load;
use ares_kernel::{Manifest, SandboxMode};
use ares_protocol::Dialect;
use ares_wid::Problem;
use ares_wid::Setting;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::plan::Scoring;
use crate::results::checksum::{self, Checksum};
use crate::results::folder::{Folder, SETTINGS};

pub const VERSION: i64 = 1;
pub const DEFAULT_SEEDS: u32 = 5;
const MOST_SEEDS: u32 = 10_000;
/// In a tournament's folder. It holds the text of the settings that were played.
const BACKUP: &str = "backups/settings.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub version: i64,
    pub submissions: Option<PathBuf>,
    pub worlds: Vec<PathBuf>,
    pub rules: Vec<PathBuf>,
    pub set: Vec<String>,
    pub seeds: u32,
    /// Each world's seeds are drawn from this and its content. 0 is no secret. With `None`, a
    /// tournament keeps the one that it has, and a new one draws its own.
    pub secret: Option<u64>,
    pub score: Option<Scoring>,
    pub baseline: Option<String>,
    pub head_to_head: bool,
    pub reveal: bool,
    /// The teams that are not held when they fail, whatever the cause may be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub count_failures: Vec<String>,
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

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            submissions: None,
            worlds: Vec::new(),
            rules: Vec::new(),
            set: Vec::new(),
            seeds: DEFAULT_SEEDS,
            secret: None,
            score: None,
            baseline: None,
            head_to_head: false,
            reveal: false,
            count_failures: Vec::new(),
            sandbox: SandboxMode::Require,
            environment: Vec::new(),
            earlier: Vec::new(),
            handed_out: Vec::new(),
            run: None,
            dialect: None,
            weights: BTreeMap::new(),
            teams: BTreeMap::new(),
            roots: BTreeMap::new(),
            file: None,
        }
    }
}

impl Settings {
    /// Paths in the file count from its own folder. A folder stands for its `tournament.toml`.
    pub fn load(path: &Path) -> Result<Self, Problem> {
        let file = &if path.is_dir() { path.join(SETTINGS) } else { path.to_owned() };
        let mut settings: Self = load::text(file)?.toml("settings file", VERSION)?;
        settings.anchor(file.parent().unwrap_or(Path::new("")));
        settings.file = std::path::absolute(file).ok();
        Ok(settings)
    }

    /// Those of the folder's last run. Only where that left no backup, its `tournament.toml`.
    pub(crate) fn as_played(folder: &Folder) -> Result<Self, Problem> {
        let backup = || {
            let sealed: Value =
                serde_json::from_slice(&fs::read(folder.path(BACKUP)).ok()?).ok()?;
            let settings = toml::from_str(sealed["toml"].as_str()?).ok()?;
            (checksum::check(sealed, SETTINGS) == Checksum::Whole).then_some(settings)
        };
        backup().map_or_else(|| Self::load(folder.root()), Ok)
    }

    /// Whether `file` gives these settings. One that names no secret keeps any.
    pub(crate) fn are_in(&self, file: &Path) -> bool {
        Self::load(file).is_ok_and(|other| {
            Self { secret: other.secret.or(self.secret), ..other }.to_toml() == self.to_toml()
        })
    }

    /// Leaves the instructor's own file as it is, comments and all, if it says the same.
    pub(crate) fn store(&self, folder: &Folder) -> anyhow::Result<()> {
        let text = self.to_toml()?;
        folder.write(BACKUP, checksum::add(&json!({ "toml": text }), SETTINGS)?.to_string())?;
        if self.are_in(&folder.path(SETTINGS)) { Ok(()) } else { folder.write(SETTINGS, text) }
    }

    /// Makes paths absolute. A bare name that is no file stays, as a shipped world's or a preset's.
    pub fn anchor(&mut self, base: &Path) {
        let anchored = |path: &Path| {
            let joined = base.join(path);
            let is_name = path.components().count() == 1 && !joined.exists();
            std::path::absolute(joined).ok().filter(|_| !is_name).unwrap_or_else(|| path.to_owned())
        };
        let lists =
            [&mut self.worlds, &mut self.rules, &mut self.environment].into_iter().flatten();
        for path in lists.chain(&mut self.submissions) {
            *path = anchored(path);
        }
        for path in self.earlier.iter_mut().chain(&mut self.handed_out) {
            *path = std::path::absolute(base.join(&path)).unwrap_or_else(|_| path.clone());
        }
        if let Some(baseline) = &mut self.baseline {
            *baseline = anchored(Path::new(baseline)).to_string_lossy().into_owned();
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        if !(1..=MOST_SEEDS).contains(&self.seeds) {
            return Err(Problem::new(
                Setting::Seeds,
                format!("the limit is from 1 to {MOST_SEEDS}"),
            ));
        }
        let teams = self.teams.iter().map(|(name, team)| (format!("[teams.{name:?}]"), team));
        for (place, manifest) in teams.chain([(Setting::Run.to_string(), &self.manifest())]) {
            manifest.check().map_err(|cause| Problem::new(place, cause))?;
        }
        Ok(())
    }

    pub(crate) fn scoring(&self) -> Result<Scoring, Problem> {
        let scoring = match (self.score, &self.baseline) {
            (None | Some(Scoring::Baseline), Some(_)) => Scoring::Baseline,
            (Some(Scoring::Baseline), None) => {
                return Err(Problem::new(
                    format!("{} baseline", Setting::Score),
                    format!("name the team with {}", Setting::Baseline),
                ));
            }
            (Some(_), Some(_)) => {
                return Err(Problem::new(
                    Setting::Baseline,
                    format!("it counts only under {} baseline", Setting::Score),
                ));
            }
            (score, None) => score.unwrap_or_default(),
        };
        if scoring.has_reference_points() && self.head_to_head {
            let cause = format!(
                "the ceiling and the planner are for a team alone; choose another {}",
                Setting::Score
            );
            return Err(Problem::new(Setting::HeadToHead, cause));
        }
        Ok(scoring)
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
