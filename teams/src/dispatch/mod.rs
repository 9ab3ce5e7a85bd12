//! The reference team for the roles rules. See `docs/roles.md`.
//!
//! Everybody keeps a board of reports. Field agents radio their news to their own role and its
//! centre, and the centres pass it on to each other. Each agent then picks its own job from its
//! board, and leaves those that a colleague will reach sooner.

mod ambulance;
mod board;
mod brigade;
mod centre;
mod police;
mod radio;
mod town;
mod unit;

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Briefing, Turn, Welcome};

use crate::{Agent, rules};
use radio::{Radio, Role};
use unit::Unit;

/// What a field agent of one role does with its turn.
trait Behaviour: Send {
    fn act(&mut self, me: &mut Unit, turn: &Turn) -> Action;
}

struct FieldAgent {
    me: Unit,
    behaviour: Box<dyn Behaviour>,
    radio: Radio,
}

pub fn new_agent(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    if !rules::switch(briefing, "roles.on") {
        return crate::greedy::new_agent(welcome, briefing, seed);
    }
    let radio = Radio::new(welcome.id, briefing);
    let behaviour: Box<dyn Behaviour> = match radio.role() {
        Role::Centre(_) => return Box::new(centre::Centre::new(radio)),
        Role::Field(radio::AMBULANCES) => Box::new(ambulance::Ambulance::new(briefing)),
        Role::Field(radio::BRIGADES) => Box::new(brigade::Brigade::new(briefing)),
        Role::Field(_) => Box::new(police::Police),
    };
    Box::new(FieldAgent { me: Unit::new(welcome, briefing, &radio, seed), behaviour, radio })
}

impl Agent for FieldAgent {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let Self { me, behaviour, radio } = self;
        for (from, message) in radio.messages(turn) {
            me.read(from, message);
        }
        me.look(turn);
        if let Some(escape) = me.escape() {
            return Reply { action: Some(escape), ..Reply::default() };
        }
        let action = me.rest(turn).unwrap_or_else(|| behaviour.act(me, turn));
        me.rules.reply(action, radio.report(turn.round, me.job, &mut me.board))
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.radio.set_team(team);
    }
}
