//! Opens and closes an agent's rounds. One turn may take several of them.

use ares_protocol::{Notice, Turn};
use ares_wid::outcome::Lapse;
use ares_wid::replay::TurnRecord;

use super::{Phase, Seat};
use crate::FailureKind::BrokeProtocol;
use crate::hall::Table;
use crate::limits::BACKLOG_BYTES;

impl Seat {
    pub fn open_round(&mut self, turn: Turn, table: &Table) {
        self.round = turn.round;
        if self.wire.as_ref().is_some_and(|wire| wire.backlog() > BACKLOG_BYTES) && self.round > 1 {
            self.fail(BrokeProtocol.because(format!(
                "does not read its input: over {} MiB are waiting",
                BACKLOG_BYTES >> 20
            )));
        }
        if self.has_left() {
            return;
        }
        let mut turn = self.with_held(turn);
        let allowance = self.budget.allowance();
        if matches!(self.phase, Phase::InTurn | Phase::HungUp) {
            self.held = Some(turn);
        } else {
            turn.cpu_left_ms =
                turn.cpu_left_ms.or(self.process.as_ref().map(|_| allowance.as_millis() as u32));
            self.tell(Notice::Turn(&turn), table);
            self.pace.begin_turn();
            self.phase = Phase::InTurn;
        }
        self.output_bytes = 0;
        self.awaited = self.phase == Phase::HungUp || !self.pace.is_dormant();
        self.watch.restart();
        match &mut self.process {
            Some(_) if allowance.is_zero() && self.is_limited && self.phase == Phase::InTurn => {
                self.cut_off()
            }
            Some(process) => process.resume(),
            None => {}
        }
        self.flush();
    }

    /// A round that passes while the agent is still in an earlier turn.
    pub fn hold(&mut self, turn: Turn, table: &Table) {
        self.held = Some(self.with_held(turn));
        self.tell(Notice::RoundEnd, table);
    }

    pub fn close_round(&mut self, table: &Table) -> TurnRecord {
        if !self.has_left() || self.record.orders.failure.is_some() {
            self.log.catch_up();
            self.record.log = self.log.take_excerpt();
            self.tell(Notice::RoundEnd, table);
            if let Some(process) = &mut self.process {
                self.record.cpu_us = self.budget.settle(process.cpu()).as_micros() as u64;
                self.record.lapse =
                    self.record.lapse.or(self.budget.is_in_debt().then_some(Lapse::Overdrawn));
            }
        }
        std::mem::take(&mut self.record)
    }

    /// Stops the agent while the game waits for a viewer, so that waiting costs it nothing.
    pub fn pause(&mut self) {
        if let Some(process) = self
            .process
            .as_mut()
            .filter(|_| matches!(self.phase, Phase::BetweenTurns | Phase::InTurn))
        {
            process.stop();
        }
    }

    /// Joins what was held back to what is new: the latest result, and the latest mail that fits.
    fn with_held(&mut self, mut turn: Turn) -> Turn {
        let Some(Turn { result, mut mail, .. }) = self.held.take() else { return turn };
        mail.append(&mut turn.mail);
        let mut bytes = 0;
        let too_old = mail.iter().rposition(|mail| {
            bytes += mail.payload.0.len() + 64 + 16 * mail.to.len();
            bytes > BACKLOG_BYTES / 2
        });
        if let Some(last_dropped) = too_old {
            mail.drain(..=last_dropped);
            self.note(
                "its oldest mail was dropped, because too much is waiting for its turn to end",
            );
        }
        Turn { result: turn.result.or(result), mail, ..turn }
    }
}
