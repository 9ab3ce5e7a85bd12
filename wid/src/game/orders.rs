//! The commands of one agent that count in one round.

use ares_protocol::{Action, Address, AgentId, Message, TeamId};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::dropped::{Dropped, ONE_ACTION};
use crate::limits;
use crate::rules::{CommunicationRules, MessageCost};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Orders {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    /// Whether the agent reported an error of its own, after which it plays on.
    #[serde(default, rename = "error", skip_serializing_if = "std::ops::Not::not")]
    pub has_error: bool,
    /// Why the agent leaves the game after this round. The first line is the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl Orders {
    /// Takes the agent's next action. Returns the action or message that this replaces.
    pub fn act(&mut self, action: Action, rules: &CommunicationRules) -> Option<Dropped> {
        let earlier = self.action.replace(action);
        if rules.cost == MessageCost::Action && self.messages.pop().is_some() {
            return Some(replaced_message());
        }
        earlier.map(|action| Dropped::EarlierAction(action.name()))
    }

    /// Takes the agent's next message. Returns what that drops, which may be the message itself.
    pub fn send(&mut self, message: Message, rules: &CommunicationRules) -> Option<Dropped> {
        let is_action = rules.cost == MessageCost::Action;
        let earlier = if is_action { &[] } else { self.messages.as_slice() };
        if let Some(why) = excess(earlier, &message, rules) {
            return Some(Dropped::Message(format!("a message was dropped: {why}")));
        }
        let replaced = self.messages.pop_if(|_| is_action).map(|_| replaced_message());
        let action = self.action.take_if(|_| is_action);
        self.messages.push(message);
        replaced.or(action.map(|action| Dropped::ActionBeforeMessage(action.name())))
    }

    /// Takes the agent's report of an error. Returns the note for it, once in a turn.
    pub fn report_error(&mut self) -> Option<Dropped> {
        (!std::mem::replace(&mut self.has_error, true)).then_some(Dropped::RestOfTurn)
    }

    /// Whether these orders leave no room for another action in their turn.
    pub fn use_the_turn(&self, rules: &CommunicationRules) -> bool {
        self.action.is_some() || (rules.cost == MessageCost::Action && !self.messages.is_empty())
    }

    /// Whether these orders could have come out of [`Self::act`] and [`Self::send`].
    pub(crate) fn are_allowed(&self, rules: &CommunicationRules) -> bool {
        let mut again = Self::default();
        self.messages.iter().all(|message| again.send(message.clone(), rules).is_none())
            && self.action.clone().is_none_or(|action| again.act(action, rules).is_none())
    }
}

fn replaced_message() -> Dropped {
    Dropped::Message(format!("a message was not sent: {ONE_ACTION}"))
}

/// Why `message` cannot follow the turn's `earlier` ones.
fn excess(earlier: &[Message], message: &Message, rules: &CommunicationRules) -> Option<String> {
    let total =
        |size: fn(&Message) -> usize| earlier.iter().chain([message]).map(size).sum::<usize>();
    // Recipients hear the whole list, and many read it into signed 32-bit integers.
    let unreadable = |address: &Address| {
        let (Address::Agent(AgentId(number)) | Address::Team { team: TeamId(number) }) = *address;
        i32::try_from(number).is_err()
    };
    if earlier.len() >= limits::MESSAGES {
        Some(format!("the limit is {} messages a turn", limits::MESSAGES))
    } else if total(|sent| sent.payload.0.len()) > rules.max_bytes as usize {
        Some(format!(
            "it is too long, as communication.max_bytes allows {} a turn",
            rules.max_bytes
        ))
    } else if total(|sent| sent.to.len()) > limits::ADDRESSES {
        Some(format!("the limit is {} addresses a turn", limits::ADDRESSES))
    } else {
        message.to.iter().any(unreadable).then(|| format!("no id is above {}", i32::MAX))
    }
}
