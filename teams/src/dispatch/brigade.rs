//! A brigade goes to the nearest fire that needs more brigades, and searches the town once all are out.

use ares_protocol::{Action, Briefing, Fact, Location, Turn};

use super::Behaviour;
use super::board::Topic;
use super::unit::Unit;
use crate::facts;
use crate::rules::number;

/// Prices, in rounds.
const EACH_COLLEAGUE: u32 = 6;
const SEARCHING: u32 = 90;
/// Jobs this near to each other are the same fire.
const SAME_FIRE: u32 = 6;

pub struct Brigade {
    range: u32,
}

impl Brigade {
    pub fn new(briefing: &Briefing) -> Self {
        Self { range: number(briefing, "fire.range") }
    }

    /// Smoke first, since one jet stops it. Then the coolest blaze, which goes out soonest.
    /// Colleagues choose alike, so their jets add up.
    fn target(&self, turn: &Turn) -> Option<Location> {
        let burning = turn.facts.iter().filter(|fact| fact.name == "smoke" || fact.name == "blaze");
        let ranked = burning.filter_map(|fact| Some((fact.number("heat"), fact.at?)));
        ranked.filter(|(_, at)| at.distance(turn.at) <= self.range).min().map(|(_, at)| at)
    }

    /// The places from which it could both see and reach a fire, with their prices.
    fn firing_places(&self, me: &Unit) -> Vec<(Location, u32)> {
        let reach = self.range.min(me.rules.sight).min(SAME_FIRE) as i32;
        let mine = me.job.map_or(u32::MAX, |job| job.arrival);
        let earlier = me.other_jobs().filter(|&(id, job)| (job.arrival, id) < (mine, me.id));
        let earlier = Vec::from_iter(earlier.map(|(_, job)| job.at));
        let mut firing_places = Vec::new();
        for fire in me.board.all(Topic::Fire).map(|report| report.at) {
            let brigades =
                earlier.iter().filter(|at| at.distance(fire) <= SAME_FIRE).count() as u32;
            // The brigade comes from outside, so the edge of the square is enough.
            for along in -reach..=reach {
                let rim = [(-reach, along), (reach, along), (along, -reach), (along, reach)];
                let places =
                    rim.map(|(down, right)| Location::new(fire.row + down, fire.col + right));
                firing_places.extend(places.map(|at| (at, EACH_COLLEAGUE * brigades)));
            }
        }
        firing_places
    }
}

impl Behaviour for Brigade {
    fn act(&mut self, me: &mut Unit, turn: &Turn) -> Action {
        let figure = |key| facts::badge(turn, "tank", key);
        let (water, capacity) = (figure("water"), figure("capacity"));
        if let Some(at) = self.target(turn).filter(|_| water > 0) {
            me.stay();
            return Fact::placed("extinguish", at).into();
        }
        if water < capacity && me.town.hydrants.iter().any(|at| at.distance(me.at) <= 1) {
            me.drop_plan();
            return Fact::new("refill").into();
        }
        if me.needs_plan() {
            let goals = match (water, capacity) {
                (_, 0) => Vec::new(),
                (0, _) => me.town.hydrants.iter().map(|&at| (at, 0)).collect(),
                _ => self.firing_places(me),
            };
            me.plan(&goals, Some(SEARCHING), me.wait_at_blockade());
            if !goals.is_empty() {
                me.ask_for_way();
            }
        }
        me.walk()
    }
}
