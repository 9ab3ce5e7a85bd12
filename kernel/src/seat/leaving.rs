//! The ways out of a game: death, its end, or a failure.

use ares_protocol::Notice;

use super::{Phase, Seat};
use crate::failure::{Cause, Evidence, Failure, Stage};
use crate::hall::Table;
use crate::process::Process;

impl Seat {
    /// The agent has died or failed.
    pub fn bury(&mut self, table: &Table) {
        self.send_off(Notice::Death, table);
    }

    /// The game is over.
    pub fn dismiss(&mut self, table: &Table) {
        self.send_off(Notice::Disconnect, table);
    }

    pub fn fail(&mut self, cause: Cause) {
        self.evict();
        let (last_lines, tail) = (self.log.last_lines(), self.log.tail());
        self.note(&format!("the agent {}", cause.text));
        let stage = if self.dialect.is_some() { Stage::Playing } else { Stage::Starting };
        let failure = match &self.process {
            Some(process) => process.failure(cause, stage, &tail, &last_lines),
            None => Failure::new(cause, stage, &Evidence::default()),
        };
        self.record.orders.failure = Some(failure.to_string());
        self.conduct.failure = Some(failure);
    }

    /// Ends the agent's processes and connection, without waiting.
    pub fn evict(&mut self) {
        if let Some(process) = &mut self.process {
            process.end();
        }
        if let Some(wire) = &mut self.wire {
            wire.discard();
        }
        (self.wire, self.port, self.held) = (None, None, None);
        (self.phase, self.awaited) = (Phase::Gone, false);
    }

    pub fn is_leaving(&self) -> bool {
        self.phase == Phase::Leaving
    }

    pub(super) fn has_left(&self) -> bool {
        matches!(self.phase, Phase::Leaving | Phase::Gone)
    }

    fn send_off(&mut self, notice: Notice<'_>, table: &Table) {
        if self.has_left() {
            return;
        }
        self.tell(notice, table);
        self.flush();
        // One that is still busy with its turn would not hear this for a long time.
        if self.phase != Phase::BetweenTurns
            || self.process.as_ref().is_some_and(Process::is_stopped)
        {
            return self.evict();
        }
        (self.phase, self.awaited) = (Phase::Leaving, false);
        self.watch.restart();
    }
}
