//! Puts each team's mark on its feedback page, so that page and gradebook come from one run.

use std::collections::{HashMap, HashSet};
use std::fs;

use anyhow::{Context, Result};

use super::curve::hundredths;
use super::fill::Filled;
use super::marks::{Marks, PersonMark, TeamMark};
use crate::report::{self, ShownMark};
use crate::results::Results;
use crate::results::folder::{FEEDBACK, MARKS_OF_A_SHEET};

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
        let folder = &results.folder;
        if sheet.is_none() && folder.path(MARKS_OF_A_SHEET).exists() {
            return Ok(OnPages::KeptFromSheet);
        }
        // A curve may name a team of the class, of which no other team must learn.
        let class = HashSet::<_>::from_iter(self.teams.iter().map(|team| &team.name));
        let anchors = self.anchors.iter().filter(|anchor| !class.contains(&anchor.name));
        let anchors = Vec::from_iter(anchors.map(|it| (it.name.clone(), it.mark, it.score)));
        let teams = HashMap::<_, _>::from_iter(self.by_team().map(|it| (&*it.0.name, it)));
        let mark_of = |name: &str| {
            let (team, members) = teams.get(name)?;
            Some(ShownMark { anchors: anchors.clone(), ..self.shown(team, members, sheet)? })
        };
        let written = report::write_marks(results, mark_of).and_then(|()| match sheet {
            Some(_) => folder.write(MARKS_OF_A_SHEET, ""),
            None => Ok(()),
        });
        if written.is_err() {
            // A page that was not reached may still show an earlier mark.
            let _ = fs::remove_dir_all(folder.path(FEEDBACK));
            let _ = fs::remove_file(folder.path(MARKS_OF_A_SHEET));
        }
        folder.tidy();
        written.map(|()| OnPages::Written).context("the feedback pages do not have these marks")
    }

    /// `None` unless the team has a mark, and some member really gets it.
    fn shown(
        &self,
        team: &TeamMark,
        members: &[&PersonMark],
        sheet: Option<&Filled>,
    ) -> Option<ShownMark> {
        let mark = team.mark?;
        let members = members.iter().filter(|it| sheet.is_none() || it.line.is_some());
        let (same, others): (Vec<&PersonMark>, Vec<_>) = members
            .copied()
            .partition(|it| it.mark == Some(mark) && (sheet.is_none() || it.in_sheet.is_some()));
        if same.is_empty() && (sheet.is_some() || !others.is_empty()) {
            return None;
        }
        Some(ShownMark {
            mark: same.first().and_then(|member| member.in_sheet).unwrap_or(mark),
            out_of: sheet.map_or(self.points, |sheet| sheet.maximum),
            points: self.points,
            earned: team.earned.map(hundredths),
            steps: team.steps.clone(),
            unscaled: mark,
            differs_for_some: !others.is_empty(),
            anchors: Vec::new(),
        })
    }
}
