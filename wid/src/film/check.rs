//! Refuses a round that names what cannot exist, since frames use its places and ids as indexes.

use ares_protocol::{Drawing, Energy, Fact, Location, TeamId};

use super::{Film, Skimmed};
use crate::families::Feature;
use crate::game::Event;
use crate::{limits, replay};

/// Of a replay's lines, unpacked.
const MOST_BYTES: usize = 2 << 30;
const BAD_NAME: &str = "this round has a badge, reason or set with a name that no game gives";

impl Film {
    pub(super) fn check(&self, round: &Skimmed<'_>, bytes: usize) -> Result<(), String> {
        self.header.check_head_count(round.turns.len(), round.agents.len())?;
        self.check_state(&round.events, &round.agents, &round.scores)?;
        let mut sets = round.turns.iter().flat_map(|turn| turn.drawings.keys());
        if !sets.all(|set| Drawing::is_name(set.as_bytes())) {
            return Err(BAD_NAME.to_owned());
        }
        if self.bytes + bytes > MOST_BYTES {
            return Err(format!(
                "a viewer's limit is {} GiB of rounds, unpacked",
                MOST_BYTES >> 30
            ));
        }
        replay::check_length(self.rounds() + 1)
    }

    /// Checks the parts that round 0 has too.
    pub(super) fn check_state(
        &self,
        events: &[Event],
        agents: &[(Location, Energy)],
        scores: &[u64],
    ) -> Result<(), String> {
        if !events.iter().all(|event| self.could_happen(event))
            || !agents.iter().all(|(at, _)| self.world().contains(*at))
        {
            Err("this round names a place, agent or team that the game does not have".to_owned())
        } else if scores.len() != self.roster.teams().count() {
            Err("this round does not have one score for each team".to_owned())
        } else if !events.iter().all(is_well_named) {
            Err(BAD_NAME.to_owned())
        } else {
            Ok(())
        }
    }

    fn could_happen(&self, event: &Event) -> bool {
        let agents = self.header.agents.len();
        let on_map = |at: &Location| self.world().contains(*at);
        let is_team = |team: &TeamId| !self.roster().team(*team).is_empty();
        match event {
            Event::Dug { at, .. }
            | Event::Perished { at, .. }
            | Event::Removed { at, .. }
            | Event::Turned { at, .. } => on_map(at),
            Event::Restacked { at, layers } => on_map(at) && layers.len() <= limits::LAYERS,
            Event::Put { feature } => {
                let kind = Feature::named(&feature.name);
                feature.at.iter().all(on_map)
                    && kind.is_some_and(|kind| kind.form.check(feature).is_ok())
            }
            Event::Heard { from, by, .. } => by.iter().chain([from]).all(|id| id.index() < agents),
            Event::Saved { at, teams, .. } => on_map(at) && teams.iter().all(is_team),
            Event::Died { agent, .. }
            | Event::Failed { agent }
            | Event::Refused { agent, .. }
            | Event::Pinned { agent, .. }
            | Event::Unpinned { agent, .. }
            | Event::Scored { agent, .. } => agent.index() < agents,
            Event::Weakened { .. } => true,
        }
    }
}

fn is_well_named(event: &Event) -> bool {
    match event {
        Event::Pinned { badge, .. } => badge.is_well_named(),
        Event::Refused { why, .. } => Fact::is_name(why),
        _ => true,
    }
}
