//! Writes the marks into a copy of the instructor's sheet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ares_files::disk;
use ares_wid::{Problem, Setting};
use serde::Serialize;

use super::curve::hundredths;
use super::marks::{Marks, PersonMark};
use super::policy::POLICY;
use super::sheet::Sheet;
use crate::submission::System;

/// Canvas's and Blackboard's words for a student who is excused from the assignment.
const EXCUSED: [&str; 2] = ["EX", "Exempt"];
/// Their words for a cell that has no mark yet.
const UNMARKED: [&str; 5] = ["", "N/A", "Needs Grading", "Needs Marking", "In Progress"];

#[derive(Serialize)]
pub struct Filled {
    pub file: String,
    pub system: System,
    pub column: String,
    pub maximum: f64,
    pub cells: usize,
}

impl Marks {
    /// Whether overrides and penalties may be scaled to a sheet's `maximum`. It may give a warning.
    pub(super) fn check_scaling_to(&self, maximum: f64) -> Result<Option<String>, String> {
        let points = self.points;
        if !self.has_fixed_points || maximum == points {
            Ok(None)
        } else if self.states_points {
            Ok(Some(format!(
                "its column is out of {maximum}, but overrides and penalties count out of {points} \
                 and are scaled too; if you meant the sheet's points, set `points = {maximum}`"
            )))
        } else {
            Err(format!(
                "its column is out of {maximum}, and the grades file does not say what its \
                 overrides and penalties count out of; write `points = {maximum}` or \
                 `points = {points}` at the top of that file"
            ))
        }
    }
}

impl Sheet {
    /// `marks` must have been worked out with this sheet. It gains the warnings.
    pub fn fill(&self, marks: &mut Marks, copy: Option<&Path>) -> Result<Filled> {
        let copy = &copy.map_or_else(|| self.default_copy(), Path::to_owned);
        let problem = |cause: String| Problem::new(self.path.display(), cause);
        if disk::same_file(copy, &self.path) {
            bail!(problem(format!(
                "the export is never overwritten; name another {}",
                Setting::Out
            )));
        }
        let maximum = self.maximum.unwrap_or(marks.points);
        if self.maximum.is_none() && !marks.states_points {
            bail!(problem(format!(
                "it does not say what its column is out of; write that at the top of {POLICY}, \
                 such as `points = 100`"
            )));
        }
        let doubt = marks.check_scaling_to(maximum).map_err(problem)?;
        marks.warnings.extend(doubt.map(|cause| problem(cause).to_string()));
        let mut by_line: HashMap<_, _> =
            marks.people.iter_mut().filter_map(|person| Some((person.line?, person))).collect();
        let mut numbers = Vec::new();
        for row in &self.table.rows {
            let person = by_line.remove(&row.line);
            let Some(PersonMark { name, mark: Some(mark), in_sheet, .. }) = person else {
                continue;
            };
            let mut warn =
                |cause| marks.warnings.push(problem(cause).on_line(row.line).to_string());
            let (old, new) = (row.cell(self.column), hundredths(*mark * maximum / marks.points));
            let says = |words: &[&str]| words.iter().any(|word| old.eq_ignore_ascii_case(word));
            if says(&EXCUSED) {
                warn(format!("{name} stays excused, and does not get the mark of {new}"));
                continue;
            }
            if !says(&UNMARKED) && self.number(old) != Some(new) {
                warn(format!("{name} had {old}, and now has {new}"));
            }
            *in_sheet = Some(new);
            numbers.push((row, self.written(new)?));
        }
        disk::write_private(copy, &self.table.with_column(self.column, &numbers))?;
        let (file, column) = (copy.display().to_string(), self.title.clone());
        Ok(Filled { file, system: self.system, column, maximum, cells: numbers.len() })
    }

    fn default_copy(&self) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push("-marked.");
        name.push(self.path.extension().unwrap_or("csv".as_ref()));
        self.path.with_file_name(name)
    }

    fn written(&self, mark: f64) -> Result<String, Problem> {
        match self.decimal {
            Some(sign) => Ok(mark.to_string().replace('.', &sign.to_string())),
            None if mark.fract() == 0.0 => Ok(mark.to_string()),
            None => {
                let cure = format!("add {0} point or {0} comma", Setting::Decimal);
                let cause = format!("it does not show how to write {mark}; {cure}");
                Err(Problem::new(self.path.display(), cause))
            }
        }
    }
}
