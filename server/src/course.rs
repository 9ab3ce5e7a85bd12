//! The course's own files, which the instructor may edit while the server runs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use ares_files::{disk, load};
use ares_grader::course::{Course, RulesInForce};
use ares_grader::grades::{LateTerms, POLICY, Policy};
use ares_grader::ladder;
use ares_studio::course::like;
use ares_wid::Problem;

use crate::calendar::Calendar;
use crate::class::Class;
use crate::locked;

pub struct Reading {
    pub course: Course,
    pub rules: RulesInForce,
    /// The hash of all that a ladder's scores depend on, but for its worlds and seeds.
    pub terms: String,
    pub grades_file: Option<PathBuf>,
    pub late: Arc<LateTerms>,
}

impl Reading {
    pub fn of(folder: &Path) -> Result<Self> {
        let rules = RulesInForce::find(&like::search(folder)?, None, &[])?;
        let course = rules.course.clone().context("the course is gone")?;
        let beside = Some(course.root.join(POLICY)).filter(|file| file.is_file());
        let grades_file = course.settings.grades.clone().or(beside);
        let policy = grades_file.as_deref().map(|file| Policy::load(folder, Some(file)));
        let late = policy.transpose()?.map(|policy| policy.late_terms()).unwrap_or_default();
        if let Some(file) =
            grades_file.as_ref().filter(|_| late.due.is_some() && late.zone.is_none())
        {
            let cause = "the server must know when `due` is, so [late] needs the course's \
                         `time_zone`, such as \"America/Toronto\"";
            bail!(Problem::new(file.display(), cause));
        }
        let terms = ladder::terms_of(&course.settings)?;
        Ok(Self { course, rules, terms, grades_file, late: late.into() })
    }

    pub fn name(&self) -> String {
        self.course.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// As in a course that has no hidden worlds.
    pub fn is_final_on_practice_worlds(&self) -> bool {
        let finals = load::world_files(&self.course.settings.worlds).unwrap_or_default();
        let is_in_final = |file: &PathBuf| finals.iter().any(|it| disk::same_file(it, file));
        self.course.practice_worlds().iter().any(is_in_final)
    }

    pub fn calendar(&self, class: &Class) -> Calendar {
        Calendar::new(&class.term, self.late.clone(), class.finals.has_begun())
    }
}

/// Keeps the last reading that had no mistake.
pub struct Watched(Mutex<(Arc<Reading>, Option<String>)>);

impl Watched {
    pub fn new(first: Reading) -> Self {
        Self(Mutex::new((first.into(), None)))
    }

    pub fn get(&self) -> Arc<Reading> {
        locked(&self.0).0.clone()
    }

    /// What is wrong with the files now.
    pub fn mistake(&self) -> Option<String> {
        locked(&self.0).1.clone()
    }

    /// Returns whether the terms are the same as last time, and so are not half saved.
    pub fn read_again(&self) -> bool {
        let old = self.get();
        match Reading::of(&old.course.root) {
            Ok(new) => {
                let is_settled = new.terms == old.terms;
                *locked(&self.0) = (new.into(), None);
                is_settled
            }
            Err(mistake) => {
                locked(&self.0).1 = Some(format!("{mistake:#}"));
                false
            }
        }
    }
}
