//! How an agent leaves: dismissed or failed. One that is stuck is first asked for its stack.
//!
//! That happens only once it has left the game, so it changes neither play nor any bill.

use std::time::Duration;

use anyhow::{Context, Result};
use ares_protocol::Notice;
use ares_wid::remarks::{Frame, Remarks, Unfinished};

use super::{Budget, Metered, Peer, Phase, Seat};
use crate::FailureKind;
use crate::context::GameContext;
use crate::failure::{Cause, Evidence, Failure, JAVA_END, Stage};
use crate::system::Activity;

/// For printing a stack, which takes a few milliseconds.
const STACK_CPU: Duration = Duration::from_millis(500);
const STACK_WAIT: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Ending {
    /// The round that began a turn which was cut off, and which the agent has not ended since.
    pub unfinished: Option<u32>,
    was_asked: bool,
    after_last_turn: Option<Failure>,
}

impl Seat {
    /// Tells the agent that it has died or that the game is over, and lets it exit.
    pub fn dismiss(&mut self, notice: Notice<'_>, context: &GameContext) {
        if matches!(self.phase, Phase::Halted) {
            return self.ask_for_stack();
        } else if self.phase.has_left() {
            return;
        }
        self.log.drain();
        self.log.mark_recent();
        self.tell(notice, context);
        self.flush();
        let is_paused = self.peer.process().is_some_and(|process| process.is_paused());
        match self.phase {
            Phase::BetweenTurns if !is_paused => {
                self.enter(Phase::Leaving);
                if context.keeps_files {
                    self.allow_cpu(Duration::from_millis(context.rules.turn.startup_ms.into()));
                }
            }
            // An agent that is still busy with its turn would not read this for a long time.
            _ => self.stop_waiting(),
        }
    }

    /// Ends an agent that has been dismissed and has not exited.
    pub(super) fn stop_waiting(&mut self) {
        if self.ending.unfinished.is_some() { self.ask_for_stack() } else { self.disconnect() }
    }

    pub fn fail(&mut self, cause: Cause) {
        self.disconnect();
        self.record_failure(cause);
    }

    /// For a failure in the midst of the agent's work. It stays paused until it is dismissed.
    pub(super) fn halt(&mut self, cause: Cause) {
        let Some(process) = self.peer.process() else { return self.fail(cause) };
        process.halt();
        self.mark_unfinished();
        self.turn.take_held();
        self.phase = Phase::Halted;
        self.record_failure(cause);
    }

    pub fn mark_unfinished(&mut self) {
        self.ending.unfinished.get_or_insert(self.log.round());
    }

    /// The round that began a turn which was cut off and still goes on.
    pub fn stuck_since(&self) -> Option<u32> {
        self.ending.unfinished.filter(|_| !self.phase.has_left())
    }

    fn record_failure(&mut self, cause: Cause) {
        let failure = self.failure(cause, "");
        self.turn.record.orders.failure = Some(failure.to_string());
        self.stats.failure = Some(failure);
    }

    fn failure(&mut self, cause: Cause, when: &str) -> Failure {
        self.log.drain_all();
        self.log.note(format_args!("{when}the agent {}", cause.text));
        let stage = if self.greeting.is_some() { Stage::Playing } else { Stage::Starting };
        match self.peer.process() {
            Some(process) => process.failure(cause, stage, &self.log.tail(), None),
            None => Failure::new(cause, stage, &Evidence::default()),
        }
    }

    /// Adds the place to this round's failure. That can take a moment, so no agent is in its turn.
    pub(super) fn locate_failure(&mut self) -> Option<String> {
        let has_ended = matches!(self.phase, Phase::Gone);
        let own_frames = if has_ended { self.locate() } else { Vec::new() };
        let failure = self.stats.failure.as_mut()?;
        failure.own_frames = own_frames;
        Some(failure.to_string())
    }

