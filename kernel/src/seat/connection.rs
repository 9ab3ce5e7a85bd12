//! An agent's pipes or socket, with a buffer for each way. Nothing here ever blocks.

use std::io::ErrorKind;
use std::task::Context;

use ares_wid::rules::Rules;

use super::inbox::Inbox;
use crate::limits;
use crate::system::Duplex;

pub struct Connection {
    duplex: Duplex,
    pub inbox: Inbox,
    pub outbox: Vec<u8>,
    sent: usize,
}

impl Connection {
    pub fn new(duplex: Duplex, rules: &Rules) -> Self {
        Self { duplex, inbox: Inbox::new(limits::line_bytes(rules)), outbox: Vec::new(), sent: 0 }
    }

    /// Reads once into the inbox. Returns the number of bytes, or `None` if nothing was there.
    pub fn receive(&mut self, cx: Option<&mut Context<'_>>) -> Option<usize> {
        let length = self.duplex.read(cx, |bytes| self.inbox.push(bytes))?;
        if length == 0 && !self.inbox.is_framed() {
            self.inbox.push(b"\n");
        }
        Some(length)
    }

    pub fn has_ended(&self) -> bool {
        self.duplex.has_ended()
    }

    /// Writes what the agent will take now, and says whether it took any.
    pub fn flush(&mut self) -> bool {
        let unsent = &self.outbox[self.sent..];
        if unsent.is_empty() {
            return false;
        }
        self.sent += match self.duplex.write(unsent).map_err(|error| error.kind()) {
            Ok(length) => length,
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => return false,
            // The agent has closed its input. Whether it has also ended, reading will tell.
            Err(_) => unsent.len(),
        };
        if self.sent * 2 >= self.outbox.len() {
            self.outbox.drain(..std::mem::take(&mut self.sent));
            self.outbox.shrink_to(1 << 16);
        }
        true
    }

    pub fn backlog(&self) -> usize {
        self.outbox.len() - self.sent
    }

    /// Ignores what the agent still sends, and closes its input once all is written.
    pub fn wind_down(&mut self) {
        self.discard();
        if self.backlog() == 0 {
            self.duplex.close_output();
        }
    }

    /// Reads once, past the inbox, and says whether there was anything.
    pub fn divert(&mut self, take: impl FnOnce(&[u8])) -> bool {
        self.duplex.read(None, take).is_some()
    }

    /// Reads once and forgets it. Closing a socket with unread input would reset it.
    pub fn discard(&mut self) {
        self.duplex.read(None, |_| ());
    }
}
