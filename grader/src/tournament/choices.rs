//! What a user chooses for one run of a tournament, and which settings those choices change.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::load;
use ares_kernel::SandboxMode;
use ares_protocol::Dialect;
use ares_runner::RunOptions;
use ares_wid::{Problem, Setting};

use super::last_run::LastRun;
use super::provide;
use super::request::{Request, Teams};
use super::score_reference::References;
use crate::course::{self, Course, Search};
use crate::plan::{Curve, Plan, Scoring};
use crate::settings::Settings;

#[derive(Default)]
pub struct Choices {
    pub changes: Changes,
    /// A settings file, or a folder that has one.
    pub config: Option<PathBuf>,
    pub out: Option<PathBuf>,
    /// Whether the folder's teams stay beside the submissions, or may be dropped.
    pub add: bool,
    pub drop: bool,
    /// Options for `sbatch`, to play on Slurm.
    pub sbatch: Option<Vec<String>>,
}

/// Each wins over the one of [`Settings`] that has its name.
#[derive(Default, PartialEq)]
pub struct Changes {
    pub submissions: Option<PathBuf>,
    pub worlds: Vec<PathBuf>,
    pub rules: Vec<PathBuf>,
    pub set: Vec<String>,
    pub agents: Option<u32>,
    pub rounds: Option<u32>,
    pub seeds: Option<u32>,
    pub secret: Option<u64>,
    pub score: Option<Scoring>,
    pub baseline: Option<String>,
    pub weights: Vec<(String, f64)>,
    pub head_to_head: bool,
    /// Whether to install the course's packages.
    pub install: bool,
    pub reveal: bool,
    pub count_failures: Vec<String>,
    pub environment: Vec<PathBuf>,
    pub earlier: Vec<PathBuf>,
    pub handed_out: Vec<PathBuf>,
    pub run: Option<String>,
    pub dialect: Option<Dialect>,
    pub sandbox: Option<SandboxMode>,
}

impl Choices {
    /// Whether the tournament in `out` just goes on as it was planned.
    pub(super) fn only_go_on(&self) -> bool {
        self.config.is_none() && self.changes == Changes::default()
    }

    /// The changes apply to the settings of `config`, else of the course. Where they name no teams
    /// or no worlds, they apply to those of the last run in `out`.
    pub(super) fn into_request(
        self,
        references: References,
        options: &RunOptions<'_>,
    ) -> Result<Request> {
        let Self { changes, config, out, add, drop, .. } = self;
        let last_run = out.as_deref().map(LastRun::read).transpose()?.flatten();
        let stored = last_run.as_ref().filter(|_| config.is_none());
        let has_no_teams = changes.submissions.is_none();
        let is_full = !has_no_teams && (!add || !changes.worlds.is_empty());
        let mut base = match &config {
            Some(config) => Settings::load(config)?,
            None if stored.is_some() && !is_full => Settings::default(),
            None => changes.course_settings(out.as_deref(), options)?,
        };
        let has_no_worlds = changes.worlds.is_empty() && base.worlds.is_empty();
        let stored = stored.filter(|_| has_no_teams || has_no_worlds);
        if let Some(stored) = &stored {
            base = stored.settings()?;
        }
        let teams = match (add, drop) {
            _ if stored.is_some() && has_no_teams => Teams::Stored,
            (true, _) => Teams::Add,
            (_, true) => Teams::Drop,
            _ => Teams::Given,
        };
        if teams == Teams::Stored {
            options.note("teams: as stored with this tournament".to_owned());
        }
        let has_stored_worlds = stored.is_some() && has_no_worlds && !changes.change_the_rules();
        let install = changes.install;
        let mut settings = changes.over(base);
        if !has_stored_worlds && settings.curve.is_none() {
            settings.curve =
                settings.rules.first().map(|it| Curve::beside(it)).transpose()?.flatten();
        }
        if settings.head_to_head && settings.curve.is_some() {
            options.note("curve: not the course's, since its anchors play alone".to_owned());
        }
        if !has_stored_worlds {
            announce_rule_sets(&settings, options)?;
        } else if let Some(plan) = stored.and_then(LastRun::plan) {
            announce_stored(plan, options);
        }
        if !has_stored_worlds || install {
            provide::languages(&mut settings, install, options)?;
        }
        let reference = settings.score.and_then(references);
        Ok(Request { settings, reference, teams, stored: last_run, has_stored_worlds })
    }
}

