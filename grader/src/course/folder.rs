//! What a course folder holds: its rules, its worlds and its tournament's settings.

use std::path::{Path, PathBuf};

use ares_files::{disk, load};
use ares_wid::generator::{DISTRICT, WORLD_KINDS};
use ares_wid::rules::{AEGIS_FILE, DEFAULT_FILE};
use ares_wid::{ChosenRules, Problem, world};

use crate::settings::{SETTINGS, Settings};

/// The folders of hidden worlds and of handouts, in an instructor's folder.
pub const HIDDEN: &str = "hidden";
pub const STUDENTS: &str = "students";
/// The folder of worlds beside a rules file that was handed out.
pub const PRACTICE: &str = "worlds";
/// The folder of a class server's state, and the file by which it is known.
pub const SERVER: &str = "server";
pub const DATABASE: &str = "class.sqlite";
/// In that folder, the results of the server's final.
pub const RESULTS: &str = "results";
/// The folder of the instructor's own worlds for that server's ladder.
pub const LADDER: &str = "ladder";

#[derive(Clone, Debug)]
pub struct Course {
    pub root: PathBuf,
    /// The settings of its `tournament.toml`. What that leaves open is filled in from the folder.
    pub settings: Settings,
    /// One for each of the settings' rules, after their `set`. Never empty.
    pub rule_sets: Vec<ChosenRules>,
}

impl Course {
    /// The file that makes `folder` a course, if it is one.
    pub(super) fn marker(folder: &Path) -> Option<PathBuf> {
        let settings = folder.join(SETTINGS);
        if settings.is_file() { Some(settings) } else { rules_file(folder) }
    }

    /// The course whose marker is in `folder`. What an instructor hands out is part of the course
    /// in the folder above, for those who can read that.
    pub(super) fn open(folder: &Path) -> Result<Self, Problem> {
        let own = folder.join(DEFAULT_FILE);
        let above = folder.parent().filter(|_| folder.ends_with(STUDENTS));
        let above = above.filter(|above| Self::marker(above).is_some());
        match above.and_then(|above| Self::read(above).ok()) {
            Some(course) if course.has_rules_file(&own) => Ok(course),
            _ => Self::read(folder),
        }
    }

    /// The course that `file` is the handed-out rules of.
    pub(super) fn of_rules_file(file: &Path) -> Option<Self> {
        let file = std::path::absolute(file).ok()?;
        Self::open(folder_of(&file)?).ok().filter(|course| course.has_rules_file(&file))
    }

    fn read(root: &Path) -> Result<Self, Problem> {
        let file = root.join(SETTINGS);
        let name = shown(&file).display().to_string();
        let mut settings = match file.is_file() {
            true => {
                Settings::load(&file).map_err(|wrong| Problem { file: name.clone(), ..wrong })?
            }
            false => Settings::default(),
        };
        if settings.rules.is_empty() {
            settings.rules.extend(rules_file(root));
        }
        if settings.worlds.is_empty() {
            let hidden = root.join(HIDDEN);
            let has_hidden = root.join(STUDENTS).is_dir() && hidden.is_dir();
            settings.worlds = if has_hidden { vec![hidden] } else { practice_worlds(&settings) };
        }
        let loaded =
            settings.rules.iter().map(|file| load::rules(&shown(file)).map(ChosenRules::from));
        let mut rule_sets = loaded.collect::<Result<Vec<_>, _>>()?;
        if rule_sets.is_empty() {
            rule_sets.push(ChosenRules::default());
        }
        for rules in &mut rule_sets {
            for assignment in &settings.set {
                rules.change(assignment).map_err(|wrong| {
                    let cause = format!("{assignment:?} in `set`: {}", wrong.cause);
                    Problem::new(&name, cause)
                })?;
            }
        }
        Ok(Self { root: root.to_owned(), settings, rule_sets })
    }

    fn has_rules_file(&self, file: &Path) -> bool {
        self.settings.rules.iter().any(|own| disk::same_file(own, file))
    }

    /// ARES's own source has the default rules beside the shipped worlds, and is no course.
    pub(super) fn is_source_of_ares(&self) -> bool {
        self.settings.file.is_none()
            && self.rule_sets == [ChosenRules::default()]
            && has_every_shipped_world(&self.root.join(PRACTICE))
    }