    /// Where the team's own code stood, by what the agent wrote last. It is logged too.
    fn locate(&mut self) -> Vec<Frame> {
        let tail = self.log.tail();
        let frames = self.peer.process().map(|process| process.own_frames(&tail));
        let frames = frames.unwrap_or_default();
        if let Some(place) = Frame::sentence(&frames) {
            self.log.note(place);
        }
        frames
    }

    /// A dismissed agent has exited, or passed a limit.
    pub(super) fn end_after_last_turn(&mut self, cause: Cause) {
        let has_succeeded = self.peer.process().is_some_and(|it| it.tree.has_succeeded());
        self.disconnect();
        if has_succeeded {
            return;
        }
        self.log.drain_all();
        // A shell script ends with the status of its last test, which is no crash.
        if cause.kind != FailureKind::Exited || !self.log.tail().recent().is_empty() {
            self.ending.after_last_turn = Some(self.failure(cause, "after its last turn, "));
        }
    }

    pub(super) fn run_out_of_cpu_after_last_turn(&mut self) {
        if self.ending.unfinished.is_none() {
            let cause = FailureKind::OverLimit.because("ran out of CPU, and was stopped");
            self.ending.after_last_turn = Some(self.failure(cause, "after its last turn, "));
        }
        self.ask_for_stack();
    }

    fn ask_for_stack(&mut self) {
        self.ending.was_asked = true;
        self.log.listen_for_stack();
        if self.peer.process().is_some_and(|process| process.ask_for_stack()) {
            self.allow_cpu(STACK_CPU);
            self.enter(Phase::PrintingStack);
        } else {
            self.disconnect();
        }
    }

    pub(super) fn check_stack(&mut self) {
        // Java prints its stacks to stdout.
        let mut has_written = self.log.drain();
        if let Some(connection) = &mut self.connection {
            has_written |= connection.divert(|bytes| self.log.add_to_tail(bytes));
        }
        let Peer::Process(metered) = &mut self.peer else { return self.disconnect() };
        let Metered { process, budget, .. } = &mut **metered;
        let (clock, interval) = (process.tree.cpu(), self.timers.take_sample());
        if process.tree.activity() != Activity::Runnable {
            self.timers.idle += interval;
        }
        if process.tree.exit().is_some()
            || process.check_limits(clock).is_some()
            || budget.is_spent(clock)
            || self.timers.idle >= STACK_WAIT
            || has_written && self.log.tail().text.contains(JAVA_END)
        {
            self.disconnect();
        }
    }

    /// Gives the agent this much CPU from now on, in place of what it had left.
    pub fn allow_cpu(&mut self, allowance: Duration) {
        if let Peer::Process(metered) = &mut self.peer {
            metered.budget = Budget::of(allowance, metered.process.tree.cpu());
        }
    }

    /// Ends the agent's processes and connection, without waiting.
    pub fn disconnect(&mut self) {
        if let Some(process) = self.peer.process() {
            process.tree.kill();
        }
        if let Some(mut connection) = self.connection.take() {
            connection.discard();
        }
        self.turn.take_held();
        self.phase = Phase::Gone;
    }

    /// Once it is disconnected. This ends its log.
    pub fn remarks(&mut self) -> Result<Remarks> {
        self.log.drain_all();
        let mut remarks =
            Remarks { dropped: self.drops.finish(&mut self.log), ..Remarks::default() };
        if let Some(mut failure) = self.ending.after_last_turn.take() {
            failure.own_frames = self.locate();
            remarks.after_last_turn = Some(failure.to_string());
        } else if let Some(round) = self.ending.unfinished.filter(|_| self.ending.was_asked) {
            self.log.note(format_args!("it {}", Unfinished { round, place: vec![] }.in_words()));
            let place = self.locate();
            if let Some(failure) = &mut self.stats.failure {
                failure.own_frames.clone_from(&place);
            }
            remarks.unfinished = Some(Unfinished { round, place });
        }
        let id = self.id();
        if let Some(process) = self.peer.process() {
            let files = process.written_files();
            remarks.files =
                files.with_context(|| format!("cannot keep the files of agent {id}"))?;
        }
        self.log.close()?;
        Ok(remarks)
    }
}
