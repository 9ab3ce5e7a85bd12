//! Makes an agent from a strategy: it reads the mail, lets the strategy decide, and sends its notes.

use ares_protocol::json::Reply;
use ares_protocol::{Action, AgentId, Briefing, Message, Turn, Welcome};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::rescuer::Rescuer;
use crate::{Agent, mail};

/// A way to cooperate: the notes that agents exchange, and what to say and do each turn.
pub trait Strategy: Default + Send + 'static {
    type Note: Serialize + DeserializeOwned;

    /// Runs before round 1, for work that is too slow for a turn.
    fn prepare(&mut self, _me: &Rescuer) {}

    fn hear(&mut self, me: &mut Rescuer, from: AgentId, note: Self::Note);

    /// Where a message costs the turn, a draft with any note in it replaces the action.
    fn decide(&mut self, me: &mut Rescuer, draft: &mut Draft<Self::Note>) -> Action;
}

/// The notes for this turn's one message.
pub struct Draft<Note> {
    pub notes: Vec<Note>,
    /// `None` for every teammate.
    pub to: Option<AgentId>,
}

struct StrategyAgent<S> {
    me: Rescuer,
    strategy: S,
}

pub fn new_agent<S: Strategy>(
    welcome: &Welcome,
    briefing: &Briefing,
    _seed: u64,
) -> Box<dyn Agent> {
    let (me, mut strategy) = (Rescuer::new(welcome, briefing), S::default());
    strategy.prepare(&me);
    Box::new(StrategyAgent { me, strategy })
}

impl<S: Strategy> Agent for StrategyAgent<S> {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let Self { me, strategy } = self;
        me.learn(turn);
        for (from, notes) in mail::read::<Vec<_>>(turn, &me.belief.team) {
            for note in notes {
                strategy.hear(me, from, note);
            }
        }
        if let Some(escape) = me.belief.escape() {
            return Reply { action: Some(escape), ..Reply::default() };
        }
        let mut draft = Draft { notes: Vec::new(), to: None };
        let action = strategy.decide(me, &mut draft);
        let message = message_of(me, &draft);
        me.belief.rules.reply(action, message)
    }

    fn set_team(&mut self, team: &[AgentId]) {
        self.me.belief.team = team.to_vec();
    }
}

/// `None` if the message is too long, or the agent cannot spare the turn. Every strategy has to
/// cope with lost messages anyway, since a teammate may be dead.
pub fn message_of(me: &mut Rescuer, draft: &Draft<impl Serialize>) -> Option<Message> {
    if draft.notes.is_empty() || !(me.belief.rules.mail_is_free || me.can_spare_a_turn()) {
        return None;
    }
    let readers = me.belief.team.iter().copied();
    let readers = readers.filter(|&id| id != me.belief.id && draft.to.is_none_or(|to| to == id));
    mail::write(&draft.notes, readers, &me.belief.rules)
}
