//! Where everything lies in a tournament's folder. Each file appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ares_files::load;
use ares_files::system::{RealPath, make_folder_private, quoted};
use ares_wid::{Problem, Setting};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::checksum::{self, Checksum};
use crate::litter::is_left_by_a_desktop;
use crate::plan::{Entry, Plan, Slot, VERSION, WorldEntry};
use crate::scoring::standings::Standings;
use crate::settings::{SETTINGS, Settings};

pub(crate) const PLAN: &str = "plan.json";
pub(crate) const GAMES: &str = "games.csv";
pub(crate) const STANDINGS: &str = "standings.json";
pub const REPORT: &str = "report.html";
pub const FEEDBACK: &str = "feedback";
/// Second copies of what cannot be made again.
pub(crate) const BACKUPS: &str = "backups";
const SETTINGS_BACKUP: &str = "backups/settings.json";
const PLAN_BACKUP: &str = "backups/plan.json";
/// What was found changed, and replaced by its original.
const CHANGED: &str = "changed";
const PARTIAL: &str = "partial";
const LOCK: &str = ".ares-tournament";

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

#[derive(Deserialize)]
struct Stamp {
    version: i64,
}

impl Folder {
    /// Whether `path` is a tournament's folder, finished or not.
    pub(crate) fn is_at(path: &Path) -> bool {
        path.join(LOCK).is_file() || path.join(PLAN).is_file() && path.join(SETTINGS).is_file()
    }

    /// An existing tournament, and its plan.
    pub(crate) fn open(path: &Path) -> Result<(Self, Plan), Problem> {
        let folder = Self::existing(path)?;
        folder.plan().map(|plan| (folder, plan))
    }

    /// `None` if no tournament was planned in `path`. Its plan may be damaged or lost, but one of
    /// a newer release is refused.
    pub(crate) fn planned(path: &Path) -> Result<Option<Self>, Problem> {
        let Ok(folder) = path.real_path().map(Self) else { return Ok(None) };
        if let Ok(source) = load::text(&path.join(PLAN))
            && let Ok(Stamp { version }) = serde_json::from_str(&source.text)
            && version > VERSION
        {
            Problem::check_version("tournament folder", version, VERSION)
                .map_err(|cause| source.problem(cause))?;
        }
        let has_results =
            Self::is_at(path) && [PLAN, STANDINGS].iter().any(|it| path.join(it).exists());
        let is_planned = has_results || path.join(PLAN_BACKUP).is_file() || folder.plan().is_ok();
        Ok(is_planned.then_some(folder))
    }

    pub(crate) fn existing(path: &Path) -> Result<Self, Problem> {
        let cause = format!("this is no tournament folder: it has no {PLAN}");
        Self::planned(path)?.ok_or_else(|| Problem::new(path.display(), cause))
    }

    pub(crate) fn plan(&self) -> Result<Plan, Problem> {
        read_plan(&self.path(PLAN)).map_err(|mut problem| {
            let cure = match self.plan_from_backup() {
                Some(_) => self.cure(),
                None => "give the full command of the tournament again".to_owned(),
            };
            problem.cause += &format!("; {cure}");
            problem
        })
    }

    pub(crate) fn plan_from_backup(&self) -> Option<Plan> {
        read_plan(&self.path(PLAN_BACKUP)).ok()
    }

    /// In the present version, whichever one it was read from.
    pub(crate) fn write_plan(&self, plan: &Plan) -> Result<()> {
        let object = checksum::add(&Plan { version: VERSION, ..plan.clone() }, PLAN)?;
        let text = serde_json::to_string_pretty(&object)?;
        [PLAN_BACKUP, PLAN].iter().try_for_each(|file| self.write(file, &text))
    }

    /// The settings of the last run. Only where that left no backup, its `tournament.toml`.
    pub(crate) fn settings(&self) -> Result<Settings, Problem> {
        let backup = || {
            let backup: Value = self.read_json(SETTINGS_BACKUP)?;
            let settings = toml::from_str(backup["toml"].as_str()?).ok()?;
            (checksum::check(backup, SETTINGS) == Checksum::Whole).then_some(settings)
        };
        backup().map_or_else(|| Settings::load(self.root()), Ok)
    }

    /// Leaves the instructor's own file as it is, comments and all, if it says the same.
    pub(crate) fn write_settings(&self, settings: &Settings) -> Result<()> {
        let text = settings.to_toml()?;
        let backup = checksum::add(&json!({ "toml": text }), SETTINGS)?;
        self.write(SETTINGS_BACKUP, backup.to_string())?;
        if settings.are_in(&self.path(SETTINGS)) { Ok(()) } else { self.write(SETTINGS, text) }
    }

    /// The standings as the folder's file claims them, if that can be read.
    pub(crate) fn standings(&self) -> Option<Standings> {
        serde_json::from_str(&load::text(&self.path(STANDINGS)).ok()?.text).ok()
    }

