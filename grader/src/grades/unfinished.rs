//! The teams of a class server's final whose last word it may not have. They get no mark yet.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use ares_files::{disk, load};
use ares_wid::Problem;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const FILE: &str = "unfinished.json";
const VERSION: i64 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unfinished {
    /// Another submission counts now, or its lateness has changed.
    Changed,
    /// It can still hand in, up to this second since 1970 if there is a limit.
    OpenUntil(Option<i64>),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: i64,
    teams: BTreeMap<String, Unfinished>,
}

impl Unfinished {
    /// Puts the list into a results folder.
    pub fn write(results: &Path, teams: BTreeMap<String, Self>) -> Result<()> {
        disk::write(&results.join(FILE), serde_json::to_vec(&Stored { version: VERSION, teams })?)
    }

    /// By team, why it gets no mark at present.
    pub(super) fn reasons(results: &Path) -> Result<BTreeMap<String, &'static str>, Problem> {
        if !results.join(FILE).exists() {
            return Ok(BTreeMap::new());
        }
        let source = load::text(&results.join(FILE))?;
        let Stored { version, teams } =
            serde_json::from_str(&source.text).map_err(|error| source.json_problem(&error))?;
        Problem::check_version("list of unfinished teams", version, VERSION)
            .map_err(|cause| source.problem(cause))?;
        Ok(teams.into_iter().filter_map(|(team, state)| Some((team, state.reason()?))).collect())
    }

    fn reason(self) -> Option<&'static str> {
        match self {
            Self::Changed => Some("its hand-in has changed since the final; play the final again"),
            Self::OpenUntil(Some(last)) if last < Timestamp::now().as_second() => None,
            Self::OpenUntil(_) => Some("it can still hand in on the class server"),
        }
    }
}