    /// The worlds that were handed out, towns first. Often none.
    pub fn practice_worlds(&self) -> Vec<PathBuf> {
        practice_worlds(&self.settings).iter().map(|file| shown(file)).collect()
    }

    /// Whether districts were handed out.
    pub fn has_districts(&self) -> bool {
        self.practice_worlds().iter().any(|file| Self::is_of_kind(file, DISTRICT))
    }

    /// Whether the file has the name that a new course gives to a world of this kind.
    pub fn is_of_kind(world: &Path, kind: &str) -> bool {
        let name = world.file_stem().unwrap_or_default().to_string_lossy();
        name.rsplit_once('-')
            .is_some_and(|(start, number)| start == kind && number.parse::<u32>().is_ok())
    }

    /// The settings for a tournament on `worlds`, or on the course's own if that is empty.
    pub fn settings_for(&self, worlds: &[PathBuf]) -> Result<Settings, Problem> {
        let mut settings = self.settings.clone();
        if !worlds.is_empty() {
            let files = load::world_files(worlds)?;
            let is_played = |name: &str| {
                let stems = [Some(name.as_ref()), Path::new(name).file_stem()];
                files.iter().any(|file| stems.contains(&file.file_stem()))
            };
            settings.weights.retain(|name, _| is_played(name));
        }
        Ok(settings)
    }
}

fn rules_file(folder: &Path) -> Option<PathBuf> {
    let handed_out = folder.join(HIDDEN).is_dir().then(|| folder.join(STUDENTS).join(DEFAULT_FILE));
    [folder.join(DEFAULT_FILE)]
        .into_iter()
        .chain(handed_out)
        .find(|file| file.is_file())
        .or_else(|| aegis_file(folder))
}

/// An AEGIS project is a course as it stands. Many other programs have a file of this name.
fn aegis_file(folder: &Path) -> Option<PathBuf> {
    let file = AEGIS_FILE.split('/').fold(folder.to_owned(), |path, part| path.join(part));
    let text = file.is_file().then(|| load::text(&file).ok())??.text;
    ["DEFAULT_AGENT_AMOUNT", "ALLOW_DRONE_SCAN"]
        .iter()
        .any(|key| text.contains(key))
        .then_some(file)
}

/// The folder that was handed out with this rules file, if the file has a course's name.
fn folder_of(rules: &Path) -> Option<&Path> {
    let name = [DEFAULT_FILE, AEGIS_FILE].into_iter().find(|name| rules.ends_with(name))?;
    rules.ancestors().nth(name.split('/').count())
}

fn practice_worlds(settings: &Settings) -> Vec<PathBuf> {
    let rules = settings.rules.iter().find_map(|file| folder_of(file));
    let Some(folder) = rules.map(|folder| folder.join(PRACTICE)) else { return Vec::new() };
    // The shipped worlds are for several kinds of rules.
    if !folder.is_dir() || has_every_shipped_world(&folder) {
        return Vec::new();
    }
    let mut worlds = load::world_files(&[folder]).unwrap_or_default();
    if !worlds.iter().any(|file| load::world(file).is_ok()) {
        return Vec::new();
    }
    let is_town = |file: &PathBuf| {
        file.file_name().unwrap_or_default().to_string_lossy().starts_with(WORLD_KINDS[0])
    };
    worlds.sort_by_key(|file| !is_town(file));
    worlds
}

fn has_every_shipped_world(folder: &Path) -> bool {
    world::shipped().all(|name| folder.join(format!("{name}.toml")).is_file())
}

/// The same place as a user would type it: from the current folder, if that is near.
pub fn shown(path: &Path) -> PathBuf {
    const MOST_STEPS_UP: usize = 3;
    let here = std::env::current_dir().unwrap_or_default();
    let near = here.ancestors().filter(|above| above.parent().is_some()).take(MOST_STEPS_UP + 1);
    let relative = near.enumerate().find_map(|(steps, above)| {
        let rest = path.strip_prefix(above).ok()?;
        // Without the dot, a file could be taken for a preset or a shipped world.
        let start = if steps == 0 && rest.iter().count() < 2 { "./" } else { "" };
        Some(Path::new(&(start.to_owned() + &"../".repeat(steps))).join(rest))
    });
    relative.unwrap_or_else(|| path.to_owned())
}
