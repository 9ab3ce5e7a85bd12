//! Makes an agent of a cooperation idea: it opens the mail, lets the idea decide, and posts.

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Briefing, Message, Turn, Welcome};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::rescuer::Rescuer;
use crate::{Agent, post};

/// A way to cooperate: a language, and what to say and do each turn.
pub trait Idea: Default + 'static {
    type Note: Serialize + DeserializeOwned;

    /// Thinking that is too slow for a turn.
    fn prepare(&mut self, _me: &Rescuer) {}

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, note: Self::Note);

    /// Where a message costs the turn, a letter with any note in it replaces the action.
    fn decide(&mut self, me: &mut Rescuer, letter: &mut Letter<Self::Note>) -> Action;
}

/// A turn's one message.
pub struct Letter<Note> {
    pub notes: Vec<Note>,
    /// `None` for every teammate.
    pub to: Option<AgentId>,
}

struct Member<I> {
    me: Rescuer,
    idea: I,
}

pub fn recruit<I: Idea>(welcome: &Welcome, briefing: &Briefing, _seed: u64) -> Box<dyn Agent> {
    let (me, mut idea) = (Rescuer::new(welcome, briefing), I::default());
    idea.prepare(&me);
    Box::new(Member { me, idea })
}

impl<I: Idea> Agent for Member<I> {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let Self { me, idea } = self;
        me.learn(turn);
        for (from, notes) in post::open::<Vec<_>>(turn, &me.belief.team) {
            notes.into_iter().for_each(|note| idea.hear(me, from, note));
        }
        if let Some(escape) = me.belief.escape() {
            return Reply { action: Some(escape), ..Reply::default() };
        }
        let mut letter = Letter { notes: Vec::new(), to: None };
        let action = idea.decide(me, &mut letter);
        let message = seal(me, &letter);
        me.belief.rules.reply(action, message)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.me.belief.team = team.to_vec();
    }
}

/// A letter that is too long, or whose turn the agent cannot spare, is lost. Every idea has to
/// outlast silence anyway, since a teammate may be dead.
pub fn seal(me: &mut Rescuer, letter: &Letter<impl Serialize>) -> Option<Message> {
    if letter.notes.is_empty() || !(me.belief.rules.mail_is_free || me.can_spare_a_turn()) {
        return None;
    }
    let readers = me.belief.team.iter().copied();
    let readers = readers.filter(|&id| id != me.belief.id && letter.to.is_none_or(|to| to == id));
    post::seal(&letter.notes, readers, &me.belief.rules)
}