impl Changes {
    fn course_settings(&self, out: Option<&Path>, options: &RunOptions<'_>) -> Result<Settings> {
        let (worlds, has_rules) = (&self.worlds, !self.rules.is_empty());
        let search =
            Search::default().worlds(worlds).submissions(self.submissions.as_deref()).output(out);
        let cure = format!("choose the course with {} FOLDER", Setting::Config);
        let choice = match search.choose() {
            Err(_) if has_rules && !worlds.is_empty() => {
                course::ChosenCourse { course: search.first(), ..Default::default() }
            }
            chosen => chosen.map_err(|undecided| undecided.with_cure(&cure))?,
        };
        if !has_rules {
            options.warn(&choice.warnings);
        }
        let Some(course) = choice.course else { return Ok(Settings::default()) };
        if let Some(rival) = choice.rival.filter(|_| worlds.is_empty()) {
            let [one, other] = [&course, &rival].map(|course: &Course| course::shown(&course.root));
            let (one, other) = (one.display(), other.display());
            let cause = format!("the courses in {one} and in {other} could both be meant; {cure}");
            return Err(Problem::new("the worlds", cause).into());
        }
        let mut settings = course.settings_for(worlds)?;
        if has_rules {
            settings.set.clear();
        }
        if let Some(file) = &settings.file {
            let file = course::shown(file);
            options.note(format!("settings: {}", file.display()));
        }
        if worlds.is_empty() {
            course::announce_worlds(&settings.worlds, options);
        }
        Ok(settings)
    }

    fn change_the_rules(&self) -> bool {
        !(self.rules.is_empty() && self.set.is_empty())
            || self.agents.or(self.rounds).is_some()
            || self.head_to_head
    }

    fn over(self, file: Settings) -> Settings {
        let either = |chosen: Vec<PathBuf>, file| if chosen.is_empty() { file } else { chosen };
        let shorthands = [("game.agents", self.agents), ("game.rounds", self.rounds)];
        let shorthands =
            shorthands.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        let mut settings = Settings {
            submissions: self.submissions.or(file.submissions),
            worlds: either(self.worlds, file.worlds),
            rules: either(self.rules, file.rules),
            set: file.set.into_iter().chain(self.set).chain(shorthands).collect(),
            seeds: self.seeds.unwrap_or(file.seeds),
            secret: self.secret.or(file.secret),
            score: self.score.or(file.score),
            baseline: self.baseline.or(file.baseline),
            head_to_head: self.head_to_head || file.head_to_head,
            reveal: self.reveal || file.reveal,
            count_failures: [file.count_failures, self.count_failures].concat(),
            sandbox: self.sandbox.unwrap_or(file.sandbox),
            environment: either(self.environment, file.environment),
            earlier: either(self.earlier, file.earlier),
            handed_out: either(self.handed_out, file.handed_out),
            run: self.run.or(file.run),
            dialect: self.dialect.or(file.dialect),
            weights: file.weights.into_iter().chain(self.weights).collect(),
            ..file
        };
        settings.count_failures.sort();
        settings.count_failures.dedup();
        settings.resolve_paths(Path::new(""));
        settings
    }
}

/// Names each rule set of a tournament, and warns of a world whose course has none of them.
fn announce_rule_sets(settings: &Settings, options: &RunOptions<'_>) -> Result<(), Problem> {
    let files = settings.rules.iter().map(|file| Some(file.as_path()));
    let mut played = Vec::new();
    for file in files.chain(settings.rules.is_empty().then_some(None::<&Path>)) {
        let mut rules = file.map(load::rules).transpose()?.unwrap_or_default();
        played.push(rules.clone());
        for assignment in &settings.set {
            rules.assign(assignment)?;
            // The course's own changes come first, and the user's after them.
            played.push(rules.clone());
        }
        options.note(format!("rules: {}", course::describe(file, &settings.set, &rules)));
    }
    let search = Search::default().worlds(&settings.worlds);
    let warning = search.submissions(settings.submissions.as_deref()).warning_under(&played);
    options.warn(warning);
    Ok(())
}

/// Names the rules of a tournament that goes on from its folder's own copies.
pub(super) fn announce_stored(plan: &Plan, options: &RunOptions<'_>) {
    let names = Vec::from_iter(plan.rules.iter().map(|entry| entry.name.as_str()));
    options.note(format!("rules: {}, as stored with this tournament", names.join(", ")));
}
