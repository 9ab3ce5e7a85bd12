//! At each tick: has an agent spent its CPU, passed a limit, gone quiet or exited?

use std::mem::discriminant;
use std::time::Duration;

use anyhow::Result;
use ares_protocol::Dialect;
use ares_wid::outcome::Lapse;

use super::connection::Connection;
use super::turn_end::STALLS_TOLERATED;
use super::{Listener, Metered, Peer, Phase, Seat};
use crate::FailureKind::{BrokeProtocol, Exited, OverLimit, Silent};
use crate::context::GameContext;
use crate::limits;
use crate::system::{Activity, Duplex};

/// Reading the state of an agent's threads is slow, so it is rarer where it cannot end a turn.
const IDLE_SAMPLING: Duration = Duration::from_millis(10);
/// For an agent that has hung up or been dismissed to exit by itself.
const EXIT_TIMEOUT: Duration = Duration::from_millis(250);
/// Silence that ends the turn of an unmetered agent that does not say `END_TURN`.
const SILENCE: Duration = Duration::from_millis(5);
const FIRST_SILENCE: Duration = Duration::from_millis(250);

impl Seat {
    pub fn tick(&mut self, context: &mut GameContext) -> Result<()> {
        match self.phase {
            Phase::Gone => return Ok(()),
            Phase::PrintingStack => {
                self.check_stack();
                return Ok(());
            }
            _ => {}
        }
        self.log.catch_up();
        self.flush();
        match (&self.phase, &mut self.connection, &self.peer) {
            (Phase::Connecting(Some(listener)), _, Peer::Process(metered)) => {
                let (Listener::Own(port) | Listener::Shared(port)) = listener;
                if let Ok((socket, from)) = port.accept()
                    && (matches!(listener, Listener::Own(_)) || metered.process.tree.owns(from))
                {
                    let duplex = Duplex::of_socket(socket)?;
                    self.connection = Some(Connection::new(duplex, &context.rules));
                    self.phase = Phase::Connecting(None);
                }
            }
            (Phase::InTurn { .. }, ..) if self.turn.end.is_dormant() => {
                self.read(context, None)?;
            }
            (Phase::Leaving, Some(connection), _) => connection.wind_down(),
            _ => {}
        }
        match self.peer {
            Peer::Process(_) => self.check_process(context),
            Peer::Remote(wall_limit) => self.check_wall_clock(wall_limit, context),
            Peer::Vacant | Peer::Person => self.check_wall_clock(None, context),
        }
    }

    fn check_process(&mut self, context: &mut GameContext) -> Result<()> {
        let Peer::Process(metered) = &mut self.peer else { return Ok(()) };
        let Metered { process, budget, .. } = &mut **metered;
        // A turn that has just begun is not worth the system calls, unless all turns are that short.
        if self.timers.began.elapsed() < Duration::from_millis(1) && !process.is_due() {
            return Ok(());
        }
        let clock = process.tree.cpu();
        let is_leaving = matches!(self.phase, Phase::Leaving);
        let is_rerunning = context.is_rerun() && !is_leaving;
        let has_hung_up = matches!(self.phase, Phase::HungUp);
        let mut end = process.check_limits(clock);
        // An exit counts only once the connection has ended, so that its last commands are read.
        if end.is_none() && (has_hung_up || is_leaving || self.connection.is_none()) {
            let when = if self.greeting.is_none() { " before it joined the game" } else { "" };
            end = process.tree.exit().map(|how| how.kind.because(how.text + when));
        }
        match end {
            Some(_) if matches!(self.phase, Phase::Halted) => self.disconnect(),
            Some(cause) if is_leaving => self.end_after_last_turn(cause),
            Some(cause) if process.is_over_memory() && self.phase.takes_input() => self.halt(cause),
            Some(cause) => self.fail(cause),
            None if process.is_paused() && !has_hung_up => {}
            None if budget.is_spent(clock)
                && !(is_rerunning && process.tree.is_in_a_debugger()) =>
            {
                process.pause();
                self.run_out_of_cpu(context)?;
            }
            None if self.is_awaited() || is_leaving => self.sample_idleness(clock, context)?,
            None => {}
        }
        Ok(())
    }

