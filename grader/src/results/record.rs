//! What is kept of one game, beside its replay.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::load;
use ares_kernel::Failure;
use ares_protocol::AgentId;
use ares_wid::Problem;
use ares_wid::game::Event;
use ares_wid::outcome::{Outcome, TeamOutcome};
use ares_wid::replay::Entry;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::plan::{Plan, Slot};
use crate::results::checksum::{self, Checksum};
use crate::results::folder::Folder;
use crate::results::integrity;
use ares_runner::Hold;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub outcome: Outcome,
    /// Beside each team of the outcome.
    pub sides: Vec<Side>,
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    /// People taken out for points and other things scored, and the sum of their rounds.
    pub rescues: u64,
    pub rescue_rounds: u64,
}

/// A game without its logs.
pub struct Played {
    pub slot: Slot,
    pub outcome: Outcome,
    pub sides: Vec<Side>,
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
        let seal = checksum::check(object, &plan.game_key(slot));

        let (hash, length) =
            hash_of_file(&folder.path(&replay)).map_err(|it| damaged(&replay, &it))?;
        let is_its_replay =
            length == record.replay_bytes && replay_hash.is_none_or(|it| it == hash);
        if seal != Checksum::Whole {
            let agrees = record.agrees_with(&folder.path(&replay), plan, slot);
            agrees.map_err(|why| damaged(&replay, &why))?;
        }
        match (seal, is_its_replay) {
            (Checksum::Broken, _) => Err(damaged(&file, &"it no longer has its checksum")),
            (_, false) => Err(damaged(&replay, &"the file is damaged, or is another game's")),
            _ => Ok((record, seal)),
        }
    }

    /// Reads the whole replay, but does not play it again.
    pub fn agrees_with(&self, replay: &Path, plan: &Plan, slot: &Slot) -> Result<(), String> {
        let cause = |problem: Problem| problem.cause;
        let mut reader = load::replay(replay).map_err(cause)?;
        let mut result = None;
        while let Some(entry) = reader.next_entry().map_err(cause)? {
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
        } else if Side::read_all(replay, &self.outcome).map_err(cause)? != self.sides {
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
        Err(fault.to_owned())
    }

    /// The record goes last: once it is there, the game counts as played.
    pub(crate) fn store(
        &self,
        folder: &Folder,
        plan: &Plan,
        slot: &Slot,
        replay: &Path,
    ) -> Result<()> {
        // Someone may edit the folder during a run. An agent that can do so must not stop the run.
        if self.outcome.protection.sandbox.files {
            integrity::check_inputs(folder, plan, std::slice::from_ref(slot))?;
        }
        folder.move_in(replay, Folder::replay(plan, slot))?;
        self.write(folder, plan, slot)
    }

    fn write(&self, folder: &Folder, plan: &Plan, slot: &Slot) -> Result<()> {
        let replay = Folder::replay(plan, slot);
        let (hash, _) = hash_of_file(&folder.path(&replay))?;
        let mut object = serde_json::to_value(self)?;
        object[REPLAY_HASH] = hash.into();
        let sealed = checksum::add(&object, &plan.game_key(slot))?;
        folder.write(replay.with_extension("json"), sealed.to_string())
    }
}

/// With the file's length.
fn hash_of_file(file: &Path) -> io::Result<(String, u64)> {
    let mut hash = Sha256::new();
    let length = io::copy(&mut File::open(file)?, &mut hash)?;
    Ok((hex::encode(hash.finalize()), length))
}

pub(crate) fn games_of(games: &[Played], entry: usize) -> impl Iterator<Item = (&Played, usize)> {
    games.iter().filter_map(move |game| {
        Some((game, game.slot.entries.iter().position(|&other| other == entry)?))
    })
}

/// What [`games_of`] gives for each entry of the plan, found in one pass.
pub(crate) fn games_by_entry<'a>(
    plan: &Plan,
    games: &'a [Played],
) -> Vec<Vec<(&'a Played, usize)>> {
    let mut by_entry = vec![Vec::new(); plan.entries.len()];
    for game in games {
        for (side, &entry) in game.slot.entries.iter().enumerate() {
            by_entry[entry].push((game, side));
        }
    }
    by_entry
}

impl Side {
    pub(crate) fn read_all(replay: &Path, outcome: &Outcome) -> Result<Vec<Self>, Problem> {
        let mut reader = load::replay(replay)?;
        let points = reader.header.rules.score.clone();
        let mut sides = vec![Self::default(); outcome.teams.len()];
        while let Some(Entry::Round(round)) = reader.next_entry()? {
            for event in &round.events {
                if let Event::Scored { agent, .. } = event {
                    let has_it = |team: &TeamOutcome| team.agents.iter().any(|it| it.id == *agent);
                    if let Some(team) = outcome.teams.iter().position(has_it) {
                        sides[team].count(1, round.round);
                    }
                }
                let Event::Saved { people, alive, teams, .. } = event else { continue };
                for team in teams.iter().filter(|_| points.per_person(*alive) > 0) {
                    let Some(side) = sides.get_mut(team.index()) else { continue };
                    side.count(*people, round.round);
                }
            }
        }
        Ok(sides)
    }

    fn count(&mut self, rescues: u32, round: u32) {
        self.rescues += u64::from(rescues);
        self.rescue_rounds += u64::from(rescues) * u64::from(round);
    }
}
