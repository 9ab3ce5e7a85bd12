//! What is kept of one game, beside its replay.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use ares_protocol::AgentId;
use ares_wid::Problem;
use ares_wid::game::Event;
use ares_wid::outcome::{Outcome, TeamOutcome};
use ares_wid::replay::{Entry, Reader};
use serde::{Deserialize, Serialize};

use crate::folder::Folder;
use crate::plan::{Plan, Slot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub outcome: Outcome,
    /// Beside each team of the outcome.
    pub sides: Vec<Side>,
    /// The start and the end of each agent's log, if it has any.
    pub logs: BTreeMap<AgentId, String>,
    /// To notice a replay that a crash of the machine has cut short.
    pub replay_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    /// People taken out for points and other things scored, and the sum of their rounds.
    pub rescues: u64,
    pub rescue_rounds: u64,
}

impl Record {
    /// `None` for a game that is still to be played.
    pub fn load(folder: &Folder, plan: &Plan, slot: &Slot) -> Option<Self> {
        let replay = folder.path(Folder::replay(plan, slot));
        let record: Self =
            serde_json::from_slice(&fs::read(replay.with_extension("json")).ok()?).ok()?;
        let teams = slot.entries.len();
        let whole = record.outcome.teams.len() == teams && record.sides.len() == teams;
        (whole && replay.metadata().ok()?.len() == record.replay_bytes).then_some(record)
    }

    /// The record goes last: once it is there, the game counts as played.
    pub(crate) fn store(
        &self,
        folder: &Folder,
        plan: &Plan,
        slot: &Slot,
        replay: &Path,
    ) -> Result<()> {
        let place = Folder::replay(plan, slot);
        folder.move_in(replay, &place)?;
        folder.write(place.with_extension("json"), serde_json::to_vec(self)?)
    }
}

impl Side {
    pub(crate) fn read_all(replay: &Path, outcome: &Outcome) -> Result<Vec<Self>, Problem> {
        let mut reader = Reader::open(replay)?;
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
