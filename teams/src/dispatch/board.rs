//! What an agent has seen or been told. Of two reports on one thing, the later wins.

use std::collections::{BTreeMap, VecDeque};

use ares_protocol::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// 1 while it firing_places.
    Blockade,
    /// 1 for a blockade that is in the way of an ambulance or a brigade.
    Wanted,
    /// 1 while it burns.
    Fire,
    /// 1 while somebody calls from there.
    Call,
    /// The round in which that caller will die.
    Deadline,
    /// The ambulances that the rubble on top needs.
    Crew,
    /// 1 once somebody has been in the district with this corner.
    Searched,
}

/// In the order of [`Topic`], with their words on the radio.
pub const TOPICS: [(Topic, &str); 7] = [
    (Topic::Blockade, "blockade"),
    (Topic::Wanted, "wanted"),
    (Topic::Fire, "fire"),
    (Topic::Call, "call"),
    (Topic::Deadline, "deadline"),
    (Topic::Crew, "crew"),
    (Topic::Searched, "searched"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    pub topic: Topic,
    pub at: Location,
    pub figure: u32,
    pub round: u32,
}

#[derive(Default)]
pub struct Board {
    /// By topic: the reports whose figure is above 0.
    standing: [BTreeMap<Location, Report>; TOPICS.len()],
    /// By topic: the round in which a thing was found gone, so that old news cannot bring it back.
    gone: [BTreeMap<Location, u32>; TOPICS.len()],
    /// What this agent has still to tell.
    pub untold: VecDeque<Report>,
}

impl Board {
    /// Stores the report, and says whether it changed anything.
    pub fn store(&mut self, report: Report) -> bool {
        let Report { topic, at, figure, round } = report;
        let (standing, gone) = (&mut self.standing[topic as usize], &mut self.gone[topic as usize]);
        let known = standing.get(&at).map(|old| (old.figure, old.round));
        let known = known.or_else(|| Some((0, *gone.get(&at)?)));
        if known.is_some_and(|(_, latest)| latest > round) {
            return false;
        }
        if figure > 0 {
            standing.insert(at, report);
        } else {
            standing.remove(&at);
            gone.insert(at, round);
        }
        known.is_none_or(|(old, _)| old != figure)
    }

    /// Stores what the agent has seen itself, and queues it for the radio.
    pub fn observe(&mut self, report: Report) {
        if self.store(report) {
            self.untold.retain(|old| old.at != report.at || old.topic != report.topic);
            self.untold.push_back(report);
        }
    }

    pub fn figure(&self, topic: Topic, at: Location) -> Option<u32> {
        self.standing[topic as usize].get(&at).map(|report| report.figure)
    }

    pub fn all(&self, topic: Topic) -> impl Iterator<Item = &Report> {
        self.standing[topic as usize].values()
    }
}
