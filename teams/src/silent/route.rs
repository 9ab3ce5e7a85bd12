//! Where a guide goes next: the first leg of the best tour of the sites that it knows.

use ares_protocol::Location;

use super::knowledge::Knowledge;
use super::meeting::{Entry, Meeting};
use crate::search::Search;

/// A search ends after this many cells if it has found work, and after the second figure anyway.
const SEARCHED: (usize, usize) = (1000, 20_000);
/// The most sites that a tour is chosen from, and the most tours that are kept at each length.
const SITES: usize = 16;
const TOURS: usize = 12;
/// A cell with at least this chance of life is a site. Others are only tried on the way.
const SITE_CHANCE: f32 = 0.3;
/// A rescue that is this many rounds away counts half.
const PATIENCE: f32 = 50.0;
/// The rounds that a rescue takes.
const WORK: f32 = 2.5;
/// The rounds of detour that one expected person is worth.
const DETOUR: f32 = 2.0;
/// The rounds for each cell of straight distance between two sites.
const PACE: f32 = 1.5;
/// What energy counts for while there is more than the game takes.
const SPARE_PRICE: f32 = 0.1;
/// The weight of the present goal, so that two equal goals do not take turns.
const LOYALTY: f32 = 1.03;
/// Before the meeting, what it is worth to find people whom only the crew can dig out.
const SCOUTING: f32 = 0.3;
/// For a site that is under this many rounds away, an agent comes as much too late to the meeting.
const LATENESS: f32 = 4.0;
/// How much the odds that another crew has emptied a cell grow with each round since it was seen.
const RIVALRY: f32 = 0.01;

#[derive(Default)]
pub struct Route {
    /// The cells to enter, from the last to the first.
    pub steps: Vec<Location>,
    /// The sites of the tour, in order. Empty if the route only leads to a cell worth trying.
    pub sites: Vec<Location>,
    /// The sites that the tour was chosen from.
    pub choices: Vec<Location>,
    /// Of the cells that are no sites, the one that is most worth a visit.
    pub best_try: Option<Location>,
}

pub struct Planner<'a> {
    pub known: &'a Knowledge,
    pub meeting: &'a Meeting,
    pub from: Location,
    pub crew_size: usize,
    /// Whether the route must leave time to reach the meeting.
    pub is_gathering: bool,
    pub has_spare_energy: bool,
    pub former_goal: Option<Location>,
}

#[derive(Clone, Copy)]
struct Stop {
    at: Location,
    worth: f32,
    /// The rounds to get there, with the sleep that the walk makes necessary.
    rounds: f32,
}

#[derive(Clone, Copy, Default)]
struct Tour {
    order: [u8; SITES],
    length: usize,
    rounds: f32,
    worth: f32,
}

