//! Who receives each message.

use ares_protocol::{AgentId, Mail, Message, Roster, Turn};
use borsh::{BorshDeserialize, BorshSerialize};

use super::round::Round;
use super::{Dropped, Game};
use crate::rules::Reach;

/// A message on its way. A rule family may strike recipients out.
pub struct Delivery<'a> {
    pub from: AgentId,
    /// Its place among the sender's messages of this round, from 0.
    pub index: u32,
    pub message: &'a Message,
    pub to: Vec<AgentId>,
}

/// A round's mail with its recipients. It holds each message once, however many are to get it.
#[derive(Default, BorshSerialize, BorshDeserialize)]
pub(crate) struct Outbox(pub Vec<(Mail, Vec<AgentId>)>);

impl Outbox {
    /// `turns` are by agent.
    pub fn deliver(self, turns: &mut [Option<Turn>]) {
        for (mail, recipients) in self.0 {
            for id in recipients {
                if let Some(turn) = &mut turns[id.index()] {
                    turn.mail.push(mail.clone());
                }
            }
        }
    }
}

pub(super) fn send(game: &mut Game, round: &mut Round<'_>) {
    let mut deliveries = Vec::new();
    for &(from, orders) in &round.orders {
        for (index, message) in (0..).zip(&orders.messages) {
            let (to, missed) =
                recipients(&game.roster, game.rules.communication.reach, from, message);
            deliveries.push(Delivery { from, index, message, to });
            let whom = match missed.first() {
                Some(&id) if game.roster.member(id).is_some() => {
                    format!("agent {id} was dropped: communication.reach is \"team\"")
                }
                Some(_) => "an agent that does not exist was dropped".to_owned(),
                None if message.to.iter().any(|to| game.roster.named(to).is_empty()) => {
                    "a team that does not exist was dropped".to_owned()
                }
                None => continue,
            };
            round.played.notes.push((from, Dropped::Message(format!("a message to {whom}"))));
        }
    }
    game.filter_mail(&mut deliveries, &mut round.played);
    for Delivery { from, message, to, .. } in deliveries {
        let mail = Mail { from, to: message.to.clone(), payload: message.payload.clone() };
        round.outbox.0.push((mail, to));
    }
}

/// Those whom a message reaches, and those whom it names in vain.
pub(crate) fn recipients(
    roster: &Roster,
    reach: Reach,
    from: AgentId,
    message: &Message,
) -> (Vec<AgentId>, Vec<AgentId>) {
    let team = |id: AgentId| roster.member(id).map(|member| member.team);
    let in_reach =
        |id: &AgentId| team(*id).is_some() && (reach == Reach::All || team(*id) == team(from));
    if message.to.is_empty() {
        let everyone = (0..).map(AgentId::from_index).take_while(|id| team(*id).is_some());
        return (everyone.filter(in_reach).collect(), Vec::new());
    }
    let mut named: Vec<_> = message.to.iter().flat_map(|to| roster.named(to)).copied().collect();
    named.sort_unstable();
    named.dedup();
    named.into_iter().partition(in_reach)
}
