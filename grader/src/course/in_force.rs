//! The rules that a command plays under, and where they came from.

use std::path::{Path, PathBuf};

use ares_wid::rules::Rules;

use super::folder::{Course, SETTINGS, shown};
use super::search::{Search, Undecided};

#[derive(Debug)]
pub struct RulesInForce {
    pub rules: Rules,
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
    ) -> Result<Self, Undecided> {
        let mut found = match named {
            Some(file) => Self::named(file)?,
            None => Self::of_course(search)?,
        };
        let unchanged = found.rules.clone();
        changes.iter().try_for_each(|assignment| found.rules.assign(assignment))?;
        found.set.extend_from_slice(changes);
        if named.is_some() {
            found.warnings.extend(search.warning_under(&[unchanged, found.rules.clone()]));
        }
        Ok(found)
    }

    fn named(file: &Path) -> Result<Self, Undecided> {
        Ok(Self {
            rules: Rules::load(file)?,
            file: Some(file.to_owned()),
            set: Vec::new(),
            course: Course::of_rules_file(file),
            warnings: Vec::new(),
            choices: 1,
        })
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

    /// The round limit, if a change set it. It then wins over a world's own.
    pub fn rounds(&self) -> Option<u32> {
        self.rules.explicit_rounds(&self.set)
    }

    pub fn practice_worlds(&self) -> Vec<PathBuf> {
        self.course.as_ref().map(Course::practice_worlds).unwrap_or_default()
    }

    /// Those of the course's tournament. For a student these are the practice worlds.
    pub fn tournament_worlds(&self) -> Vec<PathBuf> {
        let worlds = self.course.iter().flat_map(|course| &course.settings.worlds);
        worlds.map(|world| shown(world)).collect()
    }

    /// The rules file, which agents may not read. AEGIS agents read their server's as they start.
    pub fn hidden_file(&self) -> Option<PathBuf> {
        self.file.clone().filter(|file| !file.ends_with("aegis_config.json"))
    }
}

/// Where `rules` came from, what was changed, and the families that are on.
pub fn describe(file: Option<&Path>, set: &[String], rules: &Rules) -> String {
    let source =
        file.map_or("the built-in defaults".to_owned(), |file| shown(file).display().to_string());
    let changes = if set.is_empty() { String::new() } else { format!(" with {}", set.join(", ")) };
    let families = Vec::from_iter(rules.families().map(|family| family.name)).join(", ");
    let game = if families.is_empty() { "the classic game" } else { &families };
    format!("{source}{changes} ({game})")
}
