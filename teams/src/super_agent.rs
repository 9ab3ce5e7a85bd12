//! The winner of the course of 2002: the agents meet, and from then on act as one.
//!
//! They all draw the same tour from the same map, so they have only two things to say: where
//! they start, and that one of them needs sleep.

use std::collections::VecDeque;

use ares_protocol::{Action, AgentId, Location};
use serde::{Deserialize, Serialize};

use crate::battery::way_to_charger;
use crate::belief::{Cell, Evidence};
use crate::cells::Cells;
use crate::path::{Path, Pricing};
use crate::rescuer::{PATIENCE, Rescuer};
use crate::safety::LOOK;
use crate::strategy::{Draft, Strategy};

const MOST_STOPS: usize = 400;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Start(Location),
    /// Sent only where each agent has a map of its own. All follow the tour of the lowest id.
    Tour(VecDeque<Location>),
    SleepUntil(u32),
}

#[derive(Default)]
pub struct SuperAgent {
    /// The next stop is first. The very first is the meeting place.
    tour: VecDeque<Location>,
    guide: Option<AgentId>,
    /// Where the teammates start that can reach the meeting place.
    starts: Vec<Location>,
    has_spoken: bool,
    has_met: bool,
    sleep_until: Option<u32>,
}

impl Strategy for SuperAgent {
    type Note = Note;

    fn prepare(&mut self, me: &Rescuer) {
        self.tour = tour(me);
    }

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, note: Note) {
        match note {
            Note::Start(at) if me.can_reach(at) => self.starts.push(at),
            Note::Tour(tour)
                if from < self.guide.unwrap_or(me.belief.id)
                    && tour.iter().all(|&stop| me.can_reach(stop)) =>
            {
                (self.tour, self.guide) = (tour, Some(from));
            }
            Note::SleepUntil(round) if self.has_met => {
                self.sleep_until = self.sleep_until.max(Some(round));
            }
            _ => {}
        }
    }

    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Note>) -> Action {
        if !std::mem::replace(&mut self.has_spoken, true) {
            self.starts.push(me.belief.at);
            draft.notes.push(Note::Start(me.belief.at));
            if !me.belief.rules.map_is_shared {
                draft.notes.push(Note::Tour(self.tour.clone()));
            }
            return me.belief.first_look().unwrap_or(Action::Sleep);
        }
        me.belief
            .first_look()
            .or_else(|| self.meet(me))
            .or_else(|| self.sleep(me, draft))
            .or_else(|| self.follow_tour(me))
            .unwrap_or_else(|| me.battery.rest(&me.belief))
    }
}

impl SuperAgent {
    fn meet(&mut self, me: &mut Rescuer) -> Option<Action> {
        let place = *self.tour.front().filter(|_| !self.has_met)?;
        let here = me.belief.here();
        let is_light_work = here.evidence == Evidence::Strong && here.lift() == 1;
        let farthest = self.starts.iter().map(|start| start.distance(place)).max().unwrap_or(0);
        let all_here = here.teammates as usize >= self.starts.len();
        let action = if here.at == place && (all_here || me.belief.round > 3 * farthest + PATIENCE)
        {
            None
        } else if let Some(work) = is_light_work.then(|| me.work()).flatten() {
            Some(work)
        } else if me.belief.at == place {
            me.battery.approve(&me.belief, LOOK)
        } else {
            me.walk_to(place)
        };
        self.has_met = action.is_none();
        action
    }

    /// All sleep when one is low, on a charging cell if the rules ask for that.
    fn sleep(&mut self, me: &mut Rescuer, draft: &mut Draft<Note>) -> Option<Action> {
        if self.sleep_until.is_none() {
            let (level, belief) = (me.needed_charge()?, &me.belief);
            let way = way_to_charger(belief, belief.at)?;
            let rounds = (level + way.energy() - belief.energy).0 / belief.rules.net_charge();
            let until = belief.round + 1 + way.moves() + rounds;
            self.sleep_until = Some(until);
            draft.notes.push(Note::SleepUntil(until));
        }
        if self.sleep_until.take_if(|until| me.belief.round >= *until).is_some() {
            me.battery.charge_to(None);
            return None;
        }
        me.battery.charge_to(Some(me.belief.rules.max_energy));
        Some(me.battery.rest(&me.belief))
    }

    fn follow_tour(&mut self, me: &mut Rescuer) -> Option<Action> {
        while let Some(&stop) = self.tour.front() {
            me.set_site(Some(stop));
            if let Some(action) = me.pursue() {
                return Some(action);
            }
            self.tour.pop_front();
        }
        // Past the tour's end, they go by what they have seen together.
        me.pursue().or_else(|| {
            let nearest = me.may_search().then(|| me.candidates(1).pop()).flatten();
            if nearest.is_none() {
                me.search_later();
            }
            me.set_site(nearest.map(|candidate| candidate.site));
            me.pursue()
        })
    }
}

/// The tour starts on the cell with most life. Each next stop is the nearest cell with more than
/// half the mean life of those that are left.
fn tour(me: &Rescuer) -> VecDeque<Location> {
    let belief = &me.belief;
    let is_stop = |cell: &&Cell| cell.evidence == Evidence::Strong && me.can_reach(cell.at);
    let mut left = Cells::filled(belief.cells.size(), 0);
    let (mut count, mut total) = (0, 0);
    for cell in belief.cells.iter().filter(is_stop) {
        left[cell.at] = u64::from(cell.life);
        (count, total) = (count + 1, total + u64::from(cell.life));
    }
    let mut next =
        belief.cells.iter().filter(is_stop).max_by_key(|cell| cell.life).map(|cell| cell.at);
    let mut tour = VecDeque::new();
    while let Some(stop) = next {
        tour.push_back(stop);
        (count, total) = (count - 1, total - std::mem::take(&mut left[stop]));
        if count == 0 || tour.len() >= MOST_STOPS.min(belief.rules.rounds as usize) {
            break;
        }
        let has_enough = |cell: &Cell| left[cell.at] > total / count / 2;
        next = Path::cheapest(belief, stop, Pricing::Timely, has_enough).map(|way| way.goal);
    }
    tour
}
