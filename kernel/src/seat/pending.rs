//! A connection that has not taken a seat yet.

use std::io;
use std::net::TcpStream;

use ares_protocol::{Command, Dialect};
use ares_wid::rules::Rules;

use super::connection::Connection;
use super::inbox::{Inbox, Item};
use crate::context::GameContext;
use crate::system::Duplex;

const DEFAULT_TEAM: &str = "remote";
const TEAM_NAME_CHARS: usize = 100;

pub struct PendingConnection(pub(super) Connection);

impl PendingConnection {
    pub fn new(socket: TcpStream, rules: &Rules) -> io::Result<Self> {
        Ok(Self(Connection::new(Duplex::of_socket(socket)?, rules)))
    }

    /// Its dialect and team once it has said `CONNECT`, or why it never will.
    pub fn introduction(
        &mut self,
        context: &GameContext,
    ) -> Result<Option<(Dialect, String)>, String> {
        let Self(connection) = self;
        connection.receive(None);
        while let Some(item) = connection.inbox.next() {
            let message = match item {
                Item::Message(range) => connection.inbox.text(range),
                Item::Overlong => continue,
                Item::Broken(why) => return Err(why),
            };
            if let Some((dialect, team)) =
                connect(message, &connection.inbox, context.rules.protocol.framed, context)
            {
                let team = team.as_deref().unwrap_or(DEFAULT_TEAM).chars().take(TEAM_NAME_CHARS);
                return Ok(Some((dialect, team.collect())));
            }
        }
        if connection.has_ended() {
            let cause = connection.inbox.cut_frame();
            return Err(cause.unwrap_or("closed before it joined the game".to_owned()));
        }
        Ok(None)
    }
}

/// The dialect and the team in `message`, if it is a `CONNECT`.
pub(super) fn connect(
    message: &[u8],
    inbox: &Inbox,
    framed: Dialect,
    context: &GameContext,
) -> Option<(Dialect, Option<String>)> {
    let dialect = if inbox.is_framed() { framed } else { Dialect::of_line(message) };
    let mut commands = Vec::new();
    dialect.read(message, context.protocol(), &mut commands).ok()?;
    match commands.pop()? {
        Command::Connect { team } => Some((dialect, team)),
        _ => None,
    }
}
