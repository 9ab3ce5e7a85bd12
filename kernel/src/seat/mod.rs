//! One agent as the kernel sees it, from its start to its last line.
//!
//! This file opens and closes its rounds, `hearing` takes what it says, and `watching` decides
//! when it has had its time.

mod budget;
mod caller;
mod conduct;
mod easel;
mod hearing;
mod inbox;
mod log;
mod pace;
mod watching;
mod wire;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use ares_protocol::{AgentId, Command, Dialect, Notice, Turn, Welcome};
use ares_wid::outcome::{Entrant, Lapse};
use ares_wid::replay::TurnRecord;
use ares_wid::rules::Rules;

pub use budget::Budget;
pub use caller::Caller;
pub use conduct::{Conduct, Refused, Silence};
pub use log::Log;

use crate::briefings::Reader;
use crate::hall::Table;
use crate::limits::BACKLOG_BYTES;
use crate::process::{self, Process, Streams};
use easel::Easel;
use pace::Pace;
use watching::Watch;
use wire::Wire;

pub struct Seat {
    welcome: Welcome,
    team: String,
    locker: PathBuf,
    /// `None` for an agent that connected by itself, and for a person.
    process: Option<Process>,
    /// Where a framed agent is yet to connect, and whether other agents could connect there too.
    port: Option<(TcpListener, bool)>,
    wire: Option<Wire>,
    log: Log,
    framed_dialect: Dialect,
    /// Known once it has connected.
    dialect: Option<Dialect>,
    briefed_team: Vec<AgentId>,
    phase: Phase,
    /// Whether the game is waiting for this agent now.
    awaited: bool,
    round: u32,
    budget: Budget,
    /// In a rerun, an agent may take all the CPU that it wants.
    is_limited: bool,
    seed: u32,
    /// For an agent that is not metered.
    wall_limit: Duration,
    pace: Pace,
    watch: Watch,
    easel: Easel,
    conduct: Conduct,
    record: TurnRecord,
    /// What it will be told once it has ended the turn that it is in.
    held: Option<Turn>,
    output_bytes: usize,
    commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Connecting,
    ReadingBriefing,
    BetweenTurns,
    InTurn,
    /// Its output has ended, and its exit status should follow.
    HungUp,
    /// It has been told that its game is over.
    Leaving,
    Gone,
}

impl Seat {
    pub fn new(
        welcome: Welcome,
        seed: u32,
        team: &str,
        locker: PathBuf,
        log: Log,
        rules: &Rules,
    ) -> Self {
        Self {
            welcome,
            team: team.to_owned(),
            locker,
            process: None,
            port: None,
            wire: None,
            log,
            framed_dialect: rules.protocol.framed,
            dialect: None,
            briefed_team: Vec::new(),
            phase: Phase::Connecting,
            awaited: false,
            round: 0,
            budget: Budget::for_startup(&rules.turn),
            is_limited: true,
            seed,
            wall_limit: Duration::from_millis((rules.turn.cpu_ms + rules.turn.idle_ms).into()),
            pace: Pace::default(),
            watch: Watch::new(),
            easel: Easel::default(),
            conduct: Conduct::default(),
            record: TurnRecord::default(),
            held: None,
            output_bytes: 0,
            commands: Vec::new(),
        }
    }

    /// Seats a process that the kernel started.
    pub fn take(
        &mut self,
        process: Process,
        Streams { pipes, stderr, port }: Streams,
        shared_port: Option<TcpListener>,
        dialect: Option<Dialect>,
        rules: &Rules,
    ) -> Result<()> {
        self.wire = pipes.map(|(from, to)| Wire::pipes(from, to, rules)).transpose()?;
        self.log.follow(stderr)?;
        self.port = port.map(|port| (port, false)).or(shared_port.map(|port| (port, true)));
        if let Some((port, _)) = &self.port {
            port.set_nonblocking(true)?;
        }
        self.framed_dialect =
            dialect.filter(|dialect| dialect.is_framed()).unwrap_or(self.framed_dialect);
        (self.process, self.awaited, self.watch) = (Some(process), true, Watch::new());
        Ok(())
    }

    /// Seats an agent that connected by itself.
    pub fn admit(
        &mut self,
        caller: Caller,
        dialect: Dialect,
        wall_limit: Option<Duration>,
        table: &mut Table,
    ) -> Result<()> {
        self.wire = Some(caller.0);
        self.wall_limit = wall_limit.unwrap_or(self.wall_limit);
        self.greet(dialect, table)?;
        if !self.has_left() {
            self.phase = Phase::BetweenTurns;
        }
        Ok(())
    }

    /// Seats a person, whose turns come and go outside any wire.
    pub fn admit_person(&mut self) {
        self.phase = Phase::BetweenTurns;
    }

