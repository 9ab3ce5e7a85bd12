//! Migrates a replay of version 1, which has no round 0 and no scores, as it is read.
//!
//! Engine revision 1 played all of them. When a correction changes how a game is set up or scored,
//! the old way must be kept here.

use ares_protocol::{AgentId, Roster};

use super::Header;
use crate::Session;
use crate::game::{Event, Rescues};
use crate::rules::ScoreRules;
use crate::world::World;

pub(super) fn add_round_zero(header: &mut Header, world: &World) {
    header.start = Session::from_header(header, world.clone()).header().start.clone();
}

/// Works out each round's scores from its events.
pub(crate) struct Scorer {
    roster: Roster,
    rules: ScoreRules,
    /// By team: its rescues, and how many of its agents are alive.
    teams: Vec<(Rescues, usize)>,
}

impl Scorer {
    /// `None` for a replay that has its own scores.
    pub fn of(header: &Header) -> Option<Self> {
        let roster = header.roster();
        let teams = roster.teams().map(|(_, ids)| (Rescues::default(), ids.len())).collect();
        (header.version == 1).then(|| Self { roster, rules: header.rules.score.clone(), teams })
    }

    /// By team, after the next round.
    pub fn scores_after(&mut self, events: &[Event]) -> Vec<u64> {
        for (team, (rescues, living)) in self.teams.iter_mut().enumerate() {
            let has =
                |id: &AgentId| self.roster.member(*id).is_some_and(|it| it.team.index() == team);
            for event in events {
                match event {
                    Event::Saved { people, alive, teams, .. }
                        if teams.iter().any(|it| it.index() == team) =>
                    {
                        rescues.add(*people, *alive)
                    }
                    Event::Scored { agent, points } if has(agent) => {
                        rescues.bonus += u64::from(*points)
                    }
                    Event::Died { agent, .. } | Event::Failed { agent } if has(agent) => {
                        *living = living.saturating_sub(1)
                    }
                    _ => {}
                }
            }
        }
        self.teams.iter().map(|(rescues, living)| rescues.points(*living, &self.rules)).collect()
    }
}
