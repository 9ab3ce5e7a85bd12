//! Takes what an agent says. Nothing is read between turns, so timing cannot move a command.

use std::ops::Range;
use std::task::Context;

use anyhow::Result;
use ares_protocol::{Command, Notice, SyntaxError};

use super::inbox::Item;
use super::{Phase, Seat, caller};
use crate::FailureKind::{BrokeProtocol, Exited, OverLimit};
use crate::hall::Table;
use crate::limits;

/// Reads in one go, so that a flood from one agent does not hold up the others.
const READS_AT_ONCE: usize = 4;

impl Seat {
    pub fn poll(&mut self, table: &mut Table, cx: &mut Context<'_>) -> Result<()> {
        for _ in 0..READS_AT_ONCE {
            if !self.hear(table, Some(cx))? {
                return Ok(());
            }
        }
        cx.waker().wake_by_ref();
        Ok(())
    }

    /// Acts on all that has come, reads once more, and says whether to go on.
    pub(super) fn hear(&mut self, table: &mut Table, cx: Option<&mut Context<'_>>) -> Result<bool> {
        self.hear_inbox(table)?;
        let listening = self.is_listening();
        let Some(wire) = self.wire.as_mut().filter(|_| listening) else { return Ok(false) };
        if wire.has_ended() {
            self.hang_up();
            return Ok(false);
        }
        let Some(length) = wire.receive(cx) else { return Ok(false) };
        self.output_bytes += length;
        let limit = limits::turn_output_bytes(&table.rules);
        if self.output_bytes > limit {
            self.fail(
                OverLimit
                    .because(format!("wrote more than the limit of {limit} bytes in one turn")),
            );
        }
        if length > 0 && self.process.is_none() {
            self.watch.heard_from();
        }
        self.hear_inbox(table)?;
        Ok(self.is_listening())
    }

    fn is_listening(&self) -> bool {
        matches!(self.phase, Phase::Connecting | Phase::InTurn)
    }

    fn hear_inbox(&mut self, table: &mut Table) -> Result<()> {
        let mut answered = false;
        while self.is_listening()
            && let Some(item) = self.wire.as_mut().and_then(|wire| wire.inbox.next())
        {
            match item {
                Item::Message(message) => answered |= self.hear_message(message, table)?,
                Item::Broken(cause) => self.fail(BrokeProtocol.because(cause)),
                Item::Overlong => {
                    let cause = format!(
                        "the line is longer than the limit of {} bytes",
                        limits::line_bytes(&table.rules)
                    );
                    self.note(&format!("dropped: {cause}"));
                    self.tell(Notice::Unknown(&SyntaxError { column: 1, cause }), table);
                    answered = true;
                }
            }
        }
        if answered && self.is_listening() {
            self.flush();
        }
        Ok(())
    }

    /// Says whether the message was answered with `UNKNOWN`.
    fn hear_message(&mut self, message: Range<usize>, table: &mut Table) -> Result<bool> {
        let Some(inbox) = self.wire.as_ref().map(|wire| &wire.inbox) else { return Ok(false) };
        let message = inbox.text(message);
        let shown = || String::from_utf8_lossy(message);
        if message.trim_ascii().is_empty() {
            return Ok(false);
        }
        let Some(dialect) = self.dialect else {
            match caller::connect(message, inbox, self.framed_dialect, table) {
                Some((dialect, _)) => self.greet(dialect, table)?,
                None => {
                    self.conduct.refuse(0, message, None);
                    self.log.before_connect(&shown());
                }
            }
            return Ok(false);
        };

        let mut commands = std::mem::take(&mut self.commands);
        let read = dialect.read(message, table.context(), &mut commands).and_then(|()| {
            match commands.pop_if(is_connect) {
                Some(_) => Err(SyntaxError {
                    column: 1,
                    cause: "the agent is already connected".to_owned(),
                }),
                None => Ok(()),
            }
        });
        if let Err(error) = &read {
            self.conduct.refuse(self.round, message, Some(error));
            self.log.note(self.round, format_args!("no command ({error}): {}", shown()));
            self.tell(Notice::Unknown(error), table);
        }
        commands.drain(..).for_each(|command| self.obey(command, table));
        self.commands = commands;
        Ok(read.is_err())
    }

    /// A person's whole turn.
    pub fn hear_person(&mut self, commands: Vec<Command>, table: &Table) {
        commands.into_iter().chain([Command::EndTurn]).for_each(|it| self.obey(it, table));
    }

    fn obey(&mut self, command: Command, table: &Table) {
        self.conduct.hear(self.round, &command);
        let (orders, rules) = (&mut self.record.orders, &table.rules.communication);
        let note = match command {
            Command::Act(action) => orders.act(action, rules),
            Command::Send(message) => orders.send(message, rules),
            Command::Draw(drawing) => return self.easel.draw(drawing),
            Command::Misdrawn(why) => return self.note(&format!("a drawing was dropped: {why}")),
            Command::EndTurn if self.pace.hear_end_turn() => return self.end_turn(),
            Command::EndTurn | Command::Connect { .. } => return self.wake(),
        };
        self.pace.hear_command();
        self.wake();
        if let Some(note) = note {
            self.note(&note);
            self.conduct.dropped.get_or_insert((self.round, note));
        }
    }

    /// A dormant agent that speaks is waited for again.
    fn wake(&mut self) {
        self.awaited |= self.record.lapse.is_none();
    }

    pub(super) fn end_turn(&mut self) {
        (self.phase, self.awaited) = (Phase::BetweenTurns, false);
        let (swapped, refusal) = self.easel.swap();
        self.record.drawings.extend(swapped);
        if let Some(why) = refusal {
            self.note(&format!("a drawing was dropped: {why}"));
        }
    }

    fn hang_up(&mut self) {
        match (self.wire.as_ref().and_then(|wire| wire.inbox.cut_frame()), &self.process) {
            (Some(cause), _) => self.fail(BrokeProtocol.because(cause)),
            (None, None) => self.fail(Exited.because("closed its connection")),
            (None, Some(_)) => {
                (self.phase, self.awaited) = (Phase::HungUp, true);
                self.watch.restart();
            }
        }
    }
}

fn is_connect(command: &mut Command) -> bool {
    matches!(command, Command::Connect { .. })
}
