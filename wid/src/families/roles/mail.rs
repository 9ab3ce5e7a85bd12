//! Speech, radio, and the limits on what an agent sends and hears in a round.

use std::collections::BTreeMap;

use ares_protocol::AgentId;

use super::role::Role;
use crate::game::{Delivery, Game};
use crate::generator::random_rank;

type Notes = Vec<(AgentId, String)>;

pub fn sort(game: &Game, mail: &mut [Delivery<'_>], notes: &mut Notes) {
    for turn in mail.chunk_by_mut(|one, next| one.from == next.from) {
        let most = game.rules().roles.max_sent as usize;
        let (from, tried) = (turn[0].from, turn.len());
        let (sent, unsent) = turn.split_at_mut(most.min(tried));
        sent.iter_mut().for_each(|delivery| carry(game, delivery, notes));
        unsent.iter_mut().for_each(|delivery| delivery.to.clear());
        if tried > most {
            let lost = tried - most;
            notes.push((
                from,
                format!("{lost} of its {tried} messages went unsent: roles.max_sent is {most}"),
            ));
        }
    }
    limit_hearing(game, mail, notes);
}

/// Keeps the recipients whom the sender's voice or radio reaches.
fn carry(game: &Game, delivery: &mut Delivery<'_>, notes: &mut Notes) {
    let Delivery { from, message, to, .. } = delivery;
    to.retain(|id| id != from && game.agent(*id).is_alive());
    if message.to.is_empty() {
        let (speaker, earshot) = (game.agent(*from).at, game.rules().roles.earshot);
        return to.retain(|&id| game.agent(id).at.distance(speaker) <= earshot);
    }
    let role = Role::of(game, *from);
    let is_reached = |id: &AgentId| role.has_radio_to(Role::of(game, *id));
    if let Some(id) = to.iter().find(|id| !is_reached(id)) {
        let why = "radio reaches one's own role and its centre, and goes from centre to centre";
        notes.push((*from, format!("a message to agent {id} was dropped: {why}")));
    }
    to.retain(is_reached);
}

/// Each sender's first message to a listener comes before anybody's second, so that nobody can
/// drown the others out. A new draw for each listener and round orders the senders.
fn limit_hearing(game: &Game, mail: &mut [Delivery<'_>], notes: &mut Notes) {
    let most = game.rules().roles.max_heard as usize;
    let mut inboxes = BTreeMap::<AgentId, Vec<(AgentId, usize)>>::new();
    for (index, delivery) in mail.iter().enumerate() {
        delivery
            .to
            .iter()
            .for_each(|&id| inboxes.entry(id).or_default().push((delivery.from, index)));
    }
    let mut hearers = vec![Vec::new(); mail.len()];
    for (listener, inbox) in inboxes {
        let luck = game.luck_for("roles.hearing").with(game.round()).with(listener.0);
        let senders = inbox.chunk_by(|one, next| one.0 == next.0);
        let ranks = senders.flat_map(|messages| {
            let random_rank = random_rank(luck.with(messages[0].0.0));
            messages.iter().enumerate().map(move |(nth, &(_, index))| (nth, random_rank, index))
        });
        let mut ranks = Vec::from_iter(ranks);
        ranks.sort_unstable();
        ranks.iter().take(most).for_each(|&(.., index)| hearers[index].push(listener));
        if let (lost @ 1.., all) = (ranks.len().saturating_sub(most), ranks.len()) {
            let note = format!(
                "{lost} of the {all} messages for it went unheard: roles.max_heard is {most}"
            );
            notes.push((listener, note));
        }
    }
    mail.iter_mut().zip(hearers).for_each(|(delivery, hearers)| delivery.to = hearers);
}
