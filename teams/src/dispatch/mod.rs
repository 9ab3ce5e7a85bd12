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
use radio::{Radio, Staff};
use unit::Unit;

/// What a field agent of one role does with its turn.
trait Duty {
    fn act(&mut self, me: &mut Unit, turn: &Turn) -> Action;
}

struct FieldAgent {
    me: Unit,
    duty: Box<dyn Duty>,
    radio: Radio,
}

pub fn recruit(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    if !rules::switch(briefing, "roles.on") {
        return crate::greedy::recruit(welcome, briefing, seed);
    }
    let radio = Radio::new(welcome.id, briefing);
    let duty: Box<dyn Duty> = match radio.post() {
        Staff::Centre(_) => return Box::new(centre::Centre::new(radio)),
        Staff::Field(radio::AMBULANCES) => Box::new(ambulance::Ambulance::new(briefing)),
        Staff::Field(radio::BRIGADES) => Box::new(brigade::Brigade::new(briefing)),
        Staff::Field(_) => Box::new(police::Police),
    };
    Box::new(FieldAgent { me: Unit::new(welcome, briefing, &radio, seed), duty, radio })
}

impl Agent for FieldAgent {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let Self { me, duty, radio } = self;
        radio.letters(turn).for_each(|(from, letter)| me.read(from, letter));
        me.look(turn);
        if let Some(escape) = me.escape() {
            return Reply { action: Some(escape), ..Reply::default() };
        }
        let action = me.rest(turn).unwrap_or_else(|| duty.act(me, turn));
        me.rules.reply(action, radio.report(turn.round, me.job, &mut me.board))
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.radio.set_team(team);
    }
}
