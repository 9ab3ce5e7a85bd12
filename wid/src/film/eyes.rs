//! The world as one agent has been told it: its briefing, and each cell as it last saw it.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Direction, Energy, Fact, GridKind, Layer, Location, Map, MapGrid};

use super::{Film, Trace, Verb};
use crate::Session;
use crate::families::Shown;
use crate::game::{Event, percepts};
use crate::rules::SurvivorFigure;

pub struct Eyes {
    pub agent: AgentId,
    round: u32,
    briefing: Map,
    last_seen: BTreeMap<Location, LastSeen>,
    /// Under a rule family, the last round after which it had a turn on each cell.
    stands: BTreeMap<Location, u32>,
}

#[derive(Clone, Copy)]
struct LastSeen {
    round: u32,
    manner: Manner,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Beside,
    Upon,
    ObservedFrom(Location),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known {
    pub briefed: MapGrid,
    pub seen: Option<Sighting>,
    /// As briefed, or as it last had them in sight.
    pub features: Vec<Fact>,
    /// The last round after which the cell was within `observe.sight`.
    pub sighted: Option<u32>,
    /// The cell's top layer as it is now, under rules that tell it to all.
    pub public_top: Option<Option<Layer>>,
}

impl Known {
    pub fn kind(&self) -> GridKind {
        self.seen.as_ref().map_or(self.briefed.kind, |seen| seen.kind)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The round whose result showed it.
    pub round: u32,
    pub kind: GridKind,
    pub move_cost: Energy,
    pub top: Option<Layer>,
    /// Only standing on a cell or observing it gives them.
    pub signals: Option<Vec<Energy>>,
    /// Seen from afar, and so distorted.
    pub observed: bool,
}

impl Trace {
    /// The cell whose life signals the agent got by this turn.
    fn focus(&self) -> Option<(Location, Manner)> {
        match self.look.map(|look| (look.verb, look.at))? {
            (Verb::Move | Verb::Dig | Verb::Save, _) => Some((self.at, Manner::Upon)),
            (Verb::Observe, at) => Some((at?, Manner::ObservedFrom(self.at))),
            (Verb::Blind, _) => None,
        }
    }
}

impl Film {
    /// The cell that `agent` stood on or observed in `round`, as its result showed it.
    pub fn told(&self, agent: AgentId, round: u32) -> Option<(Location, Sighting)> {
        let index = (round as usize).checked_sub(1)? * self.header.agents.len() + agent.index();
        let (at, manner) = self.traces.get(index)?.focus()?;
        self.world()
            .contains(at)
            .then(|| (at, self.sighting(agent, at, LastSeen { round, manner })))
    }

    fn sighting(&self, agent: AgentId, at: Location, seen: LastSeen) -> Sighting {
        let LastSeen { round, manner } = seen;
        let (grid, seed) = (self.grid_after(round, at), self.header.seed);
        let (mut move_cost, mut top, mut signals) =
            (grid.move_cost, grid.top(), percepts::signals(&grid, at, seed, round));
        if let Manner::ObservedFrom(from) = manner {
            let rules = &self.header.rules.observe;
            let observer = percepts::Observer { id: agent, from, seed, round, rules };
            observer.distort(at, &mut move_cost, top.as_mut(), &mut signals);
        }
        Sighting {
            round,
            kind: grid.kind,
            move_cost,
            top,
            signals: (manner != Manner::Beside).then_some(signals),
            observed: matches!(manner, Manner::ObservedFrom(_)),
        }
    }

    /// What `agent` has been told, the result of `round` included.
    pub fn eyes(&self, agent: AgentId, round: u32) -> Eyes {
        let mut last_seen = BTreeMap::new();
        let traces =
            self.traces.iter().skip(agent.index()).step_by(self.header.agents.len().max(1));
        for (round, trace) in (1..=round).zip(traces) {
            let Some((at, manner)) = trace.focus() else { continue };
            if manner == Manner::Upon {
                let beside = LastSeen { round, manner: Manner::Beside };
                last_seen.extend(Direction::AROUND.map(|direction| (at.step(direction), beside)));
            }
            last_seen.insert(at, LastSeen { round, manner });
        }
        let stands = self.stands(agent, round);
        let restarted = self.restarted.get_or_init(|| {
            let world = self.header.read_world().expect("it was read when the film began");
            Session::from_header(&self.header, world)
        });
        Eyes { agent, round, briefing: restarted.game().map_for(agent), last_seen, stands }
    }

    fn stands(&self, agent: AgentId, round: u32) -> BTreeMap<Location, u32> {
        if self.header.rules.is_classic() {
            return BTreeMap::new();
        }
        // The round in which it leaves the game is followed by no turn.
        let left = self.events_until(round).iter().find(|(_, event)| {
            matches!(event, Event::Died { agent: who, .. } | Event::Failed { agent: who } if *who == agent)
        });
        let traces = self.traces.iter().skip(agent.index()).step_by(self.header.agents.len());
        let places = [self.header.start.agents[agent.index()].0]
            .into_iter()
            .chain(traces.map(|trace| trace.at));
        let mut stands = BTreeMap::new();
        stands.extend(places.zip(0..=left.map_or(round, |(last, _)| last - 1)));
        stands
    }
}

impl Eyes {
    /// The map that the agent got before the first round.
    pub fn briefing(&self) -> &Map {
        &self.briefing
    }

    /// `at` is on the map.
    pub fn grid(&self, film: &Film, at: Location) -> Known {
        let sighted = self.last_in_sight(at, film.header.rules.observe.sight as i32);
        let mut features = film.features_after(sighted.unwrap_or(0), at);
        features.retain(|feature| sighted.is_some() || Shown::of(feature).is_briefed());
        Known {
            features,
            sighted,
            public_top: film.header.rules.survey.on.then(|| film.grid_after(self.round, at).top()),
            briefed: self.briefing.grids[film.world().offset(at)],
            seen: self.last_seen.get(&at).map(|&seen| film.sighting(self.agent, at, seen)),
        }
    }

    fn last_in_sight(&self, at: Location, sight: i32) -> Option<u32> {
        let across = |row| Location::new(row, at.col - sight)..=Location::new(row, at.col + sight);
        let near = (at.row - sight..=at.row + sight).flat_map(|row| self.stands.range(across(row)));
        near.map(|(_, round)| *round).max()
    }

    /// The largest figure that distortion alone could have put on the briefing's map.
    pub fn noise(&self, film: &Film) -> u32 {
        let rules = &film.header.rules.briefing;
        let largest = self.briefing.grids.iter().map(|cell| cell.survivors).max().unwrap_or(0);
        if rules.survivors != SurvivorFigure::LifeEnergy {
            0
        } else {
            (u64::from(largest) * u64::from(rules.distortion_percent) / 100) as u32
        }
    }
}
