//! At each tick: has an agent spent its CPU, passed a limit, gone quiet or gone away?

use std::time::{Duration, Instant};

use anyhow::Result;
use ares_wid::outcome::Lapse;
use ares_wid::rules::TurnRules;
use nix::sys::signal::Signal;

use super::pace::STALLS_TOLERATED;
use super::wire::Wire;
use super::{Phase, Seat};
use crate::FailureKind::{BrokeProtocol, Exited, OverLimit, Silent};
use crate::hall::Table;
use crate::limits;
use crate::system::Activity;

/// Looking at an agent's threads is dear, so it is rarer where no turn hangs on it.
const IDLE_SAMPLING: Duration = Duration::from_millis(10);
/// The most that one sample may count, in case the kernel itself was kept from running.
const LONGEST_SAMPLE: Duration = Duration::from_millis(100);
/// For an agent that has hung up or been dismissed to exit by itself.
const EXIT_PATIENCE: Duration = Duration::from_millis(250);
/// Silence that ends the turn of an unmetered agent that does not say `END_TURN`.
const SILENCE: Duration = Duration::from_millis(5);
const FIRST_SILENCE: Duration = Duration::from_millis(250);

pub struct Watch {
    began: Instant,
    heard: Instant,
    sampled: Instant,
    /// Time in this phase with no thread ready to run.
    idle: Duration,
    /// The part of that in which it was asleep, and not waiting for a disk or the like.
    slept: Duration,
}

impl Watch {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { began: now, heard: now, sampled: now, idle: Duration::ZERO, slept: Duration::ZERO }
    }

    pub fn restart(&mut self) {
        *self = Self::new();
    }

    pub fn heard_from(&mut self) {
        self.heard = Instant::now();
    }
}

impl Seat {
    pub fn inspect(&mut self, table: &mut Table) -> Result<()> {
        if self.phase == Phase::Gone {
            return Ok(());
        }
        self.log.catch_up();
        self.flush();
        self.answer_port(table)?;
        if self.phase == Phase::InTurn && self.pace.is_dormant() {
            self.hear(table, None)?;
        }
        if let Some(wire) = self.wire.as_mut().filter(|_| self.phase == Phase::Leaving) {
            wire.discard();
            if wire.backlog() == 0 {
                wire.close_output();
            }
        }
        if self.process.is_some() {
            self.inspect_process(table)
        } else {
            self.inspect_stranger(table)
        }
    }

    fn answer_port(&mut self, table: &Table) -> Result<()> {
        let Some(((port, shared), process)) = self.port.as_ref().zip(self.process.as_ref()) else {
            return Ok(());
        };
        if let Ok((socket, peer)) = port.accept()
            && (!shared || process.owns_connection(peer))
        {
            self.wire = Some(Wire::socket(socket, &table.rules)?);
            self.port = None;
        }
        Ok(())
    }

    fn inspect_process(&mut self, table: &mut Table) -> Result<()> {
        // A young turn is not worth the system calls, unless the turns are all that short.
        let young = self.watch.began.elapsed() < Duration::from_millis(1);
        let Some(process) = self.process.as_mut().filter(|process| !young || process.is_due())
        else {
            return Ok(());
        };
        let clock = process.cpu();
        if let Some(cause) = process.patrol(clock) {
            match self.phase {
                Phase::Leaving => self.evict(),
                _ => self.fail(cause),
            }
            return Ok(());
        }
        // While a wire is open, its end is the news, since the agent's last words come first.
        if (matches!(self.phase, Phase::HungUp | Phase::Leaving) || self.wire.is_none())
            && let Some(how) = process.exit()
        {
            match self.phase {
                Phase::Leaving => self.evict(),
                _ if self.dialect.is_none() => {
                    self.fail(how.kind.because(how.text + " before it sent CONNECT"))
                }
                _ => self.fail(how),
            }
            return Ok(());
        }
        if process.is_stopped() && self.phase != Phase::HungUp {
            return Ok(());
        }
        if self.budget.is_spent(clock) && (self.is_limited || self.phase == Phase::Leaving) {
            process.stop();
            return self.run_out_of_cpu(table);
        }
        if self.awaited || self.phase == Phase::Leaving {
            self.sample_idleness(clock, table)?;
        }
        Ok(())
    }

    fn run_out_of_cpu(&mut self, table: &mut Table) -> Result<()> {
        while self.hear(table, None)? {}
        match self.phase {
            Phase::Connecting => {
                let allowed = table.rules.turn.startup_ms;
                self.fail(OverLimit.because(format!(
                    "used its {allowed} ms of start-up CPU without sending CONNECT"
                )));
            }
            Phase::ReadingBriefing => {
                self.record.lapse = Some(Lapse::Overdrawn);
                self.note("its start-up CPU is spent, so it goes on in its first turn");
                self.end_turn();
            }
            Phase::InTurn => self.cut_off(),
            Phase::HungUp => self.give_up_on_exit(),
            Phase::Leaving => self.evict(),
            Phase::BetweenTurns | Phase::Gone => {}
        }
        Ok(())
    }

    pub(super) fn cut_off(&mut self) {
        if let Some(process) = &mut self.process {
            process.stop();
        }
        (self.record.lapse, self.awaited) = (Some(Lapse::Overrun), false);
        self.note("stopped: its CPU budget and bank are spent; it goes on next round");
    }

    fn give_up_on_exit(&mut self) {
        let how = self.process.as_mut().and_then(crate::process::Process::exit);
        self.fail(how.unwrap_or_else(|| Exited.because("closed its output")));
    }

