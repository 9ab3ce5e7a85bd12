//! A finished tournament, as reports and gradebooks see it.

use std::path::Path;

use anyhow::Result;
use ares_wid::Problem;
use ares_wid::outcome::Outcome;
use serde::{Deserialize, Serialize};

use crate::folder::Folder;
use crate::plan::{Plan, Scoring, Slot};
use crate::record::{Record, Side};

pub struct Results {
    pub folder: Folder,
    pub plan: Plan,
    /// Every game of the plan. Logs stay on disk: see [`Record::load`].
    pub games: Vec<Played>,
    pub standings: Standings,
}

pub struct Played {
    pub slot: Slot,
    pub outcome: Outcome,
    pub sides: Vec<Side>,
}

/// `standings.json`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    pub version: i64,
    pub scoring: Scoring,
    /// With a single seed, intervals have no width and no two teams can be told apart.
    pub seeds: usize,
    /// Every submission, best first.
    pub teams: Vec<Standing>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    /// Shared by teams with the same score and equally early rescues.
    pub rank: usize,
    pub score: f64,
    /// 95%, over the luck of the seeds.
    pub interval: [f64; 2],
    /// Whether its lead over the next team is within the luck of the seeds.
    pub level_with_next: bool,
    pub mean_rescue_round: Option<f64>,
    /// In the order of the plan's lists. `None` where nobody can be measured.
    pub by_world: Vec<Option<f64>>,
    pub by_rules: Vec<Option<f64>>,
    pub games: usize,
    pub games_depending_on_timing: usize,
    /// It could not play through no fault of its own, so its score is no basis for a mark.
    pub held: bool,
    pub submission: String,
    pub problems: Vec<String>,
}

impl Results {
    pub fn open(path: &Path) -> Result<Self> {
        let (folder, plan) = Folder::open(path)?;
        Self::gather(folder, plan)
    }

    pub(crate) fn gather(folder: Folder, plan: Plan) -> Result<Self> {
        let slots = plan.slots();
        let planned = slots.len();
        let load = |slot| {
            Record::load(&folder, &plan, &slot).map(|Record { outcome, sides, .. }| Played {
                slot,
                outcome,
                sides,
            })
        };
        let games: Vec<_> = slots.into_iter().filter_map(load).collect();
        if games.len() < planned {
            let cause = format!(
                "{} of its {planned} games are missing or damaged; run the tournament again to play them",
                planned - games.len()
            );
            return Err(Problem::new(folder.root().display(), cause).into());
        }
        let standings = crate::standings::rank(&plan, &games);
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

pub(crate) fn games_of(games: &[Played], entry: usize) -> impl Iterator<Item = (&Played, usize)> {
    games.iter().filter_map(move |game| {
        Some((game, game.slot.entries.iter().position(|&other| other == entry)?))
    })
}