    fn run_out_of_cpu(&mut self, context: &mut GameContext) -> Result<()> {
        while self.read(context, None)? {}
        match self.phase {
            Phase::Connecting(_) => {
                let allowed = context.rules.turn.startup_ms;
                let cause =
                    format!("used its {allowed} ms of start-up CPU without joining the game");
                self.halt(OverLimit.because(cause));
            }
            Phase::ReadingBriefing => {
                self.turn.record.lapse = Some(Lapse::Overdrawn);
                self.log.note("its start-up CPU is spent, so it goes on in its first turn");
                self.end_turn();
            }
            Phase::InTurn { .. } => {
                self.overrun();
                self.fail_if_stuck(context);
            }
            Phase::HungUp => self.give_up_on_exit(),
            Phase::Leaving => self.run_out_of_cpu_after_last_turn(),
            Phase::BetweenTurns | Phase::Halted | Phase::PrintingStack | Phase::Gone => {}
        }
        Ok(())
    }

    pub(super) fn overrun(&mut self) {
        self.phase = Phase::InTurn { is_awaited: false };
        self.pause();
        self.turn.record.lapse = Some(Lapse::Overrun);
        self.log.note(
            "it ran out of CPU time, perhaps in an endless loop; its turn goes on next round",
        );
        self.mark_unfinished();
    }

    fn fail_if_stuck(&mut self, context: &GameContext) {
        let rounds = self.stuck_since().map_or(0, |began| self.log.round() + 1 - began);
        if (1..=rounds).contains(&context.rules.turn.stuck_rounds) && !context.is_rerun() {
            let cause = format!("used all its CPU for {rounds} rounds without ending its turn");
            self.halt(OverLimit.because(cause));
        }
    }

    fn give_up_on_exit(&mut self) {
        let how = self.peer.process().and_then(|process| process.tree.exit());
        self.fail(how.unwrap_or_else(|| Exited.because("closed its output")));
    }

    fn sample_idleness(&mut self, clock: Duration, context: &mut GameContext) -> Result<()> {
        let ends_quietly = matches!(self.phase, Phase::ReadingBriefing)
            || (self.phase.is_in_turn() && self.turn.end.may_end_quietly());
        let is_due = ends_quietly || self.timers.last_sample.elapsed() >= IDLE_SAMPLING;
        let Some(process) = self.peer.process().filter(|_| is_due) else { return Ok(()) };
        let interval = self.timers.take_sample();
        let activity = process.tree.activity();
        if activity == Activity::Runnable {
            return Ok(());
        }
        // A child whose fork spans both a pause and the resume that follows starts paused.
        if activity == Activity::Paused && !process.is_paused() {
            process.tree.resume();
        }
        self.timers.idle += interval;
        // Threads are looked at one by one. If the clock moved, one may have woken another unseen.
        let is_asleep = activity == Activity::Asleep && process.tree.cpu() == clock;
        // It may only have been waiting for the kernel to read or to write.
        let phase = discriminant(&self.phase);
        let had_traffic = self.read(context, None)? | self.log.drain() | self.flush();
        if discriminant(&self.phase) != phase {
            return Ok(());
        }
        let is_quiet = is_asleep && !had_traffic;
        if is_quiet && ends_quietly {
            self.end_quietly();
            return Ok(());
        }
        let has_overslept =
            is_quiet && self.phase.is_in_turn() && self.count_sleep(interval, context);
        let idle_limit = Duration::from_millis(context.rules.turn.idle_ms.into());
        let idle = self.timers.idle;
        if idle >= idle_limit && self.may_be_in_a_debugger(context) {
            let warning =
                "the agent is waiting, perhaps in a debugger; Ctrl-C ends it, and shows where";
            context.warn_once(warning);
            return Ok(());
        }
        // Saving a file can mean waiting for a disk.
        let exit_limit = if context.keeps_files { idle_limit } else { Duration::ZERO };
        match self.phase {
            Phase::Connecting(_) if idle >= STALLS_TOLERATED * idle_limit => self.never_connected(),
            Phase::ReadingBriefing if idle >= idle_limit => self.end_turn(),
            Phase::InTurn { .. } if idle >= idle_limit => {
                self.stall("it was waiting, not computing, for turn.idle_ms")
            }
            Phase::InTurn { .. } if has_overslept => {
                self.stall("it was sleeping, and has used up the sleep that a game allows")
            }
            Phase::HungUp if idle >= EXIT_TIMEOUT => self.give_up_on_exit(),
            Phase::Leaving if idle >= EXIT_TIMEOUT.max(exit_limit) => self.stop_waiting(),
            _ => {}
        }
        Ok(())
    }

