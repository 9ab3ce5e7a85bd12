//! The rules that a command plays under, and where they came from.

use std::path::{Path, PathBuf};

use ares_files::load;
use ares_kernel::{Confinement, Manifest};
use ares_runner::RunOptions;
use ares_wid::rules::Rules;
use ares_wid::{ChosenRules, Problem, Setting};
use itertools::Itertools;

use super::folder::{Course, shown};
use super::sandboxing::Sandboxing;
use super::search::{Search, Undecided};
use crate::plan::Curve;
use crate::settings::SETTINGS;

#[derive(Debug, Default)]
pub struct RulesInForce {
    pub rules: ChosenRules,
    /// A file or a preset. Without one, the rules start from the built-in defaults.
    pub file: Option<PathBuf>,
    /// The `KEY=VALUE` changes that `rules` has: the course's, and then the user's.
    pub set: Vec<String>,
    /// The course whose worlds go with these rules.
    pub course: Option<Course>,
    pub warnings: Vec<String>,
    /// How many rule sets there were to choose from.
    choices: usize,
}

impl RulesInForce {
    /// `named` wins over the course's rules. `changes` apply to either.
    pub fn find(
        search: &Search,
        named: Option<&Path>,
        changes: &[String],
    ) -> Result<Self, Problem> {
        let cure = format!("choose the rules with {} FILE", Setting::Rules);
        let mut found = match named {
            Some(file) => Self::named(file)?,
            None => Self::of_course(search).map_err(|undecided| undecided.with_cure(&cure))?,
        };
        let unchanged = found.rules.rules.clone();
        changes.iter().try_for_each(|assignment| found.rules.change(assignment))?;
        found.set.extend_from_slice(changes);
        if named.is_some() {
            found.warnings.extend(search.warning_under(&[unchanged, found.rules.rules.clone()]));
        }
        Ok(found)
    }

    fn named(file: &Path) -> Result<Self, Problem> {
        let (rules, course) = (load::rules(file)?.into(), Course::of_rules_file(file));
        Ok(Self { rules, file: Some(file.to_owned()), course, choices: 1, ..Self::default() })
    }

    fn of_course(search: &Search) -> Result<Self, Undecided> {
        let choice = search.choose()?;
        let course = choice.course.as_ref();
        Ok(Self {
            rules: course.map(|course| course.rule_sets[0].clone()).unwrap_or_default(),
            file: course.and_then(|course| course.settings.rules.first()).map(|file| shown(file)),
            set: course.map(|course| course.settings.set.clone()).unwrap_or_default(),
            choices: course.map_or(1, |course| course.rule_sets.len()),
            course: choice.course,
            warnings: choice.warnings,
        })
    }

    pub fn describe(&self) -> String {
        let described = describe(self.file.as_deref(), &self.set, &self.rules);
        match self.choices {
            1 => described,
            choices => format!("{described}, the first of {choices} rule sets in {SETTINGS}"),
        }
    }

    /// Whether no course was found and no rules were named, as in the wrong folder.
    pub fn are_a_guess(&self) -> bool {
        self.course.is_none() && self.file.is_none()
    }

    /// The curve of marks that goes with these rules, if any does.
    pub fn curve(&self) -> Result<Option<Curve>, Problem> {
        let of_settings = self.course.as_ref().and_then(|course| course.settings.curve.clone());
        match &self.file {
            Some(file) if of_settings.is_none() => Curve::beside(file),
            _ => Ok(of_settings),
        }
    }

    /// How the course's tournament starts a team whose `agent.toml` does not say.
    pub(crate) fn fallback_start(&self) -> Manifest {
        self.course.as_ref().map(|course| course.settings.manifest()).unwrap_or_default()
    }

    /// Names the rules, and gives the warnings about them.
    pub fn announce(&self, options: &RunOptions<'_>) {
        options.note(format!("rules: {}", self.describe()));
        options.warn(&self.warnings);
    }

    /// The worlds that were `named`, or else up to `most` of those that were handed out, or else
    /// the shipped ones that suit the rules.
    pub fn practice_worlds(
        &self,
        named: &[PathBuf],
        most: usize,
        options: &RunOptions<'_>,
    ) -> Result<Vec<PathBuf>, Problem> {
        if !named.is_empty() {
            return load::world_files(named);
        }
        let mut worlds = self.course.as_ref().map(Course::practice_worlds).unwrap_or_default();
        worlds.truncate(most);
        announce_worlds(&worlds, options);
        if worlds.is_empty() {
            worlds.extend(ares_wid::world::practice(&self.rules).map(PathBuf::from));
            worlds.sort_by_key(|world| world != self.rules.leading_family().world);
        }
        Ok(worlds)
    }

    /// The worlds of the course's tournament. For a student these are the practice worlds.
    pub fn tournament_worlds(&self) -> Vec<PathBuf> {
        let worlds = self.course.iter().flat_map(|course| &course.settings.worlds);
        worlds.map(|world| shown(world)).collect()
    }

    /// Also hides the rules file, and what is private to any course near `search`.
    pub fn confine(&self, sandboxing: Sandboxing, search: &Search) -> Confinement {
        // AEGIS agents read their server's file as they start.
        let file = self.file.iter().filter(|file| !file.ends_with("aegis_config.json"));
        sandboxing.confine(self.course.as_ref(), search).hiding(file)
    }
}

/// Where `rules` came from, what was changed, and the game if it is not the usual one.
pub fn describe(file: Option<&Path>, set: &[String], rules: &Rules) -> String {
    let source =
        file.map_or("the built-in defaults".to_owned(), |file| shown(file).display().to_string());
    let changes = if set.is_empty() { String::new() } else { format!(" with {}", set.join(", ")) };
    let families = rules.families().map(|family| family.name).join(", ");
    match if rules.is_path() { "the path assignment" } else { &families } {
        "" => format!("{source}{changes}"),
        game => format!("{source}{changes} ({game})"),
    }
}

/// Names the folders of worlds that were found, and not given.
pub fn announce_worlds(worlds: &[PathBuf], options: &RunOptions<'_>) {
    let place = |world: &PathBuf| {
        let folder = world.parent().filter(|_| world.is_file() && worlds.len() > 1);
        let place = folder.unwrap_or(world);
        format!("{}{}", shown(place).display(), if place.is_dir() { "/" } else { "" })
    };
    let places = worlds.iter().map(place).dedup().collect_vec();
    if !places.is_empty() {
        options.note(format!("worlds: from {}", places.join(", ")));
    }
}
