//! The files with which a student starts a team, which depend on the course.

use std::path::{Path, PathBuf};

use ares_teams::kit;

use super::{RulesInForce, Search};

pub struct Kit {
    /// Each file's path within the team, and its text.
    pub files: Vec<(PathBuf, String)>,
    /// Whether it is for a path assignment: a stub, and an SDK with no path finder.
    pub is_path: bool,
}

impl Kit {
    /// For a team that is to be made in `folder`. Rules that cannot be read give the usual kit.
    pub fn for_team_in(folder: &Path, language: &str) -> Self {
        let search = Search::default().output(Some(folder));
        let is_path = RulesInForce::find(&search, None, &[]).is_ok_and(|it| it.rules.is_path());
        let files = match is_path {
            true => kit::stub_files(language),
            false => kit::files(language).into_iter().map(|(at, text)| (at, text.into())).collect(),
        };
        Self { files, is_path }
    }
}
