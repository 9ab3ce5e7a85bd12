//! Makes an agent of a cooperation idea: it opens the mail, lets the idea decide, and posts.

use ares_protocol::json::Reply;
use ares_protocol::{Action, Address, AgentId, Briefing, Message, Payload, Turn, Welcome};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Agent;
use crate::rescuer::Rescuer;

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
        for mail in &turn.mail {
            if me.belief.team.contains(&mail.from) {
                let notes: Vec<_> = serde_json::from_slice(&mail.payload.0).unwrap_or_default();
                notes.into_iter().for_each(|note| idea.hear(me, mail.from, note));
            }
        }
        if let Some(escape) = me.escape() {
            return Reply { action: Some(escape), ..Reply::default() };
        }
        let mut letter = Letter { notes: Vec::new(), to: None };
        let action = idea.decide(me, &mut letter);
        let messages = Vec::from_iter(seal(me, &letter));
        let acts = messages.is_empty() || me.belief.rules.mail_is_free;
        Reply { action: acts.then_some(action), messages }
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
    // Naming the readers keeps the letter from other teams.
    let readers = me.belief.team.iter().copied();
    let readers = readers.filter(|&id| id != me.belief.id && letter.to.is_none_or(|to| to == id));
    let to: Vec<_> = readers.map(Address::Agent).collect();
    let text = serde_json::to_vec(&letter.notes).ok()?;
    let fits = text.len() <= me.belief.rules.max_bytes;
    (fits && !to.is_empty()).then_some(Message { to, payload: Payload(text) })
}
