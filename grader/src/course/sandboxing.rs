//! How strictly a command confines its teams where the user does not say.
//!
//! A student's own team must play on any system. Other people's code plays only in the full sandbox.

use std::path::{Path, PathBuf};

use ares_files::system::RealPath;
use ares_kernel::{Confinement, SandboxMode};

use super::folder::Course;
use super::private;
use super::search::Search;
use crate::intake::is_part_of_a_download;

/// What the user says about confining agents.
#[derive(Clone, Debug, Default)]
pub struct Sandboxing {
    pub mode: Option<SandboxMode>,
    /// Whether the command is one with which staff play other people's teams.
    pub is_for_staff: bool,
    pub environment: Vec<PathBuf>,
    pub allowed: Vec<PathBuf>,
}

impl Sandboxing {
    /// For the teams of `search`. It hides what is private to any course near them.
    pub fn confine(self, course: Option<&Course>, search: &Search) -> Confinement {
        let sandbox = self.mode.unwrap_or_else(|| self.default_mode(course, search));
        let Self { environment, allowed, .. } = self;
        private::confine(Confinement { sandbox, environment, allowed, hidden: Vec::new() }, search)
    }

    fn default_mode(&self, course: Option<&Course>, search: &Search) -> SandboxMode {
        // Students never get a course's settings. A team may hold such a file, so it never turns
        // the sandbox off.
        let is_instructors = course.is_some_and(|Course { settings, .. }| {
            settings.file.is_some() && settings.sandbox == SandboxMode::Require
        });
        let has_code = !search.teams.is_empty() || search.has_command;
        let may_be_others = is_instructors
            || self.is_for_staff
            || search.teams.iter().any(|team| was_handed_in(team));
        if has_code && may_be_others { SandboxMode::Require } else { SandboxMode::Auto }
    }
}

/// Whether a team lies in a results folder, a server's folder or an unpacked download.
fn was_handed_in(team: &Path) -> bool {
    let team = team.real_path().unwrap_or_default();
    team.ancestors().any(|place| private::is_results(place) || is_part_of_a_download(place))
}