    /// Without the sandbox, a debugger can work from inside the agent, where the kernel cannot see it.
    fn may_be_in_a_debugger(&mut self, context: &GameContext) -> bool {
        let is_at_work = context.is_rerun() && self.phase.takes_input();
        self.peer.process().filter(|_| is_at_work).is_some_and(|process| {
            !(process.is_sandboxed || self.is_expected_to_stall) || process.tree.is_in_a_debugger()
        })
    }

    fn end_quietly(&mut self) {
        self.turn.end.end_quietly();
        self.end_turn();
    }

    /// Says whether it has now slept for longer than it may.
    fn count_sleep(&mut self, time: Duration, context: &GameContext) -> bool {
        let Peer::Process(metered) = &mut self.peer else { return false };
        self.timers.slept += time;
        let free = limits::free_sleep(&context.rules.turn);
        let drawn = self.timers.slept.saturating_sub(free).min(time);
        metered.sleep_bank = metered.sleep_bank.saturating_sub(drawn);
        !context.is_rerun() && !drawn.is_zero() && metered.sleep_bank.is_zero()
    }

    fn never_connected(&mut self) {
        let Some(inbox) = self.connection.as_ref().map(|it| &it.inbox) else {
            return self.fail(Silent.because("never connected to localhost:6001"));
        };
        if let Some(cause) = inbox.cut_frame() {
            return self.fail(Silent.because(cause));
        }
        self.stats.add_silence(0, inbox.unfinished());
        let cause = match inbox.unfinished() {
            _ if self.agent.has_sdk => "waited, and never joined the game; does it call connect?",
            [] => "never sent CONNECT; is its output flushed?",
            _ => "never sent CONNECT; its output does not end in a line break",
        };
        self.halt(Silent.because(cause));
    }

    fn stall(&mut self, why: &str) {
        let inbox = self.connection.as_ref().map(|it| &it.inbox);
        if let Some(cause) = inbox.and_then(|inbox| inbox.cut_frame()) {
            return self.fail(BrokeProtocol.because(cause));
        }
        self.stats.add_silence(self.log.round(), inbox.map_or(&[], |inbox| inbox.unfinished()));
        self.turn.end.stall();
        self.turn.record.lapse = Some(Lapse::Stall);
        self.mark_unfinished();
        let hint = match self.dialect() {
            Some(Dialect::Text) => "did it send END_TURN and flush its output?",
            Some(Dialect::Json) if !self.agent.has_sdk => "did it answer, and flush its output?",
            _ => "does it sleep, or wait for input?",
        };
        self.log.note(format_args!("its turn was ended: {why}; {hint}"));
        // An unmetered agent may still be computing. Its turn goes on, as after an overrun.
        let goes_on = !self.peer.is_process() && self.turn.end.uses_end_turn();
        self.phase =
            if goes_on { Phase::InTurn { is_awaited: false } } else { Phase::BetweenTurns };
        self.show_drawings();
    }

    /// For an agent that the kernel did not start, and so cannot meter.
    fn check_wall_clock(
        &mut self,
        limit: Option<Duration>,
        context: &mut GameContext,
    ) -> Result<()> {
        let (rules, elapsed) = (&context.rules.turn, self.timers.began.elapsed());
        let limit = limit.unwrap_or(Duration::from_millis((rules.cpu_ms + rules.idle_ms).into()));
        let silence = if self.turn.end.is_first_turn() { FIRST_SILENCE } else { SILENCE };
        let is_quiet =
            self.turn.end.may_end_quietly() && self.timers.last_input.elapsed() >= silence;
        match self.phase {
            Phase::InTurn { is_awaited: true } if elapsed >= limit || is_quiet => {
                let had_traffic = self.read(context, None)?;
                if self.phase.is_in_turn() && is_quiet && !had_traffic {
                    self.end_quietly();
                } else if self.phase.is_in_turn() && elapsed >= limit {
                    self.stall("it passed the wall-clock limit");
                }
            }
            Phase::Leaving if self.backlog() == 0 || elapsed >= EXIT_TIMEOUT => self.disconnect(),
            _ => {}
        }
        Ok(())
    }
}