impl Planner<'_> {
    pub fn plan(&self) -> Route {
        let (known, rules) = (self.known, &self.known.rules);
        let (now, later) = (known.worth(self.crew_size), known.worth(self.meeting.members.len()));
        let worth = |at: Location| {
            let cell = &known.cells[at];
            let scouts = self.is_gathering && !cell.is_heard && known.chance(cell) < SITE_CHANCE;
            let found = if scouts { SCOUTING * later(cell) } else { 0.0 };
            let age = (known.round - cell.seen.unwrap_or(0)) as f32;
            let rivalry = if self.meeting.has_other_crews() { RIVALRY } else { 0.0 };
            (now(cell) + found) * self.meeting.claim(at) / (1.0 + rivalry * age)
        };
        // Costs are in hundredths of a round. The second figure leaves out the worth of the way.
        let price = if self.has_spare_energy { SPARE_PRICE } else { 1.0 };
        let per_energy = 100.0 * price / rules.round_price().0 as f32;
        let mut search = Search::new(known.cells.size(), [(self.from, (0, 0))], |so_far, at| {
            let (cost, time): (u32, u32) = so_far;
            let cell = &known.cells[at];
            (cell.is_open && cell.cost < rules.max_energy.0).then(|| {
                let step = 100.0 + per_energy * cell.cost.saturating_sub(1) as f32;
                let gain = (100.0 * DETOUR * worth(at)).min(80.0);
                (cost.saturating_add((step - gain) as u32), time.saturating_add(step as u32))
            })
        });
        let (mut sites, mut best_try) = (Vec::new(), None::<(f32, Location)>);
        for (count, (at, (_, time))) in search.by_ref().enumerate().skip(1).take(SEARCHED.1) {
            if count > SEARCHED.0 && (best_try.is_some() || !sites.is_empty()) {
                break;
            }
            let stop = Stop { at, worth: worth(at), rounds: time as f32 / 100.0 };
            let rate = self.gain(&stop, stop.rounds) / stop.rounds;
            if rate > 0.0 && known.chance(&known.cells[at]) >= SITE_CHANCE {
                sites.push((rate, stop));
            } else if rate > best_try.map_or(0.0, |(best, _)| best) {
                best_try = Some((rate, at));
            }
        }
        sites.sort_by(|a, b| b.0.total_cmp(&a.0));
        let stops = Vec::from_iter(sites.iter().take(SITES).map(|site| site.1));
        let (sites, choices) = (self.best_tour(&stops), stops.iter().map(|stop| stop.at).collect());
        let best_try = best_try.map(|(_, at)| at);
        let goal = sites.first().copied().or(best_try);
        Route {
            steps: goal.map_or(Vec::new(), |goal| search.steps_back(goal).collect()),
            sites,
            choices,
            best_try,
        }
    }

    /// What it is worth to arrive at `stop` in `rounds` from now.
    fn gain(&self, stop: &Stop, rounds: f32) -> f32 {
        if stop.worth == 0.0 {
            return 0.0;
        }
        let (known, cell) = (self.known, &self.known.cells[stop.at]);
        let arrival = known.round as f32 + rounds;
        if self.is_gathering {
            // A crew that knows its members waits, and loses less than a site close by is worth.
            let is_close = known.chance(cell) >= SITE_CHANCE && rounds < LATENESS;
            let work =
                if is_close && self.meeting.entry == Entry::ByIds { -LATENESS } else { -1.0 };
            let back = self.meeting.moves_from(stop.at).unwrap_or(0) as f32;
            if (arrival + work + back).floor() > self.meeting.round as f32 {
                return 0.0;
            }
        }
        // Where the walk was priced too high, the last rescue of a game is still worth a try.
        let saved = (arrival + 1.0).min(known.round as f32 + rounds * 0.85 + 1.5);
        stop.worth * known.survival(cell, saved) / (1.0 + rounds / PATIENCE)
    }

    /// A beam search: each tour that is kept is made longer by each site that it lacks.
    fn best_tour(&self, sites: &[Stop]) -> Vec<Location> {
        let (mut best, mut tours) = (Tour::default(), vec![Tour::default()]);
        while !tours.is_empty() {
            let mut longer = Vec::new();
            for tour in &tours {
                let visited = &tour.order[..tour.length];
                for (index, site) in (0..).zip(sites).filter(|(index, _)| !visited.contains(index))
                {
                    let (walk, weight) = match visited.last() {
                        Some(&last) => {
                            (PACE * sites[usize::from(last)].at.distance(site.at) as f32, 1.0)
                        }
                        None if self.former_goal == Some(site.at) => (site.rounds, LOYALTY),
                        None => (site.rounds, 1.0),
                    };
                    let gain = weight * self.gain(site, tour.rounds + walk);
                    if gain > 0.0 {
                        let mut next = *tour;
                        next.order[next.length] = index;
                        next.length += 1;
                        next.rounds += walk + WORK;
                        next.worth += gain;
                        best = if next.worth > best.worth { next } else { best };
                        longer.push(next);
                    }
                }
            }
            let promise = |tour: &Tour| tour.worth / (tour.rounds + WORK);
            longer.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
            longer.truncate(TOURS);
            tours = longer;
        }
        best.order[..best.length].iter().map(|&index| sites[usize::from(index)].at).collect()
    }
}
