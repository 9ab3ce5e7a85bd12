//! One team on a ladder: its build, its games and its score.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_kernel::Manifest;
use ares_protocol::AgentId;
use ares_runner::RunOptions;
use serde::{Deserialize, Serialize};

use super::Ladder;
use crate::course::private;
use crate::plan::{Entry, Plan, Slot, Start};
use crate::report;
use crate::results::Results;
use crate::results::folder::Folder;
use crate::results::record::Record;
use crate::scoring::marking::hundredths;
use crate::scoring::played::{Played, lasted_a_round};
use crate::scoring::standings::{self, Standing};
use crate::submission::without_cure;
use crate::tournament::{self, games};

pub struct Entrant {
    folder: Folder,
    /// The ladder's, with this team as its last entry.
    plan: Plan,
    missing: Vec<Slot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub standing: Standing,
    /// What the score earns on the course's curve, out of 100.
    pub mark: Option<f64>,
    pub mark_interval: Option<[f64; 2]>,
    /// In the order by which the feedback numbers them.
    pub games: Vec<GameRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRow {
    pub world: String,
    pub seed: u64,
    pub points: u64,
    pub offered: u64,
    pub crashes: u64,
    pub overruns: u64,
    /// From the entrant's folder.
    pub replay: PathBuf,
}

impl Ladder {
    /// Takes in and builds the one team of `download`. Games that `out` already has still count.
    pub fn enter(&self, download: &Path, out: &Path, options: &RunOptions<'_>) -> Result<Entrant> {
        let (folder, _lock) = Folder::claim(out)?;
        let mut plan = self.plan_with(download, &folder)?;
        plan.confinement.hidden.extend(private::in_copies(&folder.submissions()));
        folder.write_worlds(&plan, &self.texts)?;
        let mut missing = Vec::new();
        for slot in own_slots(&plan) {
            missing.extend(Record::check_and_upgrade(&folder, &plan, &slot)?.map(|_| slot));
        }
        games::build_teams(&folder, &mut plan, &missing, options)?;
        folder.write_plan(&plan)?;
        Ok(Entrant { folder, plan, missing })
    }

    /// Works a score out from the games in `out`, and writes the team's feedback. `None` if a
    /// game is missing or damaged.
    pub fn score(&self, out: &Path) -> Result<Option<(Score, String)>> {
        let Ok((folder, plan)) = Folder::open(out) else { return Ok(None) };
        let mut games = self.references.games.clone();
        for slot in own_slots(&plan) {
            let record = Record::load(&folder, &plan, &slot).filter(|it| it.holds.is_empty());
            let Some(Record { outcome, sides, history, .. }) = record else { return Ok(None) };
            games.push(Played { slot, outcome, sides, history });
        }
        let standings = standings::rank(&plan, &games);
        let results = Results { folder, plan, games, standings };
        let team = results.teams().pop().context("the ladder's folder holds no team")?;
        let games = team.games.iter().map(|&game| {
            let (plan, slot) = (&results.plan, &game.played.slot);
            GameRow {
                world: plan.worlds[slot.world].name.clone(),
                seed: plan.seed(slot),
                points: game.points(),
                offered: plan.most_points(slot.world, slot.rules) as u64,
                crashes: game.crashes(),
                overruns: game.overruns() + game.stalls(),
                replay: Folder::replay(plan, slot),
            }
        });
        let mark = self.marking.as_ref().map(|marking| |score| hundredths(marking.mark(score)));
        let score = Score {
            standing: team.standing.clone(),
            mark: mark.map(|mark| mark(team.standing.score)),
            mark_interval: mark.map(|mark| team.standing.interval.map(mark)),
            games: games.collect(),
        };
        Ok(Some((score, report::on_a_ladder(&results, &team)?)))
    }
}

/// None for a team that cannot play.
fn own_slots(plan: &Plan) -> Vec<Slot> {
    let own = [plan.entries.len() - 1];
    plan.slots().into_iter().filter(|slot| slot.entries == own).collect()
}

impl Entrant {
    fn entry(&self) -> &Entry {
        self.plan.entries.last().expect("the plan has its team")
    }

    /// Why it cannot play, where the team itself can cure that.
    pub fn refusal(&self) -> Option<String> {
        match (&self.entry().submission.hash, &self.entry().start) {
            (Err(rejection), _) => Some(without_cure(rejection.reason())),
            (_, Start::Failed(reason)) => Some(reason.clone()),
            (_, Start::Held(reason))
                if Manifest::read(&self.folder.copy_of(self.entry())).is_err() =>
            {
                Some(without_cure(reason))
            }
            _ => None,
        }
    }

    /// Why it cannot play, where the fault may be the machine's.
    pub fn hold(&self) -> Option<&str> {
        self.entry().why_absent().filter(|_| self.refusal().is_none())
    }

    pub fn games_left(&self) -> usize {
        self.missing.len()
    }

    /// Plays the next game here, or with `sbatch` all that are left on Slurm.
    pub fn play(&mut self, sbatch: Option<&[String]>, options: &RunOptions<'_>) -> Result<()> {
        let now = self.missing.len().min(if sbatch.is_some() { usize::MAX } else { 1 });
        tournament::play(&self.folder, &mut self.plan, &self.missing[..now], sbatch, options)?;
        self.missing.drain(..now);
        Ok(())
    }

    /// Whether its first game was played, and no agent lasted through a round of it.
    pub fn fails_at_once(&self) -> bool {
        let first = own_slots(&self.plan).into_iter().next();
        let record = first.and_then(|slot| Record::load(&self.folder, &self.plan, &slot));
        record.is_some_and(|it| !it.outcome.teams[0].agents.iter().any(lasted_a_round))
    }

    /// Deletes the team's files and its build, which its games no longer need.
    pub fn finish(self) {
        for files in [self.folder.submissions(), self.folder.path("builds")] {
            let _ = fs::remove_dir_all(files);
        }
        self.folder.tidy();
    }
}

/// The start and the end of what each agent wrote in the game of this replay.
pub fn logs_of(replay: &Path) -> Result<BTreeMap<AgentId, String>> {
    let record: Record = serde_json::from_slice(&fs::read(replay.with_extension("json"))?)?;
    Ok(record.logs.iter().map(|(&agent, log)| (agent, report::without_scratch(log))).collect())
}
