//! A connection that has not taken a seat yet.

use std::io;
use std::net::TcpStream;

use ares_protocol::{Command, Dialect};
use ares_wid::rules::Rules;

use super::inbox::{Inbox, Item};
use super::wire::Wire;
use crate::hall::Table;

const DEFAULT_TEAM: &str = "remote";
const TEAM_NAME_CHARS: usize = 100;

pub struct Caller(pub(super) Wire);

impl Caller {
    pub fn new(socket: TcpStream, rules: &Rules) -> io::Result<Self> {
        Wire::socket(socket, rules).map(Self)
    }

    /// Its dialect and team once it has said `CONNECT`, or why it never will.
    pub fn introduction(&mut self, table: &Table) -> Result<Option<(Dialect, String)>, String> {
        let Self(wire) = self;
        wire.receive(None);
        while let Some(item) = wire.inbox.next() {
            let message = match item {
                Item::Message(range) => wire.inbox.text(range),
                Item::Overlong => continue,
                Item::Broken(why) => return Err(why),
            };
            if let Some((dialect, team)) =
                connect(message, &wire.inbox, table.rules.protocol.framed, table)
            {
                let team = team.as_deref().unwrap_or(DEFAULT_TEAM).chars().take(TEAM_NAME_CHARS);
                return Ok(Some((dialect, team.collect())));
            }
        }
        if wire.has_ended() {
            return Err(wire
                .inbox
                .cut_frame()
                .unwrap_or("closed before it sent CONNECT".to_owned()));
        }
        Ok(None)
    }
}

/// The dialect and the team in `message`, if it is a `CONNECT`.
pub(super) fn connect(
    message: &[u8],
    inbox: &Inbox,
    framed: Dialect,
    table: &Table,
) -> Option<(Dialect, Option<String>)> {
    let dialect = if inbox.is_framed() { framed } else { Dialect::of_line(message) };
    let mut commands = Vec::new();
    dialect.read(message, table.context(), &mut commands).ok()?;
    match commands.pop()? {
        Command::Connect { team } => Some((dialect, team)),
        _ => None,
    }
}