    pub fn lift_cpu_limit(&mut self) {
        self.is_limited = false;
    }

    pub fn id(&self) -> AgentId {
        self.welcome.id
    }

    pub fn team(&self) -> &str {
        &self.team
    }

    /// Its `ARES_SEED`.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn locker(&self) -> &Path {
        &self.locker
    }

    pub fn conduct(&self) -> Conduct {
        let peak_memory_bytes = self.process.as_ref().map_or(0, Process::peak_memory_bytes);
        Conduct { peak_memory_bytes, ..self.conduct.clone() }
    }

    pub fn is_awaited(&self) -> bool {
        self.awaited
    }

    pub fn is_leaving(&self) -> bool {
        self.phase == Phase::Leaving
    }

    pub fn holds_port(&self) -> bool {
        self.port.is_some()
    }

    pub fn note(&mut self, note: &str) {
        self.log.note(self.round, format_args!("{note}"));
    }

    pub fn close_startup(&mut self, table: &Table) -> Entrant {
        let clock = self.process.as_mut().map_or(Duration::ZERO, Process::cpu);
        self.budget = Budget::for_rounds(&table.rules.turn, clock);
        let team = table.roster.team_of(self.welcome.id);
        if team != self.briefed_team {
            self.tell(Notice::Team(team), table);
        }
        Entrant {
            team: self.team.clone(),
            submission: None,
            dialect: self.dialect,
            metered: self.process.is_some(),
            startup_cpu_us: clock.as_micros() as u64,
        }
    }

    pub fn open_round(&mut self, turn: Turn, table: &Table) {
        self.round = turn.round;
        if self.wire.as_ref().is_some_and(|wire| wire.backlog() > BACKLOG_BYTES) && self.round > 1 {
            self.fail(&format!(
                "does not read its input: over {} MiB are waiting",
                BACKLOG_BYTES >> 20
            ));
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

    /// Whether it has started up, or never will.
    pub fn is_ready(&self) -> bool {
        !matches!(self.phase, Phase::Connecting | Phase::ReadingBriefing | Phase::HungUp)
    }

    /// The agent has died or failed.
    pub fn bury(&mut self, table: &Table) {
        self.send_off(Notice::Death, table);
    }

    /// The game is over.
    pub fn dismiss(&mut self, table: &Table) {
        self.send_off(Notice::Disconnect, table);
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

    pub fn close_log(&mut self) -> Result<()> {
        self.log
            .close()
            .with_context(|| format!("cannot write the log of agent {}", self.welcome.id))
    }

    fn has_left(&self) -> bool {
        matches!(self.phase, Phase::Leaving | Phase::Gone)
    }

    fn greet(&mut self, dialect: Dialect, table: &mut Table) -> Result<()> {
        let agent = self.welcome.id;
        if let Some(why) = table.rules.refusal_of(dialect) {
            self.dialect = Some(dialect);
            self.fail(&format!("was refused: {why}"));
            return Ok(());
        }
        // Seats that are still open are counted in, and the agent is told later if that was wrong.
        let seated = table.roster.teams().map(|(_, ids)| ids.len()).sum::<usize>();
        let open = (seated..seated + table.open_seats as usize).map(AgentId::from_index);
        let open = open.filter(|_| self.process.is_none());
        self.briefed_team = table.roster.team_of(agent).iter().copied().chain(open).collect();

        let file = process::briefing_file(&self.locker);
        let reader = Reader { agent, team: self.briefed_team.clone(), dialect, file: &file };
        let briefing = table.briefings.hand_to(reader, &table.rules, &mut table.informant)?;
        let notice =
            Notice::Welcome { welcome: &self.welcome, briefing, file: &file.to_string_lossy() };
        if let Some(wire) = &mut self.wire {
            let context =
                ares_protocol::Context { rows: table.rows, roster: &table.roster, forms: &[] };
            dialect.write(notice, context, &mut wire.outbox);
        }
        self.flush();
        (self.dialect, self.phase) = (Some(dialect), Phase::ReadingBriefing);
        self.pace = Pace::new(dialect != Dialect::Text);
        self.watch.restart();
        Ok(())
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

    pub fn fail(&mut self, cause: &str) {
        self.evict();
        let last_lines = self.log.last_lines();
        self.note(&format!("the agent {cause}"));
        self.record.orders.failure = Some(match &self.process {
            Some(process) => process.explain(cause, &last_lines),
            None => cause.to_owned(),
        });
    }

    fn tell(&mut self, notice: Notice<'_>, table: &Table) {
        if let Some((wire, dialect)) = self.wire.as_mut().zip(self.dialect) {
            dialect.write(notice, table.context(), &mut wire.outbox);
        }
    }

    fn flush(&mut self) -> bool {
        self.wire.as_mut().is_some_and(Wire::flush)
    }
}
