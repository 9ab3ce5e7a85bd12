//! Messages between teammates, as JSON.

use ares_protocol::{Address, AgentId, Message, Payload, Turn};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::rules::Rules;

/// What teammates have sent, with each sender. The rest of the mail may be another team's lies.
pub fn read<T: DeserializeOwned>(turn: &Turn, team: &[AgentId]) -> Vec<(AgentId, T)> {
    let ours = turn.mail.iter().filter(|mail| team.contains(&mail.from));
    ours.filter_map(|mail| Some((mail.from, serde_json::from_slice(&mail.payload.0).ok()?)))
        .collect()
}

/// Naming the readers keeps a message from other teams. `None` if it has none, or is too long.
pub fn write(
    content: &impl Serialize,
    readers: impl Iterator<Item = AgentId>,
    rules: &Rules,
) -> Option<Message> {
    let to: Vec<_> = readers.map(Address::Agent).collect();
    let text = serde_json::to_vec(content).ok()?;
    (!to.is_empty() && text.len() <= rules.max_bytes)
        .then_some(Message { to, payload: Payload(text) })
}
