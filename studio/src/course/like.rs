//! What a new course takes over from an earlier one.
//!
//! Only keys that are listed here are copied, so a secret or a student's name cannot come along.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::disk::same_file;
use ares_files::load;
use ares_grader::course::languages::Languages;
use ares_grader::course::{Course, RESULTS, RulesInForce, SERVER, Search, private};
use ares_grader::grades::{POLICY, Policy};
use ares_grader::plan::{Curve, FULL_MARK, built_in};
use ares_grader::settings::Settings;
use ares_wid::Problem;
use toml::{Table, Value};

use super::assignment::Assignment;
use crate::handout::{self, Found, OwnText};

const SETTINGS_KEPT: [&str; 7] =
    ["seeds", "score", "head_to_head", "reveal", "sandbox", "run", "dialect"];
/// These may be missed, unlike what belongs to one class.
const SETTINGS_MISSED: [&str; 3] = ["environment", "handed_out", "baseline"];
const LATE_KEPT: [&str; 4] = ["time_zone", "percent_per_day", "points_per_day", "grace_minutes"];

#[derive(Default)]
pub struct Inherited {
    pub curve: Option<Curve>,
    /// Keys of `tournament.toml`.
    pub(super) settings: Table,
    pub(super) grades: Option<String>,
    pub(super) languages: Option<String>,
    pub(super) own_text: OwnText,
    pub warnings: Vec<String>,
}

/// The course in `old` itself, and not one that merely lies around it.
pub fn search(old: &Path) -> Result<Search, Problem> {
    let search = Search::default().new_file(Some(&old.join(handout::FILE)));
    let is_here = |course: Course| {
        let rules = course.settings.rules.iter().filter_map(|file| file.parent());
        rules.chain([&*course.root]).any(|folder| same_file(folder, old))
    };
    match RulesInForce::find(&search, None, &[])?.course.is_some_and(is_here) {
        true => Ok(search),
        false => Err(Problem::new(old.display(), "this is no course folder")),
    }
}

/// The one that its rules are made for, or else whose hidden worlds are of the kind that it has.
pub fn assignment(old: &RulesInForce) -> Option<Assignment> {
    if let Some(path) = Assignment::path_of(&old.rules) {
        return Some(path);
    }
    let worlds = load::world_files(&old.tournament_worlds()).ok()?;
    let has = |kind: &str| {
        let names = worlds.iter().filter_map(|file| file.file_name()?.to_str());
        names.into_iter().any(|name| name.starts_with(kind))
    };
    let mut suited = Assignment::ALL.into_iter().filter(|it| it.suits(&old.rules));
    suited.find(|it| has(it.contents(&old.rules).hidden[0].0))
}

impl Inherited {
    pub fn of(old: &RulesInForce) -> Result<Self> {
        let mut taken = Self { curve: old.curve()?, ..Self::default() };
        let Some(course) = &old.course else { return Ok(taken) };
        if let Some(file) = &course.settings.file {
            taken.take_settings(file)?;
        }
        if course.rule_sets.len() > 1 {
            taken.warnings.push("only the first rule set is carried over".to_owned());
        }
        if let Some(file) = taken.grades_file(course) {
            taken.take_grades(&file)?;
        }
        let Some(rules) = old.file.as_ref().filter(|file| file.is_file()) else { return Ok(taken) };
        if Languages::beside(rules)?.is_some() {
            taken.languages = Some(load::text(&rules.with_file_name(Languages::FILE))?.text);
        }
        let file = rules.with_file_name(handout::FILE);
        taken.own_text = handout::own_text(&file)?;
        if taken.own_text.found == Found::ByHeadings {
            taken.warnings.push(format!(
                "{} does not mark ARES's part, so only sections under headings of your own are \
                 carried over",
                file.display()
            ));
        }
        Ok(taken)
    }

