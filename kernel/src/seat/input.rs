//! Reads an agent's messages. Nothing is read between turns, so timing cannot move a command.

use std::ops::Range;
use std::task::Context;
use std::time::Instant;

use anyhow::Result;
use ares_protocol::{Command, Notice, SyntaxError};
use ares_wid::game::Dropped;

use super::inbox::Item;
use super::{Phase, Seat, pending};
use crate::FailureKind::{BrokeProtocol, Exited, OverLimit};
use crate::context::GameContext;
use crate::limits;

/// Reads in one go, so that a flood from one agent does not hold up the others.
const READS_AT_ONCE: usize = 4;

impl Seat {
    pub fn poll(&mut self, context: &mut GameContext, cx: &mut Context<'_>) -> Result<()> {
        for _ in 0..READS_AT_ONCE {
            if !self.read(context, Some(cx))? {
                return Ok(());
            }
        }
        cx.waker().wake_by_ref();
        Ok(())
    }

    /// Acts on all that has come, reads once more, and says whether more may be waiting.
    pub(super) fn read(
        &mut self,
        context: &mut GameContext,
        cx: Option<&mut Context<'_>>,
    ) -> Result<bool> {
        self.empty_inbox(context)?;
        let Some(connection) = self.connection.as_mut().filter(|_| self.phase.takes_input()) else {
            return Ok(false);
        };
        if connection.has_ended() {
            match connection.inbox.cut_frame() {
                Some(cause) => self.fail(BrokeProtocol.because(cause)),
                None if self.peer.is_process() => self.enter(Phase::HungUp),
                None => self.fail(Exited.because("closed its connection")),
            }
            return Ok(false);
        }
        let Some(length) = connection.receive(cx) else { return Ok(false) };
        self.turn.output_bytes += length;
        let limit = limits::turn_output_bytes(&context.rules);
        if self.turn.output_bytes > limit {
            let cause = format!("wrote more than the limit of {limit} bytes in one turn");
            self.halt(OverLimit.because(cause));
        }
        if length > 0 && !self.peer.is_process() {
            self.timers.last_input = Instant::now();
        }
        self.empty_inbox(context)?;
        Ok(self.phase.takes_input())
    }

    fn empty_inbox(&mut self, context: &mut GameContext) -> Result<()> {
        let mut answered = false;
        while self.phase.takes_input()
            && let Some(item) = self.connection.as_mut().and_then(|it| it.inbox.next())
        {
            match item {
                Item::Message(message) => answered |= self.take_message(message, context)?,
                Item::Broken(cause) => self.fail(BrokeProtocol.because(cause)),
                Item::Overlong => {
                    let limit = limits::line_bytes(&context.rules);
                    let cause = format!("the line is longer than the limit of {limit} bytes");
                    self.note_dropped(Dropped::Line(format!("dropped: {cause}")));
                    self.tell(Notice::Unknown(&SyntaxError { column: 1, cause }), context);
                    answered = true;
                }
            }
        }
        if answered && self.phase.takes_input() {
            self.flush();
        }
        Ok(())
    }

    /// Says whether the message was answered with `UNKNOWN`.
    fn take_message(&mut self, message: Range<usize>, context: &mut GameContext) -> Result<bool> {
        let Some(inbox) = self.connection.as_ref().map(|it| &it.inbox) else { return Ok(false) };
        let message = inbox.text(message);
        let shown = || String::from_utf8_lossy(message);
        if message.trim_ascii().is_empty() {
            return Ok(false);
        }
        let Some(dialect) = self.dialect() else {
            match pending::connect(message, inbox, self.agent.framed_dialect, context) {
                Some((dialect, _)) => self.greet(dialect, context)?,
                None => {
                    self.stats.add_refused(0, message, None);
                    self.log.before_connect(&shown());
                }
            }
            return Ok(false);
        };

        let mut commands = Vec::new();
        let mut read = dialect.read(message, context.protocol(), &mut commands);
        if read.is_ok() && commands.pop_if(|it| matches!(it, Command::Connect { .. })).is_some() {
            read = Err(SyntaxError { column: 1, cause: "the agent is already connected".into() });
        }
        if let Err(error) = &read {
            self.stats.add_refused(self.log.round(), message, Some(error));
            self.note_dropped(Dropped::Line(format!("no command ({error}): {}", shown())));
            self.tell(Notice::Unknown(error), context);
        }
        self.take_commands(commands, context);
        Ok(read.is_err())
    }

    pub fn take_commands(&mut self, commands: Vec<Command>, context: &GameContext) {
        for command in commands {
            self.take_command(command, context);
        }
    }

    fn take_command(&mut self, command: Command, context: &GameContext) {
        self.stats.add_command(self.log.round(), &command);
        let (orders, rules) = (&mut self.turn.record.orders, &context.rules.communication);
        let note = match command {
            Command::Act(action) => orders.act(action, rules),
            Command::Send(message) => orders.send(message, rules),
            Command::ReportError => orders.report_error(),
            Command::Draw(drawing) => return self.turn.drawings.draw(drawing),
            Command::Misdrawn(why) => return self.note_dropped(Dropped::Drawing(why)),
            Command::Replaced { action, by_message: true } => {
                Some(Dropped::ActionBeforeMessage(action.name()))
            }
            Command::Replaced { action, .. } => Some(Dropped::EarlierAction(action.name())),
            Command::EndTurn if self.turn.end.on_end_turn() => return self.end_turn(),
            Command::EndTurn | Command::Connect { .. } => return self.wake(),
        };
        self.turn.end.on_command();
        self.wake();
        if let Some(note) = note {
            self.note_dropped(note);
        }
    }

    /// A dormant agent that sends a command is waited for again.
    fn wake(&mut self) {
        if let Phase::InTurn { is_awaited } = &mut self.phase {
            *is_awaited |= self.turn.record.lapse.is_none();
        }
    }

    pub(super) fn end_turn(&mut self) {
        self.phase = Phase::BetweenTurns;
        self.ending.unfinished = None;
        self.show_drawings();
    }

    pub(super) fn show_drawings(&mut self) {
        let (changed, refusal) = self.turn.drawings.swap();
        self.turn.record.drawings.extend(changed);
        if let Some(why) = refusal {
            self.note_dropped(Dropped::Drawing(why.to_string()));
        }
    }
}
