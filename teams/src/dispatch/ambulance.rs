//! An ambulance goes to the nearest caller that nobody has taken and that can still be saved.

use std::collections::BTreeSet;

use ares_protocol::{Action, ActionResult, Briefing, Fact, Layer, Location, Turn};

use super::Behaviour;
use super::board::Topic;
use super::unit::Unit;
use crate::rules::number;

/// Prices, in rounds. Joining a colleague who waits at heavy rubble has none.
const ALONE: u32 = 16;
/// Added for a caller who is in no hurry.
const UNHURRIED: u32 = 12;
const SEARCHING: u32 = 40;
const PUT_OFF: u32 = 80;
/// How long it waits at heavy rubble for an answer, and then for those who answered.
const PATIENCE: u32 = 10;
const LONG_PATIENCE: u32 = 45;
/// The least that digging, loading and unloading take.
const HANDLING: u32 = 4;

pub struct Ambulance {
    colleagues: u32,
    /// Callers under heavy rubble, for whom no help came.
    put_off: BTreeSet<Location>,
    waited: u32,
    was_loaded: bool,
}

impl Behaviour for Ambulance {
    fn act(&mut self, me: &mut Unit, turn: &Turn) -> Action {
        self.listen(me, turn);
        let is_loaded = turn.facts.iter().any(|fact| fact.name == "load");
        if std::mem::replace(&mut self.was_loaded, is_loaded) != is_loaded {
            me.drop_plan();
        }
        if is_loaded { carry(me) } else { self.fetch(me, turn) }
    }
}

fn carry(me: &mut Unit) -> Action {
    if me.town.refuges.contains(&me.at) {
        return Fact::new("unload").into();
    }
    if me.needs_plan() {
        let refuges = Vec::from_iter(me.town.refuges.iter().map(|&at| (at, 0)));
        me.plan(&refuges, None, me.wait_at_blockade());
        me.ask_for_way();
    }
    me.walk()
}

/// The top layer under the agent, if its last action showed it.
fn top(turn: &Turn) -> Option<Layer> {
    match turn.result.as_ref()? {
        ActionResult::Move(seen) | ActionResult::Dig(seen) => Some(seen.here.top?.layer),
        _ => None,
    }
}

impl Ambulance {
    pub fn new(briefing: &Briefing) -> Self {
        let colleagues = number(briefing, "roles.ambulances").saturating_sub(1);
        Self { colleagues, put_off: BTreeSet::new(), waited: 0, was_loaded: false }
    }

    fn listen(&self, me: &mut Unit, turn: &Turn) {
        for call in turn.facts.iter().filter(|fact| fact.name == "call") {
            let loss = call.number("damage").unwrap_or(0) + me.rules.decay;
            let left = call.number("energy").and_then(|energy| energy.checked_div(loss));
            let deadline = left.map_or(u32::MAX, |left| me.round + left).min(me.rules.rounds);
            if let Some(at) = call.at {
                me.observe(Topic::Deadline, at, deadline);
            }
        }
        if let Some(layer) = top(turn) {
            let crew = if let Layer::Rubble { agents: crew @ 2.., .. } = layer { crew } else { 0 };
            if crew > 0 || me.knows(Topic::Crew, me.at) {
                me.observe(Topic::Crew, me.at, crew);
            }
        }
    }

    fn fetch(&mut self, me: &mut Unit, turn: &Turn) -> Action {
        let is_held_up = me.job.is_some_and(|job| job.at == me.at) && me.knows(Topic::Crew, me.at);
        self.waited = if is_held_up { self.waited + 1 } else { 0 };
        let patience = match me.others_at(me.at).next() {
            Some(_) => LONG_PATIENCE,
            None if me.has_radio => PATIENCE,
            None => 1,
        };
        if self.waited > patience {
            self.put_off.insert(me.at);
        }
        self.put_off.retain(|&at| me.knows(Topic::Call, at) && me.knows(Topic::Crew, at));
        if me.needs_plan() || me.job.is_none_or(|job| self.price(me, job.at).is_none()) {
            let calls = me.board.all(Topic::Call);
            let goals =
                Vec::from_iter(calls.filter_map(|it| Some((it.at, self.price(me, it.at)?))));
            me.plan(&goals, Some(SEARCHING), me.wait_at_blockade());
            me.ask_for_way();
        }
        let call = turn.facts.iter().find(|fact| fact.name == "call" && fact.at == Some(me.at));
        match call.filter(|_| me.job.is_some_and(|job| job.at == me.at)) {
            None => me.walk(),
            Some(call) if call.number("buriedness") == Some(0) => Fact::new("load").into(),
            // Somebody dead lies above the caller.
            Some(_) if top(turn).is_some_and(|top| top.people() > 0) => Fact::new("load").into(),
            Some(_) => Action::Dig,
        }
    }

    /// `None` for a caller that it should leave alone.
    fn price(&self, me: &Unit, at: Location) -> Option<u32> {
        me.board.figure(Topic::Call, at)?;
        let crew = me.board.figure(Topic::Crew, at).unwrap_or(1);
        let deadline = me.board.figure(Topic::Deadline, at).unwrap_or(me.rules.rounds);
        let to_refuge = me.town.refuges.iter().map(|refuge| refuge.distance(at)).min()?;
        let handling = if at == me.at { 0 } else { HANDLING };
        let slack = deadline.checked_sub(me.round + me.at.distance(at) + handling + to_refuge)?;
        if me.ahead_at(at) >= crew || crew > self.colleagues + 1 {
            return None;
        }
        // Of two that wait for each other, the later gives way.
        let mine = me.job.filter(|job| job.at != at && me.knows(Topic::Crew, job.at));
        let is_awaited = crew > 1
            && me.others_at(at).any(|claim| mine.is_none_or(|job| claim < (job.arrival, me.id)));
        if is_awaited && (at != me.at || self.waited <= LONG_PATIENCE) {
            Some(0)
        } else if self.put_off.contains(&at) {
            // All take them in the same order, and so meet even without a radio.
            (self.put_off.first() == Some(&at)).then_some(PUT_OFF)
        } else if at == me.at && crew == 1 {
            Some(0)
        } else {
            Some(ALONE + (slack / 12).min(UNHURRIED))
        }
    }
}