    /// For an assignment of another kind, with other rules and worlds.
    pub fn drop_scoring(&mut self) {
        self.curve = None;
        self.settings.retain(|key, _| !["score", "baseline", "head_to_head"].contains(&key));
    }

    fn take_settings(&mut self, file: &Path) -> Result<()> {
        for (key, value) in load::text(file)?.text.parse::<Table>()? {
            let is_built_in = key == "baseline" && value.as_str().and_then(built_in).is_some();
            if SETTINGS_KEPT.contains(&&*key) || is_built_in || key == "weights" {
                self.settings.insert(key, value);
            } else if SETTINGS_MISSED.contains(&&*key) {
                self.warnings.push(format!("`{key}` names files, and is not carried over"));
            }
        }
        Ok(())
    }

    /// That of its one results folder, which made the marks, or else the course's own.
    fn grades_file(&mut self, course: &Course) -> Option<PathBuf> {
        let inside =
            |top: &Path| fs::read_dir(top).into_iter().flatten().flatten().map(|it| it.path());
        let has_its_rules = |folder: &PathBuf| {
            let is_own =
                |file: &PathBuf| course.settings.rules.iter().any(|own| same_file(own, file));
            private::is_results(folder)
                && Settings::load(folder).is_ok_and(|it| it.rules.iter().any(is_own))
        };
        let beside = inside(&course.root.join("..")).filter(has_its_rules);
        let folders =
            inside(&course.root).chain(beside).chain([course.root.join(SERVER).join(RESULTS)]);
        let files = folders.map(|folder| folder.join(POLICY));
        let mut used = Vec::from_iter(files.filter(|file| file.is_file()));
        if used.len() > 1 {
            self.warnings
                .push(format!("several folders hold a {POLICY}, so none of those is used"));
            used.clear();
        }
        let own = course.settings.grades.clone().unwrap_or(course.root.join(POLICY));
        used.pop().or(own.is_file().then_some(own))
    }

    fn take_grades(&mut self, file: &Path) -> Result<()> {
        Policy::load(Path::new(""), Some(file))?;
        let mut old: Table = load::text(file)?.text.parse()?;
        // A curve of its own becomes the course's, so that the handout states it.
        if let Some(curve) = old.remove("curve").map(Value::try_into::<Curve>).transpose()? {
            let points =
                old.get("points").cloned().map_or(Ok(FULL_MARK), Value::try_into::<f64>)?;
            match curve.teams().all(|team| built_in(team).is_some()) {
                true => self.curve = Some(curve.out_of(FULL_MARK * FULL_MARK / points)),
                false => self.warnings.push(format!(
                    "the curve of {} names a team of that class, and is not carried over",
                    file.display()
                )),
            }
        }
        let mut new = only(&old, &["points", "full_marks_for_best"]);
        if let Some(Value::Table(late)) = old.get("late") {
            new.insert("late".into(), only(late, &LATE_KEPT).into());
        }
        let penalties = old.get("penalty").and_then(Value::as_array).into_iter().flatten();
        let flat = penalties.filter_map(Value::as_table).filter_map(|penalty| {
            let mut rate = only(penalty, &["late", "points", "percent"]);
            // The old reason may say who was excused.
            rate.insert("reason".into(), "Handed in late".into());
            (penalty.get("late") == Some(&true.into())).then_some(rate)
        });
        let flat = Vec::from_iter(flat);
        new.extend((!flat.is_empty()).then(|| ("penalty".into(), flat.into())));
        let heading = "# How scores become marks. The curve is students/curve.toml.\nversion = 2\n";
        let late = "[late]\n# due = \"2026-10-31 23:59\"\n";
        self.grades = Some(format!("{heading}{}", new.to_string().replace("[late]\n", late)));
        Ok(())
    }
}

fn only(table: &Table, keys: &[&str]) -> Table {
    table.clone().into_iter().filter(|(key, _)| keys.contains(&key.as_str())).collect()
}
