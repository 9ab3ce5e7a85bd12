//! Games that were played, as a whole and from one team's side.

use std::path::Path;

use ares_files::load;
use ares_wid::Problem;
use ares_wid::game::Event;
use ares_wid::outcome::{AgentOutcome, Fate, Outcome, TeamOutcome};
use ares_wid::replay::Entry;
use serde::{Deserialize, Serialize};

use super::history::History;
use crate::plan::{Plan, Slot};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rescues {
    /// People taken out for points and other things scored, and the sum of their rounds.
    pub rescues: u64,
    pub rescue_rounds: u64,
}

/// A game without its logs.
#[derive(Clone)]
pub struct Played {
    pub slot: Slot,
    pub outcome: Outcome,
    pub sides: Vec<Rescues>,
    pub history: Option<History>,
}

/// A game from one team's side.
#[derive(Clone, Copy)]
pub struct TeamGame<'a> {
    pub played: &'a Played,
    pub side: usize,
}

pub fn lasted_a_round(agent: &AgentOutcome) -> bool {
    agent.status != Fate::Failed || agent.round > Some(1)
}

/// The games of each entry of the plan.
pub fn games_by_entry<'a>(plan: &Plan, games: &'a [Played]) -> Vec<Vec<TeamGame<'a>>> {
    let mut by_entry = vec![Vec::new(); plan.entries.len()];
    for played in games {
        for (side, &entry) in played.slot.entries.iter().enumerate() {
            by_entry[entry].push(TeamGame { played, side });
        }
    }
    by_entry
}

impl<'a> TeamGame<'a> {
    pub fn points(self) -> u64 {
        self.played.outcome.teams[self.side].score
    }

    /// Whether its agents are known to have done nothing but sleep or stay put.
    pub fn is_idle(self) -> bool {
        self.played.history.as_ref().is_some_and(|it| it.has_acted.get(self.side) == Some(&false))
    }

    pub fn agents(self) -> impl Iterator<Item = &'a AgentOutcome> {
        self.played.outcome.teams[self.side].agents.iter()
    }

    pub fn agents_that_are(self, fate: Fate) -> impl Iterator<Item = &'a AgentOutcome> {
        self.agents().filter(move |agent| agent.status == fate)
    }

    pub fn deaths(self) -> u64 {
        self.agents_that_are(Fate::Dead).count() as u64
    }

    pub fn crashes(self) -> u64 {
        self.agents_that_are(Fate::Failed).count() as u64
    }

    pub fn overruns(self) -> u64 {
        self.agents().map(|agent| u64::from(agent.overruns)).sum()
    }

    pub fn stalls(self) -> u64 {
        self.agents().map(|agent| u64::from(agent.stalls)).sum()
    }
}

impl Rescues {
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
