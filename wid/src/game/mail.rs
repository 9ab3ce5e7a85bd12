//! Who receives each message.

use ares_protocol::{AgentId, Mail, Message, Turn};
use borsh::{BorshDeserialize, BorshSerialize};

use super::Game;
use super::round::Round;
use crate::rules::Reach;

/// The older servers delivered a copy for each address that named an agent, and their agents still
/// get them. Without a limit, one long list would flood the recipient.
const MOST_COPIES: usize = 4;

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
pub(crate) struct Post(Vec<(Mail, Vec<AgentId>)>);

impl Post {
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

pub(super) fn post(game: &mut Game, round: &mut Round<'_>) {
    let mut deliveries = Vec::new();
    for &(from, orders) in &round.orders {
        for (index, message) in (0..).zip(&orders.messages) {
            let (to, missed) = game.recipients(from, message);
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
            round.played.notes.push((from, format!("a message to {whom}")));
        }
    }
    game.let_families_sort(&mut deliveries, &mut round.played);
    for Delivery { from, message, to, .. } in deliveries {
        let mail = Mail { from, to: message.to.clone(), payload: message.payload.clone() };
        round.post.0.push((mail, to));
    }
}

impl Game {
    /// Those in reach, once for each copy, and those addressed in vain.
    pub(crate) fn recipients(
        &self,
        from: AgentId,
        message: &Message,
    ) -> (Vec<AgentId>, Vec<AgentId>) {
        let team = self.agents[from.index()].member.team;
        let reach = self.rules.communication.reach;
        let in_reach = |id: &AgentId| {
            self.roster.member(*id).is_some_and(|other| reach == Reach::All || other.team == team)
        };
        if message.to.is_empty() {
            return (
                (0..self.agents.len()).map(AgentId::from_index).filter(in_reach).collect(),
                Vec::new(),
            );
        }
        let mut named: Vec<_> =
            message.to.iter().flat_map(|to| self.roster.named(to)).copied().collect();
        named.sort_unstable();
        let copies = named.chunk_by(AgentId::eq).flat_map(|mentions| {
            let is_old = self.agents.get(mentions[0].index()).is_some_and(|to| to.is_framed);
            mentions.iter().take(if is_old { MOST_COPIES } else { 1 })
        });
        copies.copied().partition(in_reach)
    }
}
