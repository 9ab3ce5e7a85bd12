//! The first round in which each layer can go, if the whole team cared for nothing else.

use ares_protocol::{Action, Location};

use super::survey::{Site, Survey};
use super::toll::Toll;

const NEVER: u32 = u32::MAX;
/// Beyond this many start places, neighbours share one search of the map.
const SEARCHES: usize = 8;

/// By site, then by layer.
pub fn earliest_rounds(survey: &Survey, tolls: &[Toll; 2]) -> Vec<Vec<u32>> {
    let mut starts: Vec<_> = survey.starts().collect();
    starts.sort_unstable();
    let places: Vec<_> = starts.chunk_by(Location::eq).collect();
    let mut arrivals = vec![Vec::new(); survey.sites.len()];
    for party in places.chunks(places.len().div_ceil(SEARCHES).max(1)).map(<[_]>::concat) {
        let walks = tolls.each_ref().map(|toll| (toll, toll.walks_from(survey, &party)));
        for (site, arrivals) in survey.sites.iter().zip(&mut arrivals) {
            let [walking, recharging] = walks.each_ref().map(|(toll, walks)| {
                walks[site.at].and_then(|walk| toll.rounds_to_afford(walk)).unwrap_or(NEVER)
            });
            arrivals.push((walking.max(recharging), party.len()));
        }
    }
    survey.sites.iter().zip(arrivals).map(|(site, arrivals)| uncover(site, arrivals)).collect()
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
    let rounds = site.layers.iter().map(|chore| {
        let shares_the_round = chore.action == &Action::Save
            && diggers.is_some_and(|diggers| gathered(diggers + 1) <= round);
        if !shares_the_round {
            round = round.saturating_add(1).max(gathered(chore.agents));
        }
        diggers = (chore.action == &Action::Dig).then_some(chore.agents);
        round
    });
    rounds.collect()
}
