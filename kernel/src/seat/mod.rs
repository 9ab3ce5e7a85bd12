//! One agent as the kernel sees it, from its start to its last line.
//!
//! Its life is `arriving`, `rounds` and `leaving`. All along, `hearing` takes what it says, and
//! `watching` decides when it has had its time.

mod arriving;
mod budget;
mod caller;
mod conduct;
mod easel;
mod hearing;
mod inbox;
mod leaving;
mod log;
mod pace;
mod rounds;
mod watching;
mod wire;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use ares_protocol::{AgentId, Command, Dialect, Notice, Turn, Welcome};
use ares_wid::replay::TurnRecord;
use ares_wid::rules::Rules;

pub use budget::Budget;
pub use caller::Caller;
pub use conduct::{Conduct, Refused, Silence};
pub use log::Log;

use crate::hall::Table;
use crate::process::Process;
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
    sleep_bank: Duration,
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
            sleep_bank: crate::limits::sleep_bank(&rules.turn),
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

    pub fn holds_port(&self) -> bool {
        self.port.is_some()
    }

    pub fn note(&mut self, note: &str) {
        self.log.note(self.round, format_args!("{note}"));
    }

    pub fn close_log(&mut self) -> Result<()> {
        self.log.close()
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
