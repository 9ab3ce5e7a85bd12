//! The police clear what others have asked for, then any other blockade, and search the town.

use ares_protocol::{Action, Fact, Turn};

use super::Behaviour;
use super::board::Topic;
use super::unit::Unit;

/// Prices, in rounds.
const UNASKED: u32 = 14;
const EACH_COLLEAGUE: u32 = 10;
const SEARCHING: u32 = 16;
/// What a blockade on the way costs. It is little, since clearing it is useful too.
const DELAY: u8 = 5;

pub struct Police;

impl Behaviour for Police {
    fn act(&mut self, me: &mut Unit, _: &Turn) -> Action {
        let blockade_ahead = |me: &Unit| {
            me.next_step().filter(|&at| me.knows(Topic::Blockade, at) && at.distance(me.at) == 1)
        };
        // Work that has begun is finished.
        let is_at_work = blockade_ahead(me).is_some();
        let is_done = me.job.is_some_and(|job| job.at.distance(me.at) == 1 && !is_at_work);
        if !is_at_work && (is_done || me.needs_plan()) {
            let price = |at| {
                let unasked = if me.knows(Topic::Wanted, at) { 0 } else { UNASKED };
                (at, unasked + EACH_COLLEAGUE * me.ahead_at(at))
            };
            let blockades = Vec::from_iter(me.board.all(Topic::Blockade).map(|it| price(it.at)));
            me.plan(&blockades, Some(SEARCHING), DELAY);
        }
        match blockade_ahead(me) {
            Some(at) => Fact::placed("clear", at).into(),
            None => me.walk(),
        }
    }
}
