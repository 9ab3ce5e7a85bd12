//! Finds a command's course and rules, and tells the user which they are.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::course::{self, Course, RulesInForce, Search, Undecided};
use ares_grader::plan::Plan;
use ares_grader::settings::Settings;
use ares_wid::Problem;
use ares_wid::rules::Rules;

use crate::output;

#[derive(Clone, Default, clap::Args)]
pub struct RulesOptions {
    /// A rules file or a preset [default: those of the course that the paths or the current folder belong to]
    #[arg(long, value_name = "FILE|PRESET")]
    rules: Option<PathBuf>,
    /// Change one rule; repeats
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl RulesOptions {
    pub fn load(&self, search: &Search) -> Result<RulesInForce, Problem> {
        let found = self.load_as_given(search)?;
        self.set.iter().filter_map(|it| found.rules.idle_assignment(it)).for_each(output::warn);
        Ok(found)
    }

    /// With no word on an idle `--set`: a study may yet turn its family on, and a plan warns itself.
    pub fn load_as_given(&self, search: &Search) -> Result<RulesInForce, Problem> {
        let found = self.load_quietly(search)?;
        announce(&found.describe());
        found.warnings.iter().for_each(|warning| output::warn(output::name(warning)));
        Ok(found)
    }

    pub fn load_quietly(&self, search: &Search) -> Result<RulesInForce, Problem> {
        RulesInForce::find(search, self.rules.as_deref(), &self.set)
            .map_err(|undecided| with_cure(undecided, "choose the rules with --rules FILE"))
    }
}

/// For a command whose result is the same under all rules, so that wrong ones must not stop it.
pub fn mention_rules(search: &Search) {
    match RulesInForce::find(search, None, &[]) {
        Ok(found) => announce(&found.describe()),
        Err(undecided) => output::warn(undecided),
    }
}

fn announce(rules: &str) {
    output::progress(&format!("rules: {}", output::name(rules)));
}

/// Names the folders of worlds that were found, and not given.
pub fn announce_worlds(worlds: &[PathBuf]) {
    let place = |world: &PathBuf| {
        let folder = world.parent().filter(|_| world.is_file() && worlds.len() > 1);
        course::shown(folder.unwrap_or(world)).display().to_string()
    };
    let mut places = Vec::from_iter(worlds.iter().map(place));
    places.dedup();
    if !places.is_empty() {
        output::progress(&format!("worlds: from {}", output::name(&places.join(", "))));
    }
}

fn with_cure(undecided: Undecided, cure: &str) -> Problem {
    match undecided {
        Undecided::Unreadable(problem) => problem,
        Undecided::Conflict(mut problem) => {
            problem.cause += &format!("; {cure}");
            problem
        }
    }
}

/// What the flags of a tournament start from, when no settings file is named.
pub fn course_settings(search: &Search, worlds: &[PathBuf], has_rules: bool) -> Result<Settings> {
    const CURE: &str = "choose the course with --config FOLDER";
    let choice = match search.choose() {
        Err(_) if has_rules && !worlds.is_empty() => {
            course::Choice { course: search.first(), ..Default::default() }
        }
        chosen => chosen.map_err(|undecided| with_cure(undecided, CURE))?,
    };
    if !has_rules {
        choice.warnings.iter().for_each(|warning| output::warn(output::name(warning)));
    }
    let Some(course) = choice.course else { return Ok(Settings::default()) };
    if let Some(rival) = choice.rival.filter(|_| worlds.is_empty()) {
        let [one, other] = [&course, &rival].map(|course: &Course| course::shown(&course.root));
        let (one, other) = (one.display(), other.display());
        let cause = format!("the courses in {one} and in {other} could both be meant; {CURE}");
        return Err(Problem::new("the worlds", cause).into());
    }
    let mut settings = course.settings_for(worlds)?;
    if has_rules {
        settings.set.clear();
    }
    if let Some(file) = &settings.file {
        let file = course::shown(file);
        output::progress(&format!("settings: {}", output::name(&file.to_string_lossy())));
    }
    if worlds.is_empty() {
        announce_worlds(&settings.worlds);
    }
    Ok(settings)
}

/// Names each rule set of a tournament, and warns of a world whose course has none of them.
pub fn announce_rule_sets(settings: &Settings) -> Result<(), Problem> {
    let files = settings.rules.iter().map(|file| Some(file.as_path()));
    let mut played = Vec::new();
    for file in files.chain(settings.rules.is_empty().then_some(None::<&Path>)) {
        let mut rules = file.map(Rules::load).transpose()?.unwrap_or_default();
        played.push(rules.clone());
        for assignment in &settings.set {
            rules.assign(assignment)?;
            // The course's own changes come first, and the user's after them.
            played.push(rules.clone());
        }
        announce(&course::describe(file, &settings.set, &rules));
    }
    let search = Search::default().worlds(&settings.worlds);
    let warning = search.submissions(settings.submissions.as_deref()).warning_under(&played);
    warning.iter().for_each(|warning| output::warn(output::name(warning)));
    Ok(())
}

/// For a tournament that goes on from its folder's own copies.
pub fn announce_stored(plan: &Plan) {
    let names = Vec::from_iter(plan.rules.iter().map(|entry| entry.name.as_str()));
    announce(&format!("{}, as stored with this tournament", names.join(", ")));
}
