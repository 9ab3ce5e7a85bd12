//! The first round in which each layer can go, if the whole team cared for nothing else.

use std::collections::VecDeque;

use ares_protocol::{Action, Location};

use super::survey::{Site, Survey};

const NEVER: u32 = u32::MAX;
/// Beyond this many start places, neighbours share one search of the map.
const SEARCHES: usize = 16;

/// By site, then by layer.
pub fn earliest_rounds(survey: &Survey) -> Vec<Vec<u32>> {
    let mut starts: Vec<_> = survey.starts().collect();
    starts.sort_unstable();
    let places: Vec<_> = starts.chunk_by(Location::eq).collect();
    let mut arrivals = vec![Vec::new(); survey.sites.len()];
    for party in places.chunks(places.len().div_ceil(SEARCHES).max(1)).map(<[_]>::concat) {
        let moves = moves_from(survey, &party);
        for (site, arrivals) in survey.sites.iter().zip(&mut arrivals) {
            arrivals.push((moves[survey.world().offset(site.at)], party.len()));
        }
    }
    survey.sites.iter().zip(arrivals).map(|(site, arrivals)| uncover(site, arrivals)).collect()
}

fn moves_from(survey: &Survey, starts: &[Location]) -> Vec<u32> {
    let world = survey.world();
    let mut moves = vec![NEVER; survey.area()];
    starts.iter().for_each(|&at| moves[world.offset(at)] = 0);
    let mut queue = VecDeque::from(starts.to_vec());
    while let Some(at) = queue.pop_front() {
        for next in survey.safe_around(at) {
            if moves[world.offset(next)] == NEVER {
                moves[world.offset(next)] = moves[world.offset(at)] + 1;
                queue.push_back(next);
            }
        }
    }
    moves
}

/// Each arrival is a number of moves, and the agents that need at least that many.
fn uncover(site: &Site, mut arrivals: Vec<(u32, usize)>) -> Vec<u32> {
    arrivals.sort_unstable();
    let gathered = |wanted: usize| {
        let mut present = 0;
        let last = arrivals.iter().find(|(_, agents)| {
            present += agents;
            present >= wanted
        });
        last.map_or(NEVER, |(moves, _)| moves.saturating_add(1))
    };
    let (mut round, mut diggers) = (0_u32, None);
    let rounds = site.layers.iter().map(|chore| {
        let shares_the_round = chore.action == Action::Save
            && diggers.is_some_and(|diggers| gathered(diggers + 1) <= round);
        if !shares_the_round {
            round = round.saturating_add(1).max(gathered(chore.agents));
        }
        diggers = (chore.action == Action::Dig).then_some(chore.agents);
        round
    });
    rounds.collect()
}
