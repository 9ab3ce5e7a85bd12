//! The world as one agent has been told it: its briefing, and each grid as it last saw it.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Direction, Energy, Layer, Location, Map, MapGrid};

use super::{Film, Verb};
use crate::game::percepts;

pub struct Eyes {
    pub agent: AgentId,
    briefing: Map,
    glances: BTreeMap<Location, Glance>,
}

#[derive(Clone, Copy)]
struct Glance {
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The round whose result showed it.
    pub round: u32,
    pub move_cost: Energy,
    pub top: Option<Layer>,
    /// Only standing on a grid or observing it gives them.
    pub signals: Option<Vec<Energy>>,
    /// Seen from afar, and so distorted.
    pub observed: bool,
}

impl Film {
    /// What `agent` has been told, the result of `round` included.
    pub fn eyes(&self, agent: AgentId, round: u32) -> Eyes {
        let mut glances = BTreeMap::new();
        let traces =
            self.traces.iter().skip(agent.index()).step_by(self.header.agents.len().max(1));
        for (round, trace) in (1..=round).zip(traces) {
            let mut see = |at, manner| glances.insert(at, Glance { round, manner });
            match trace.look.map(|look| (look.verb, look.at)) {
                Some((Verb::Move | Verb::Dig | Verb::Save, _)) => {
                    for direction in Direction::AROUND {
                        see(trace.at.step(direction), Manner::Beside);
                    }
                    see(trace.at, Manner::Upon);
                }
                Some((Verb::Observe, Some(at))) => {
                    see(at, Manner::ObservedFrom(trace.at));
                }
                _ => {}
            }
        }
        Eyes { agent, briefing: self.start.map_for(agent), glances }
    }
}

impl Eyes {
    /// `at` is on the map.
    pub fn grid(&self, film: &Film, at: Location) -> Known {
        let sighting = |&Glance { round, manner }: &Glance| {
            let (grid, seed) = (film.grid_after(round, at), film.header.seed);
            let (mut move_cost, mut top, mut signals) =
                (grid.move_cost, grid.top(), percepts::signals(&grid, at, seed, round));
            if let Manner::ObservedFrom(from) = manner {
                let observer = percepts::Observer {
                    id: self.agent,
                    from,
                    seed,
                    round,
                    rules: &film.header.rules.observe,
                };
                observer.distort(at, &mut move_cost, top.as_mut(), &mut signals);
            }
            let observed = matches!(manner, Manner::ObservedFrom(_));
            Sighting {
                round,
                move_cost,
                top,
                signals: (manner != Manner::Beside).then_some(signals),
                observed,
            }
        };
        Known {
            briefed: self.briefing.grids[film.world().offset(at)],
            seen: self.glances.get(&at).map(sighting),
        }
    }

    pub fn briefing(&self) -> &Map {
        &self.briefing
    }
}
