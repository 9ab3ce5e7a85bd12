//! A finished tournament, as reports and gradebooks see it.

pub(crate) mod builds;
pub(crate) mod checksum;
pub mod folder;
pub(crate) mod integrity;
pub(crate) mod record;
pub mod stored;
pub mod verify;
mod version_1;

use std::path::Path;

use anyhow::Result;
use ares_wid::Problem;

use crate::plan::Plan;
use crate::results::folder::Folder;
pub use crate::results::record::Played;
use crate::results::record::{Record, Unusable, games_of};
pub use crate::scoring::standings::{Standing, Standings};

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
                Ok(Record { outcome, sides, .. }) => games.push(Played { slot, outcome, sides }),
                Err(why) => unusable.push(why),
            }
        }
        if !unusable.is_empty() {
            let (lost, planned) = (unusable.len(), unusable.len() + games.len());
            unusable.sort_by_key(|why| matches!(why, Unusable::Missing(_)));
            let named =
                String::from_iter(unusable.iter().take(MOST_NAMED).map(|it| format!("\n{it}")));
            let cure = folder.cure();
            let cause =
                format!("{lost} of its {planned} games are missing or damaged; {cure}{named}");
            return Err(Problem::new(folder.root().display(), cause).into());
        }
        let standings = crate::scoring::standings::rank(&plan, &games);
        Ok(Self { folder, plan, games, standings })
    }

    /// The position in the plan of the student team that `standing` is about.
    pub(crate) fn entry_of(&self, standing: &Standing) -> usize {
        let found = self.plan.students().find(|(_, entry)| entry.name() == standing.name);
        found.expect("standings are computed from the plan").0
    }

    /// The games that count for an entry, each with the side that it played on.
    pub(crate) fn games_of(&self, entry: usize) -> impl Iterator<Item = (&Played, usize)> {
        games_of(&self.games, entry)
    }

    /// Those games in the order by which feedback and `games.csv` number them.
    pub(crate) fn games_in_order(&self, entry: usize) -> Vec<(&Played, usize)> {
        let mut games = Vec::from_iter(self.games_of(entry));
        // Not by opponent, whose place in the class list would give its name away.
        games.sort_by_key(|&(Played { slot, outcome, .. }, side)| {
            (slot.world, slot.rules, slot.seed, side, outcome.teams[side].score)
        });
        games
    }

    /// Those that scored at all. The others say nothing about a world.
    pub(crate) fn working_teams(&self) -> impl Iterator<Item = &Standing> {
        self.standings.teams.iter().filter(|team| team.score > 0.0)
    }
}
