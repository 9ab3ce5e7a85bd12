//! Writes uploads out as a download of a class, which the grader's intake then takes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_grader::intake::listed::{self, Listed};
use ares_grader::submission::Moment;
use jiff::Timestamp;

use crate::App;
use crate::calendar::Calendar;
use crate::class::{Class, Submission, Team};
use crate::store::submissions;

#[derive(Clone)]
pub struct HandIn {
    pub submission: i64,
    file_name: String,
    pub listed: Listed,
}

impl HandIn {
    /// For a ladder, on which nothing is late.
    pub fn untimed(team: &Team, submission: &Submission) -> Self {
        let (team, folder) = (team.name.clone(), submission.id.to_string());
        let listed = Listed { team, folder, handed_in: None, late: false };
        Self { submission: submission.id, file_name: submission.name.clone(), listed }
    }

    pub fn for_the_final(team: &Team, calendar: &Calendar) -> Option<Self> {
        let submission = team.for_the_final(calendar)?;
        let mut hand_in = Self::untimed(team, submission);
        let time = Timestamp::from_second(submission.received).ok();
        hand_in.listed.handed_in = calendar.due.and(time).map(Moment::Exact);
        hand_in.listed.late = calendar.is_late(team, submission.received);
        Some(hand_in)
    }

    pub fn of_class(class: &Class, calendar: &Calendar) -> Vec<Self> {
        class.active_teams().filter_map(|team| Self::for_the_final(team, calendar)).collect()
    }

    pub fn file_in(&self, download: &Path) -> PathBuf {
        download.join(&self.listed.folder).join(&self.file_name)
    }
}

/// Replaces the folder `download`.
pub fn write(app: &App, download: &Path, hand_ins: &[HandIn]) -> Result<()> {
    let _ = fs::remove_dir_all(download);
    for hand_in in hand_ins {
        let content = app.store.read(|db| submissions::content(db, hand_in.submission))?;
        let file = hand_in.file_in(download);
        fs::create_dir_all(download.join(&hand_in.listed.folder))
            .and_then(|()| fs::write(&file, content))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    listed::write_list(download, hand_ins.iter().map(|it| it.listed.clone()).collect())
}
