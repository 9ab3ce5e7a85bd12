//! A finished tournament, as reports and gradebooks see it.

mod anchors;
pub(crate) mod builds;
pub(crate) mod checksum;
pub mod folder;
pub(crate) mod games_csv;
pub(crate) mod integrity;
pub(crate) mod record;
pub mod verify;
pub(crate) mod version_1;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use ares_wid::Problem;
use ares_wid::outcome::AgentOutcome;
use itertools::Itertools;

use crate::plan::{Entry, EntryKind, Plan};
use crate::scoring::played::{Played, TeamGame, games_by_entry};
use crate::scoring::standings::{self, Standing, Standings};
use folder::Folder;
use record::{Record, Unusable};

/// Damaged games that a message names.
const MOST_NAMED: usize = 5;

pub struct Results {
    pub folder: Folder,
    pub plan: Plan,
    /// Every game of the plan. Logs stay on disk: see [`Record::load`].
    pub games: Vec<Played>,
    pub standings: Standings,
}

impl Results {
    /// Refuses a folder in which anything that counts is not as it was played.
    pub fn open(path: &Path) -> Result<Self> {
        let (folder, plan) = Folder::open(path)?;
        let results = Self::checked(folder, plan)?;
        if results.plan.version == 1 {
            version_1::check_scores(&results.folder, &results.standings)?;
        }
        Ok(results)
    }

    pub(crate) fn checked(folder: Folder, plan: Plan) -> Result<Self> {
        integrity::check_copies(&folder, &plan)?;
        if plan.version == 1 {
            version_1::check_plan(&folder, &plan)?;
        }
        Self::gather(folder, plan)
    }

    /// Checks only the games.
    pub(crate) fn gather(folder: Folder, plan: Plan) -> Result<Self> {
        let (mut games, mut unusable) = (Vec::new(), Vec::new());
        for slot in plan.slots() {
            match Record::check(&folder, &plan, &slot) {
                Ok(record) if !record.holds.is_empty() => {
                    unusable.push(Unusable::Missing(Folder::replay(&plan, &slot)));
                }
                Ok(Record { outcome, sides, history, .. }) => {
                    games.push(Played { slot, outcome, sides, history })
                }
                Err(why) => unusable.push(why),
            }
        }
        if !unusable.is_empty() {
            let (lost, planned) = (unusable.len(), unusable.len() + games.len());
            unusable.sort_by_key(|why| matches!(why, Unusable::Missing(_)));
            let named = unusable.iter().take(MOST_NAMED).join("\n");
            let cure = folder.cure();
            let cause =
                format!("{lost} of its {planned} games are missing or damaged; {cure}\n{named}");
            return Err(Problem::new(folder.root().display(), cause).into());
        }
        let standings = standings::rank(&plan, &games);
        Ok(Self { folder, plan, games, standings })
    }

    /// The student teams, best first.
    pub(crate) fn teams(&self) -> Vec<TeamResult<'_>> {
        let entries = self.plan.entries.iter().zip(self.games_in_order());
        let students = entries.filter(|(entry, _)| entry.kind == EntryKind::Student);
        let mut by_name = HashMap::<_, _>::from_iter(students.map(|it| (it.0.name(), it)));
        let teams = self.standings.teams.iter().filter_map(|standing| {
            let (entry, games) = by_name.remove(standing.name.as_str())?;
            Some(TeamResult { standing, entry, games })
        });
        teams.collect()
    }

    /// Each entry's games, in the order by which feedback and `games.csv` number them.
    pub(crate) fn games_in_order(&self) -> Vec<Vec<TeamGame<'_>>> {
        let mut by_entry = games_by_entry(&self.plan, &self.games);
        for games in &mut by_entry {
            // Not by opponent, whose place in the class list would give its name away.
            games.sort_by_key(|game| (game.played.slot.setup(), game.side, game.points()));
        }
        by_entry
    }

    /// The path of a game's replay, relative to the folder.
    pub(crate) fn replay(&self, game: TeamGame<'_>) -> String {
        Folder::replay(&self.plan, &game.played.slot).display().to_string()
    }
}

/// A student team, with the games that count for it.
pub(crate) struct TeamResult<'a> {
    pub standing: &'a Standing,
    pub entry: &'a Entry,
    pub games: Vec<TeamGame<'a>>,
}

impl<'a> TeamResult<'a> {
    pub fn total(&self, of: impl Fn(TeamGame<'a>) -> u64) -> u64 {
        self.games.iter().copied().map(of).sum()
    }

    pub fn agents(&self) -> impl Iterator<Item = &'a AgentOutcome> {
        self.games.iter().flat_map(|game| game.agents())
    }
}
