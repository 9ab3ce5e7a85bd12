//! What feedback needs of a game beside its outcome: who died when, and what was left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ares_files::load;
use ares_protocol::{Action, AgentId, Direction, Location};
use ares_wid::Problem;
use ares_wid::game::Event;
use ares_wid::outcome::Outcome;
use ares_wid::replay::{Entry, Reader, RoundRecord};
use serde::{Deserialize, Serialize};

/// It holds no place, so it may be told while the worlds are hidden.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// The people who were dead before the first round.
    pub dead_at_start: u64,
    /// Each round in which people died on the map, and how many.
    pub perished: Vec<(u32, u64)>,
    /// The prizes that were still on the map at the end, by their noun.
    pub prizes_left: BTreeMap<String, u64>,
    /// By side, whether some agent gave an action other than sleeping or staying put.
    pub has_acted: Vec<bool>,
}

impl History {
    pub(crate) fn read(replay: &Path, outcome: &Outcome) -> Result<Self, Problem> {
        let mut reader = load::replay(replay)?;
        let mut history = Self {
            dead_at_start: reader.world.census().dead,
            has_acted: vec![false; outcome.teams.len()],
            ..Self::default()
        };
        let mut prizes = Prizes::at_start(&reader);
        while let Some(Entry::Round(round)) = reader.next_entry()? {
            prizes.follow(&round.events);
            let perished = round.events.iter().map(|event| match event {
                Event::Perished { people, .. } => *people,
                _ => 0,
            });
            if let people @ 1.. = perished.sum::<u64>() {
                history.perished.push((round.round, people));
            }
            for (team, has_acted) in outcome.teams.iter().zip(&mut history.has_acted) {
                *has_acted |= team.agents.iter().any(|agent| acts(&round, agent.id));
            }
        }
        history.prizes_left = prizes.counts();
        Ok(history)
    }
}

fn acts(round: &RoundRecord, agent: AgentId) -> bool {
    let action = round.turns.get(agent.index()).and_then(|turn| turn.orders.action.as_ref());
    !matches!(action, None | Some(Action::Sleep | Action::Move { direction: Direction::StayPut }))
}

/// Where the prizes of each noun lie.
struct Prizes(BTreeMap<&'static str, BTreeSet<Location>>);

impl Prizes {
    fn at_start(Reader { header, world, .. }: &Reader) -> Self {
        let nouns = header.rules.prizes().map(|prize| prize.noun);
        let mut prizes =
            Self(nouns.map(|noun| (noun, world.features.places(noun).collect())).collect());
        prizes.follow(&header.start.events);
        prizes
    }

    fn follow(&mut self, events: &[Event]) {
        for (&noun, places) in &mut self.0 {
            for event in events {
                match event {
                    Event::Put { feature } if feature.name == noun => places.extend(feature.at),
                    Event::Removed { at, feature } if *feature == noun => _ = places.remove(at),
                    _ => {}
                }
            }
        }
    }

    fn counts(self) -> BTreeMap<String, u64> {
        self.0.into_iter().map(|(noun, places)| (noun.to_owned(), places.len() as u64)).collect()
    }
}