    /// `None` if the file is missing or damaged.
    pub(crate) fn read_json<T: DeserializeOwned>(&self, file: impl AsRef<Path>) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(file)).ok()?).ok()
    }

    /// Ends a message about damage that the folder's own copies can mend.
    pub(crate) fn cure(&self) -> String {
        let root = quoted(&self.0.to_string_lossy());
        format!("to mend the folder, run: ares tournament {} {root}", Setting::Out)
    }

    /// Makes or reopens a folder, for this process alone for as long as the returned file is open.
    pub(crate) fn claim(path: &Path) -> Result<(Self, File)> {
        let problem = |cause: String| Problem::new(path.display(), cause);
        let is_new = !path.exists();
        // It holds the hidden worlds, the secret and every team's code.
        fs::create_dir_all(path)
            .and_then(|()| if is_new { make_folder_private(path) } else { Ok(()) })
            .map_err(|error| problem(format!("cannot make the folder: {error}")))?;
        let folder = Self(path.real_path()?);
        let is_foreign = |name: &str| name != SETTINGS && !is_left_by_a_desktop(name);
        if Self::planned(path)?.is_none()
            && !folder.path(LOCK).exists()
            && fs::read_dir(path)?.flatten().any(|it| is_foreign(&it.file_name().to_string_lossy()))
        {
            bail!(problem("this folder holds other files; name a new or empty one".to_owned()));
        }
        let lock = File::create(folder.path(LOCK))
            .map_err(|error| problem(format!("cannot write here: {error}")))?;
        // A run that was just killed may take a moment to let go.
        for tries_left in (0..20).rev() {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) if tries_left == 0 => {
                    bail!("another tournament is running in {}", path.display())
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(100)),
                // Some cluster file systems have no locks, and that must not stop the grading.
                Ok(()) | Err(TryLockError::Error(_)) => break,
            }
        }
        let _ = fs::remove_dir_all(folder.path(PARTIAL));
        Ok((folder, lock))
    }

    pub(crate) fn root(&self) -> &Path {
        &self.0
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.join(relative)
    }

    /// Holds a cleaned copy of each submission, under its hash.
    pub(crate) fn submissions(&self) -> PathBuf {
        self.path("submissions")
    }

    /// The stored copy of a submission.
    pub(crate) fn copy_of(&self, entry: &Entry) -> PathBuf {
        self.submissions().join(entry.hash())
    }

    /// The stored copy of a world, in the native format.
    pub(crate) fn world(&self, world: &WorldEntry) -> PathBuf {
        self.path(format!("worlds/{:.16}/{}.toml", world.hash, world.name))
    }

    /// Relative to the folder. The game's record lies beside it.
    pub(crate) fn replay(plan: &Plan, slot: &Slot) -> PathBuf {
        let key = plan.game_key(slot);
        format!("games/{key:.2}/{key}.ares").into()
    }

    /// A folder for work in progress, on the same file system. The next run clears what a killed one left.
    pub(crate) fn workspace(&self) -> Result<tempfile::TempDir> {
        let made = fs::create_dir_all(self.path(PARTIAL))
            .and_then(|()| tempfile::tempdir_in(self.path(PARTIAL)));
        made.with_context(|| format!("cannot write in {}", self.0.display()))
    }

    pub(crate) fn write(
        &self,
        relative: impl AsRef<Path>,
        content: impl AsRef<[u8]>,
    ) -> Result<()> {
        let workspace = self.workspace()?;
        let draft = workspace.path().join("draft");
        let written = fs::write(&draft, content);
        written.with_context(|| format!("cannot write {}", self.path(&relative).display()))?;
        self.move_in(&draft, relative)
    }

    /// `texts` are the plan's worlds in the native format.
    pub(crate) fn write_worlds(&self, plan: &Plan, texts: &[String]) -> Result<()> {
        let mut worlds = plan.worlds.iter().zip(texts);
        worlds.try_for_each(|(world, text)| self.write(self.world(world), text))
    }

    pub(crate) fn move_in(&self, finished: &Path, relative: impl AsRef<Path>) -> Result<()> {
        let path = self.path(relative);
        let moved = fs::create_dir_all(path.parent().unwrap_or(&self.0))
            .and_then(|()| ares_files::disk::rename(finished, &path));
        moved.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Moves a changed file or folder out of the way, and returns where it is now.
    pub(crate) fn set_aside(&self, changed: &Path) -> Result<PathBuf> {
        let name = changed.file_name().unwrap_or_default();
        let mut places = (1..).map(|number| self.path(format!("{CHANGED}/{number}")).join(name));
        let place = places.find(|place| place.symlink_metadata().is_err()).unwrap_or_default();
        self.move_in(changed, &place).map(|()| place)
    }

    /// Results of an earlier plan must not be taken for this one's.
    pub(crate) fn withdraw_results(&self) {
        for file in [GAMES, STANDINGS, REPORT] {
            let _ = fs::remove_file(self.path(file));
        }
        let _ = fs::remove_dir_all(self.path(FEEDBACK));
    }

    pub(crate) fn tidy(&self) {
        let _ = fs::remove_dir(self.path(PARTIAL));
    }
}

fn read_plan(file: &Path) -> Result<Plan, Problem> {
    let source = load::text(file)?;
    let damaged = |error| {
        let problem = source.json_problem(&error);
        Problem { cause: format!("it is damaged: {}", problem.cause), ..problem }
    };
    let plan: Plan = serde_json::from_str(&source.text).map_err(damaged)?;
    Problem::check_version("tournament folder", plan.version, VERSION)
        .map_err(|cause| source.problem(cause))?;
    plan.check().map_err(|cause| source.problem(cause))?;
    let object = serde_json::from_str(&source.text).map_err(damaged)?;
    match (checksum::check(object, PLAN), plan.version) {
        (Checksum::Whole, _) | (Checksum::Absent, 1) => Ok(plan),
        _ => Err(source.problem("it was changed or damaged, and no longer has its checksum")),
    }
}
