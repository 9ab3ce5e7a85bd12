//! The class server's download: a folder for each team, and a file that lists whose each is.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use ares_wid::Problem;
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::hand_in::HandIn;
use super::tree::{Node, Tree};
use crate::submission::Moment;

pub(super) const LIST: &str = "ares-hand-ins.json";
const VERSION: i64 = 1;
const MOST_LIST_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct List {
    version: i64,
    teams: Vec<Listed>,
}

/// One team's upload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub team: String,
    /// The name of the folder that holds it, beside the list.
    pub folder: String,
    pub handed_in: Option<Moment>,
    pub late: bool,
}

/// Makes `download` a class of these teams, whose folders are in it.
pub fn write_list(download: &Path, teams: Vec<Listed>) -> Result<()> {
    let text = serde_json::to_string_pretty(&List { version: VERSION, teams })?;
    let file = download.join(LIST);
    fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))
}

pub(super) fn take(download: &mut Tree) -> Result<Vec<HandIn>, Fault> {
    let Some(list) = download.remove(LIST) else { return Ok(Vec::new()) };
    let unusable = |cause: &dyn Display| Fault::Refusal(format!("cannot use its {LIST}: {cause}"));
    let List { version, teams } =
        serde_json::from_slice(&list.start(MOST_LIST_BYTES)?).map_err(|error| unusable(&error))?;
    Problem::check_version("list of hand-ins", version, VERSION)
        .map_err(|error| unusable(&error))?;
    let hand_in = |Listed { team, folder, handed_in, late }| {
        let missing = || Node::Unreadable("its files are not in the download".to_owned());
        let node = download.remove(&folder).unwrap_or_else(missing);
        let mut hand_in = HandIn { name: team, ..HandIn::plain(folder, node) };
        (hand_in.attempts[0].time, hand_in.attempts[0].late) = (handed_in, late);
        hand_in
    };
    Ok(teams.into_iter().map(hand_in).collect())
}
