//! The first round in which each layer can be removed, if the whole team did nothing else.

use ares_protocol::{Action, Location};

use super::measure::Measure;
use super::start::{GameStart, Site};

const NEVER: u32 = u32::MAX;
/// Beyond this many start places, neighbours share one search of the map.
const SEARCHES: usize = 8;

/// The rounds are listed by site, then by layer.
pub fn earliest_rounds(start: &GameStart, measures: &[Measure; 2]) -> Vec<Vec<u32>> {
    let mut starts: Vec<_> = start.starts().collect();
    starts.sort_unstable();
    let places: Vec<_> = starts.chunk_by(Location::eq).collect();
    let mut arrivals = vec![Vec::new(); start.sites.len()];
    for group in places.chunks(places.len().div_ceil(SEARCHES).max(1)).map(<[_]>::concat) {
        let walks = measures.each_ref().map(|measure| (measure, measure.walks_from(start, &group)));
        for (site, arrivals) in start.sites.iter().zip(&mut arrivals) {
            let [walking, recharging] = walks.each_ref().map(|(measure, walks)| {
                walks[site.at].and_then(|walk| measure.rounds_to_afford(walk)).unwrap_or(NEVER)
            });
            arrivals.push((walking.max(recharging), group.len()));
        }
    }
    start.sites.iter().zip(arrivals).map(|(site, arrivals)| uncover(site, arrivals)).collect()
}

/// Each arrival is a number of rounds, and the agents that need at least that many.
fn uncover(site: &Site, mut arrivals: Vec<(u32, usize)>) -> Vec<u32> {
    arrivals.sort_unstable();
    let gathered = |wanted: usize| {
        let mut present = 0;
        let last = arrivals.iter().find(|(_, agents)| {
            present += agents;
            present >= wanted
        });
        last.map_or(NEVER, |(rounds, _)| rounds.saturating_add(1))
    };
    let (mut round, mut diggers) = (0_u32, None);
    let rounds = site.layers.iter().map(|removal| {
        let shares_the_round = removal.action == &Action::Save
            && diggers.is_some_and(|diggers| gathered(diggers + 1) <= round);
        if !shares_the_round {
            round = round.saturating_add(1).max(gathered(removal.agents));
        }
        diggers = (removal.action == &Action::Dig).then_some(removal.agents);
        round
    });
    rounds.collect()
}
