//! What is kept of one game, beside its replay.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::load;
use ares_kernel::Failure;
use ares_protocol::AgentId;
use ares_runner::Hold;
use ares_wid::Problem;
use ares_wid::outcome::Outcome;
use ares_wid::replay::Entry;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::checksum::{self, Checksum};
use super::folder::Folder;
use crate::hash::hash_of_file;
use crate::plan::{Plan, Slot};
use crate::scoring::history::History;
use crate::scoring::played::Rescues;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub outcome: Outcome,
    /// One for each team of the outcome.
    pub sides: Vec<Rescues>,
    /// Earlier releases kept none. Their feedback has counts, but no rounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<History>,
    /// The start and the end of each agent's log, if it has any.
    pub logs: BTreeMap<AgentId, String>,
    /// Version 1 had only the text of each, in the outcome.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub failures: BTreeMap<AgentId, Failure>,
    /// By side. With any, the game counts for nobody.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub holds: BTreeMap<usize, Hold>,
    /// To notice a replay that a crash of the machine has cut short.
    pub replay_bytes: u64,
}

/// Why a game has to be played. Each names a file, from the tournament's folder.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("{} is missing", .0.display())]
    Missing(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    Damaged(PathBuf, String),
}

/// Beside the fields of a record in its file, as is a checksum. Version 1 had neither.
const REPLAY_HASH: &str = "replay_hash";

impl Record {
    /// `None` for a game that is still to be played.
    pub fn load(folder: &Folder, plan: &Plan, slot: &Slot) -> Option<Self> {
        Self::check(folder, plan, slot).ok()
    }

    /// The record, if it and its replay are as they were written for this very game.
    pub fn check(folder: &Folder, plan: &Plan, slot: &Slot) -> Result<Self, Unusable> {
        Self::read(folder, plan, slot).map(|(record, _)| record)
    }

    /// As [`Record::check`]. A record of version 1, which is slow to check, gets its checksum.
    /// One that held a team is removed, so that the game is played again.
    pub fn check_and_upgrade(
        folder: &Folder,
        plan: &Plan,
        slot: &Slot,
    ) -> Result<Option<Unusable>> {
        match Self::read(folder, plan, slot) {
            Ok((record, _)) if !record.holds.is_empty() => {
                let file = Folder::replay(plan, slot).with_extension("json");
                fs::remove_file(folder.path(&file))?;
                Ok(Some(Unusable::Missing(file)))
            }
            Ok((record, Checksum::Absent)) => record.write(folder, plan, slot).map(|()| None),
            read => Ok(read.err()),
        }
    }

    fn read(folder: &Folder, plan: &Plan, slot: &Slot) -> Result<(Self, Checksum), Unusable> {
        let replay = Folder::replay(plan, slot);
        let file = replay.with_extension("json");
        let damaged =
            |file: &Path, why: &dyn Display| Unusable::Damaged(file.into(), why.to_string());
        let bytes = fs::read(folder.path(&file)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Unusable::Missing(file.clone()),
            _ => damaged(&file, &error),
        })?;
        let unreadable = |_| damaged(&file, &"the file is damaged");
        let record: Self = serde_json::from_slice(&bytes).map_err(unreadable)?;
        let object: Value = serde_json::from_slice(&bytes).map_err(unreadable)?;
        let replay_hash = object[REPLAY_HASH].as_str().map(str::to_owned);
        let checksum = checksum::check(object, &plan.game_key(slot));

        let (hash, length) =
            hash_of_file(&folder.path(&replay)).map_err(|it| damaged(&replay, &it))?;
        let is_its_replay =
            length == record.replay_bytes && replay_hash.is_none_or(|it| it == hash);
        if checksum != Checksum::Whole {
            let agrees = record.agrees_with(&folder.path(&replay), plan, slot);
            agrees.map_err(|why| damaged(&replay, &why.cause))?;
        }
        match (checksum, is_its_replay) {
            (Checksum::Broken, _) => Err(damaged(&file, &"it no longer has its checksum")),
            (_, false) => Err(damaged(&replay, &"the file is damaged, or is another game's")),
            _ => Ok((record, checksum)),
        }
    }

    /// Reads the whole replay, but does not play it again.
    pub fn agrees_with(&self, replay: &Path, plan: &Plan, slot: &Slot) -> Result<(), Problem> {
        let mut reader = load::replay(replay)?;
        let mut result = None;
        while let Some(entry) = reader.next_entry()? {
            if let Entry::Result(outcome) = entry {
                result = Some(*outcome);
            }
        }
        let (header, rules) = (&reader.header, &plan.rules[slot.rules]);
        let teams = slot.entries.iter().map(|&entry| &plan.entries[entry]);
        let planned = teams.flat_map(|team| {
            std::iter::repeat_n((team.name(), team.hash()), rules.rules.game.agents as usize)
        });
        let seated = header.agents.iter();
        let seated =
            seated.map(|it| (it.team.as_str(), it.submission.as_deref().unwrap_or_default()));
        let fault = if result.is_none() {
            "the file is damaged: it ends before its result"
        } else if result.as_ref() != Some(&self.outcome)
            || self.outcome.teams.len() != slot.entries.len()
        {
            "the recorded result is not this replay's"
        } else if Rescues::read_all(replay, &self.outcome)? != self.sides {
            "the recorded rescues are not this replay's"
        } else if !plan.worlds[slot.world].has_text(&header.world)
            || !rules.were_played_in(&reader)
            || header.seed != plan.seed(slot)
        {
            "it has another world, rules or seed than planned"
        } else if !planned.eq(seated) {
            "it was played by another submission than planned"
        } else {
            return Ok(());
        };
        Err(Problem::new(replay.display(), fault))
    }

    /// The record goes last: once it is there, the game counts as played.
    pub(crate) fn store(
        &self,
        folder: &Folder,
        plan: &Plan,
        slot: &Slot,
        replay: &Path,
    ) -> Result<()> {
        folder.move_in(replay, Folder::replay(plan, slot))?;
        self.write(folder, plan, slot)
    }

    fn write(&self, folder: &Folder, plan: &Plan, slot: &Slot) -> Result<()> {
        let replay = Folder::replay(plan, slot);
        let (hash, _) = hash_of_file(&folder.path(&replay))?;
        let mut object = serde_json::to_value(self)?;
        object[REPLAY_HASH] = hash.into();
        let object = checksum::add(&object, &plan.game_key(slot))?;
        folder.write(replay.with_extension("json"), object.to_string())
    }
}