    fn sample_idleness(&mut self, clock: Duration, table: &mut Table) -> Result<()> {
        let ends_quietly = match self.phase {
            Phase::ReadingBriefing => true,
            Phase::InTurn => self.pace.may_end_quietly(),
            _ => false,
        };
        let interval = self.watch.sampled.elapsed();
        let Some(process) =
            self.process.as_mut().filter(|_| ends_quietly || interval >= IDLE_SAMPLING)
        else {
            return Ok(());
        };
        self.watch.sampled = Instant::now();
        let activity = process.activity();
        if activity == Activity::Runnable {
            return Ok(());
        }
        // A child whose fork spans both a stop and the continuing that follows is born stopped.
        if activity == Activity::Stopped && !process.is_stopped() {
            process.signal(Signal::SIGCONT);
        }
        self.watch.idle += interval.min(LONGEST_SAMPLE);
        // Threads are looked at one by one. If the clock moved, one may have woken another unseen.
        let asleep = activity == Activity::Asleep && process.cpu() == clock;
        // It may only have been waiting for the kernel to read or to write.
        let phase = self.phase;
        let news = self.hear(table, None)? | self.log.drain() | self.flush();
        if self.phase != phase {
            return Ok(());
        }
        let idle_limit = Duration::from_millis(table.rules.turn.idle_ms.into());
        let has_overslept = phase == Phase::InTurn
            && asleep
            && !ends_quietly
            && !news
            && self.count_sleep(interval.min(LONGEST_SAMPLE), &table.rules.turn);
        match phase {
            _ if ends_quietly && asleep && !news => {
                self.pace.end_quietly();
                self.end_turn();
            }
            Phase::Connecting if self.watch.idle >= STALLS_TOLERATED * idle_limit => {
                self.never_connected()
            }
            Phase::ReadingBriefing if self.watch.idle >= idle_limit => self.end_turn(),
            Phase::InTurn if self.watch.idle >= idle_limit => {
                self.stall("it was waiting, not computing, for turn.idle_ms")
            }
            Phase::InTurn if has_overslept => {
                self.stall("it was sleeping, and has used up the sleep that a game allows")
            }
            Phase::HungUp if self.watch.idle >= EXIT_PATIENCE => self.give_up_on_exit(),
            Phase::Leaving if self.watch.idle >= EXIT_PATIENCE => self.evict(),
            _ => {}
        }
        Ok(())
    }

    /// Says whether it has now slept for longer than it may. A rerun may stop at a breakpoint.
    fn count_sleep(&mut self, time: Duration, rules: &TurnRules) -> bool {
        self.watch.slept += time;
        let drawn = self.watch.slept.saturating_sub(limits::free_sleep(rules)).min(time);
        self.sleep_bank = self.sleep_bank.saturating_sub(drawn);
        self.is_limited && !drawn.is_zero() && self.sleep_bank.is_zero()
    }

    fn never_connected(&mut self) {
        let inbox = self.wire.as_ref().map(|wire| &wire.inbox);
        if let Some(inbox) = inbox.filter(|inbox| inbox.cut_frame().is_none()) {
            self.conduct.fall_silent(0, inbox.unfinished());
        }
        let cause = inbox.and_then(|inbox| inbox.cut_frame()).unwrap_or_else(|| match inbox {
            None => "never connected to localhost:6001".to_owned(),
            Some(inbox) if inbox.unfinished().is_empty() => {
                "never sent CONNECT; is its output flushed?".to_owned()
            }
            Some(_) => "never sent CONNECT; its output does not end in a line break".to_owned(),
        });
        self.fail(Silent.because(cause));
    }

    fn stall(&mut self, why: &str) {
        if let Some(cause) = self.wire.as_ref().and_then(|wire| wire.inbox.cut_frame()) {
            return self.fail(BrokeProtocol.because(cause));
        }
        let unfinished = self.wire.as_ref().map(|wire| wire.inbox.unfinished());
        self.conduct.fall_silent(self.round, unfinished.unwrap_or_default());
        self.pace.stall();
        self.record.lapse = Some(Lapse::Stall);
        self.note(&format!(
            "its turn was ended: {why}; did it send END_TURN and flush its output?"
        ));
        self.end_turn();
    }

    /// An agent that the kernel did not start has only the wall clock.
    fn inspect_stranger(&mut self, table: &mut Table) -> Result<()> {
        let silence = if self.pace.is_first_turn() { FIRST_SILENCE } else { SILENCE };
        let late = self.watch.began.elapsed() >= self.wall_limit;
        let quiet = self.pace.may_end_quietly() && self.watch.heard.elapsed() >= silence;
        match self.phase {
            Phase::InTurn if self.awaited && (late || quiet) => {
                let news = self.hear(table, None)?;
                if self.phase == Phase::InTurn && quiet && !news {
                    self.pace.end_quietly();
                    self.end_turn();
                } else if self.phase == Phase::InTurn && late {
                    self.stall("it passed the wall-clock limit");
                    // It may be deep in thought. Like one that overran, it must not fall behind.
                    if self.phase == Phase::BetweenTurns && self.pace.uses_end_turn() {
                        self.phase = Phase::InTurn;
                    }
                }
            }
            Phase::Leaving => {
                let told = self.wire.as_ref().is_none_or(|wire| wire.backlog() == 0);
                if told || self.watch.began.elapsed() >= EXIT_PATIENCE {
                    self.evict();
                }
            }
            _ => {}
        }
        Ok(())
    }
}
