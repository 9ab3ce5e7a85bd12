//! Puts each team's mark on its feedback page, so that page and gradebook come from one run.

use std::collections::{HashMap, HashSet};
use std::fs;

use anyhow::{Context, Result};
use ares_wid::Problem;

use super::curve::hundredths;
use super::fill::Filled;
use super::marks::{Marks, PersonMark, TeamMark};
use crate::report::{self, GivenMarks, ShownMark};
use crate::results::Results;
use crate::results::folder::FEEDBACK;
use crate::text::some_of;

/// What became of the feedback pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnPages {
    Written,
    /// They show the marks of a sheet, which only another sheet replaces.
    KeptFromSheet,
}

impl Marks {
    /// `sheet` is the one that has just been filled with these marks.
    pub fn write_on_pages(&self, results: &Results, sheet: Option<&Filled>) -> Result<OnPages> {
        if sheet.is_none() && GivenMarks::load(results).0.are_in_a_sheet() {
            return Ok(OnPages::KeptFromSheet);
        }
        let maximum = sheet.map(|sheet| sheet.maximum);
        write(results, &self.for_pages(results, maximum, sheet.is_some()))?;
        Ok(OnPages::Written)
    }

    /// For a class server, which needs no sheet to know its people. Writes these marks on the
    /// pages in any case, and returns what they count out of there: the last sheet's maximum.
    pub fn release(&mut self, results: &Results) -> Result<f64> {
        let (before, _) = GivenMarks::load(results);
        let out_of = before.sheet_maximum.unwrap_or(self.points);
        self.check_scaling_to(out_of).map_err(|cause| Problem::new("the filled sheet", cause))?;
        let now = self.for_pages(results, before.sheet_maximum, false);
        let differs = |name: &&String| match (before.of(name), now.of(name)) {
            (Some(before), Some(now)) => {
                now.mark != before.mark || now.differs_for_some && !before.differs_for_some
            }
            (before, now) => before.is_some() != now.is_some(),
        };
        let changed = Vec::from_iter(self.teams.iter().map(|team| &team.name).filter(differs));
        if before.are_in_a_sheet() && !changed.is_empty() {
            let names = some_of(&changed);
            self.warnings.push(format!(
                "the filled sheet has old marks, or none, for {names}; fill it again"
            ));
        }
        write(results, &now)?;
        Ok(out_of)
    }

    /// One of these marks, where perfect work earns `maximum`.
    pub fn scaled(&self, mark: f64, maximum: f64) -> f64 {
        hundredths(mark * maximum / self.points)
    }

    fn for_pages(&self, results: &Results, maximum: Option<f64>, has_sheet: bool) -> GivenMarks {
        // A curve may name a team of the class, of which no other team must learn.
        let class = HashSet::<_>::from_iter(self.teams.iter().map(|team| &team.name));
        let anchors = self.anchors.iter().filter(|anchor| !class.contains(&anchor.name));
        let anchors = Vec::from_iter(anchors.map(|it| (it.name.clone(), it.mark, it.score)));
        let teams = HashMap::<_, _>::from_iter(self.by_team().map(|it| (&*it.0.name, it)));
        let compares_teams = self.rewards_the_best || anchors.len() < self.anchors.len();
        GivenMarks::new(results, maximum, compares_teams, |name| {
            let (team, members) = teams.get(name)?;
            let shown = self.shown(team, members, maximum.unwrap_or(self.points), has_sheet)?;
            Some(ShownMark { anchors: anchors.clone(), ..shown })
        })
    }

    /// `None` unless the team has a mark, and some member really gets it.
    fn shown(
        &self,
        team: &TeamMark,
        members: &[&PersonMark],
        out_of: f64,
        has_sheet: bool,
    ) -> Option<ShownMark> {
        let mark = team.mark?;
        let members = members.iter().filter(|it| !has_sheet || it.line.is_some());
        let (same, others): (Vec<&PersonMark>, Vec<_>) = members
            .copied()
            .partition(|it| it.mark == Some(mark) && (!has_sheet || it.in_sheet.is_some()));
        if same.is_empty() && (has_sheet || !others.is_empty()) {
            return None;
        }
        Some(ShownMark {
            mark: self.scaled(mark, out_of),
            out_of,
            points: self.points,
            earned: team.earned.map(hundredths),
            steps: team.steps.clone(),
            unscaled: mark,
            differs_for_some: !others.is_empty(),
            anchors: Vec::new(),
        })
    }
}

fn write(results: &Results, marks: &GivenMarks) -> Result<()> {
    let written = report::write_marks(results, marks);
    if written.is_err() {
        // A page that was not reached may still show an earlier mark.
        let _ = fs::remove_dir_all(results.folder.path(FEEDBACK));
    }
    results.folder.tidy();
    written.context("the feedback pages do not have these marks")
}
