//! One agent as the kernel sees it, from its start to its last line.
//!
//! This file has the changes of [`Phase`] that the game causes. `input` has those that the agent's
//! messages cause, and `limits` those that the clock causes. `ending` has those by which it leaves.

mod budget;
mod connection;
mod drops;
mod ending;
mod inbox;
mod input;
mod limits;
mod pending;
mod phase;
mod stats;
mod timers;
mod turn;
mod turn_end;

use std::net::TcpListener;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use ares_protocol::{AgentId, Dialect, Notice, Turn, Welcome};
use ares_wid::game::Dropped;
use ares_wid::outcome::{Entrant, Lapse};
use ares_wid::replay::TurnRecord;
use ares_wid::rules::Rules;

pub use budget::Budget;
pub use pending::PendingConnection;
pub use stats::{ProtocolStats, Refused, Silence};

use crate::FailureKind::BrokeProtocol;
use crate::context::GameContext;
use crate::limits::{BACKLOG_BYTES, sleep_bank};
use crate::process::{Log, Process, briefing_file};
use crate::system::Streams;
use connection::Connection;
use drops::Drops;
use ending::Ending;
use phase::{Listener, Metered, Peer, Phase};
use timers::Timers;
use turn::TurnState;
use turn_end::TurnEnd;

pub struct Seat {
    pub agent: Identity,
    pub log: Log,
    phase: Phase,
    peer: Peer,
    connection: Option<Connection>,
    /// Known once it has sent `CONNECT`. It outlasts the connection.
    greeting: Option<Greeting>,
    turn: TurnState,
    timers: Timers,
    stats: ProtocolStats,
    drops: Drops,
    ending: Ending,
    /// In a rerun: this turn stalled in the game.
    pub is_expected_to_stall: bool,
}

pub struct Identity {
    pub welcome: Welcome,
    pub team: String,
    /// Its `ARES_SEED`.
    pub seed: u32,
    pub dir: PathBuf,
    /// Its dialect, if it turns out to send frames.
    pub framed_dialect: Dialect,
    /// Whether its author uses an SDK, and so has never seen the protocol's words.
    pub has_sdk: bool,
}

struct Greeting {
    dialect: Dialect,
    /// Its team, as its briefing named it.
    team: Vec<AgentId>,
}

impl Seat {
    pub fn new(agent: Identity, log: Log) -> Self {
        Self {
            agent,
            log,
            phase: Phase::Connecting(None),
            peer: Peer::Vacant,
            connection: None,
            greeting: None,
            turn: TurnState::default(),
            timers: Timers::start(),
            stats: ProtocolStats::default(),
            drops: Drops::default(),
            ending: Ending::default(),
            is_expected_to_stall: false,
        }
    }

    pub fn id(&self) -> AgentId {
        self.agent.welcome.id
    }

    pub fn stats(&self) -> ProtocolStats {
        let mut stats = self.stats.clone();
        if let Peer::Process(metered) = &self.peer {
            stats.peak_memory_bytes = metered.process.peak_memory_bytes;
        }
        stats
    }

    /// Whether the game is waiting for this agent now.
    pub fn is_awaited(&self) -> bool {
        match self.phase {
            Phase::Connecting(_) => self.peer.is_process(),
            Phase::ReadingBriefing | Phase::HungUp => true,
            Phase::InTurn { is_awaited } => is_awaited,
            _ => false,
        }
    }

    /// Whether it has started up, or never will.
    pub fn is_ready(&self) -> bool {
        !matches!(self.phase, Phase::Connecting(_) | Phase::ReadingBriefing | Phase::HungUp)
    }

    pub fn holds_port(&self) -> bool {
        matches!(self.phase, Phase::Connecting(Some(_)))
    }

    pub fn is_leaving(&self) -> bool {
        matches!(self.phase, Phase::Leaving)
    }

    pub fn is_printing_stack(&self) -> bool {
        matches!(self.phase, Phase::PrintingStack)
    }

    pub fn note_dropped(&mut self, dropped: Dropped) {
        self.drops.add(dropped, &mut self.log);
    }

    pub fn admit_process(
        &mut self,
        (process, streams): (Process, Streams),
        shared_port: Option<TcpListener>,
        rules: &Rules,
    ) -> Result<()> {
        self.connection = streams.duplex.map(|duplex| Connection::new(duplex, rules));
        self.log.follow(&process, streams.stderr);
        let listener = streams.port.map(Listener::Own).or(shared_port.map(Listener::Shared));
        if let Some(Listener::Own(port) | Listener::Shared(port)) = &listener {
            port.set_nonblocking(true)?;
        }
        let (budget, sleep_bank) = (Budget::for_startup(&rules.turn), sleep_bank(&rules.turn));
        self.peer = Peer::Process(Box::new(Metered { process, budget, sleep_bank }));
        self.enter(Phase::Connecting(listener));
        Ok(())
    }

    pub fn admit_remote(
        &mut self,
        pending: PendingConnection,
        dialect: Dialect,
        wall_limit: Option<Duration>,
        context: &mut GameContext,
    ) -> Result<()> {
        self.connection = Some(pending.0);
        self.peer = Peer::Remote(wall_limit);
        self.greet(dialect, context)
    }

    pub fn admit_person(&mut self) {
        self.peer = Peer::Person;
        self.enter(Phase::BetweenTurns);
    }

    /// Answers `CONNECT` with the welcome and the briefing.
    fn greet(&mut self, dialect: Dialect, context: &mut GameContext) -> Result<()> {
        if let Some(why) = context.rules.refusal_of(dialect) {
            self.greeting = Some(Greeting { dialect, team: Vec::new() });
            self.fail(BrokeProtocol.because(format!("was refused: {why}")));
            return Ok(());
        }
        let mut team = context.roster.team_of(self.id()).to_vec();
        if !self.peer.is_process() {
            // Open seats are counted in, and the agent is told later if that was wrong.
            let seated = context.roster.teams().map(|(_, ids)| ids.len()).sum::<usize>();
            team.extend((seated..seated + context.open_seats as usize).map(AgentId::from_index));
        }
        let file = briefing_file(&self.agent.dir);
        let GameContext { briefings, rules, map_source, .. } = context;
        let briefing = briefings.deliver(self.id(), &team, dialect, &file, rules, map_source)?;
        let (welcome, file) = (self.agent.welcome, file.to_string_lossy());
        self.greeting = Some(Greeting { dialect, team });
        self.tell(Notice::Welcome { welcome: &welcome, briefing: &briefing, file: &file }, context);
        self.flush();
        self.turn.end = TurnEnd::new(dialect != Dialect::Text);
        // Only of its own processes can the kernel see when they have read the briefing.
        let is_process = self.peer.is_process();
        self.enter(if is_process { Phase::ReadingBriefing } else { Phase::BetweenTurns });
        Ok(())
    }

    pub fn close_startup(&mut self, context: &GameContext) -> Entrant {
        let mut clock = Duration::ZERO;
        if let Peer::Process(metered) = &mut self.peer {
            clock = metered.process.tree.cpu();
            metered.budget = Budget::for_rounds(&context.rules.turn, clock);
        }
        let team = context.roster.team_of(self.id());
        if self.greeting.as_ref().is_some_and(|greeting| greeting.team != team) {
            self.tell(Notice::Team(team), context);
        }
        Entrant {
            team: self.agent.team.clone(),
            submission: None,
            dialect: self.dialect(),
            metered: self.peer.is_process(),
            startup_cpu_us: clock.as_micros() as u64,
        }
    }

    /// Starts a turn, unless the agent is still in one. One turn may take several rounds.
    pub fn open_round(&mut self, turn: Turn, context: &GameContext) {
        self.drops.end_series_before(self.log.round(), &mut self.log);
        self.log.begin_round(turn.round);
        if turn.round > 1 && self.backlog() > BACKLOG_BYTES {
            let limit = BACKLOG_BYTES >> 20;
            let cause = format!("does not read its input: over {limit} MiB are waiting");
            self.fail(BrokeProtocol.because(cause));
        }
        if self.phase.has_left() {
            return;
        }
        self.hold(turn);
        let allowance = match &self.peer {
            Peer::Process(metered) => Some(metered.budget.allowance()),
            _ => None,
        };
        if !matches!(self.phase, Phase::InTurn { .. } | Phase::HungUp)
            && let Some(mut turn) = self.turn.take_held()
        {
            turn.cpu_left_ms = turn.cpu_left_ms.or(allowance.map(|left| left.as_millis() as u32));
            self.tell(Notice::Turn(&turn), context);
            self.turn.end.begin_turn();
            // A crash that follows the briefing is noticed only in round 1.
            if !self.turn.end.is_first_turn() {
                self.log.mark_recent();
            }
        }
        self.turn.output_bytes = 0;
        self.timers = Timers::start();
        match self.phase {
            Phase::HungUp => self.resume(),
            _ if allowance == Some(Duration::ZERO) && !context.is_rerun() => self.overrun(),
            _ => {
                self.phase = Phase::InTurn { is_awaited: !self.turn.end.is_dormant() };
                self.resume();
            }
        }
        self.flush();
    }

    /// In a rerun: a round that passed while the agent was still in an earlier turn.
    pub fn skip_round(&mut self, turn: Turn, context: &GameContext) {
        self.hold(turn);
        self.tell(Notice::RoundEnd, context);
    }

    fn hold(&mut self, turn: Turn) {
        if self.turn.hold(turn) {
            let note =
                "its oldest mail was dropped, because too much is waiting for its turn to end";
            self.note_dropped(Dropped::Message(note.to_owned()));
        }
    }

    pub fn close_round(&mut self, context: &GameContext) -> TurnRecord {
        let mut record = std::mem::take(&mut self.turn.record);
        if record.orders.failure.is_some() {
            record.orders.failure = self.locate_failure();
        }
        if !self.phase.has_left() || record.orders.failure.is_some() {
            self.log.catch_up();
            record.log = self.log.take_excerpt();
            self.tell(Notice::RoundEnd, context);
            if let Peer::Process(metered) = &mut self.peer {
                let Metered { process, budget, .. } = &mut **metered;
                record.cpu_us = budget.settle(process.tree.cpu()).as_micros() as u64;
                record.lapse = record.lapse.or(budget.is_in_debt().then_some(Lapse::Overdrawn));
            }
        }
        record
    }

    /// Pauses the agent while the game waits for a viewer, so that waiting costs it nothing.
    pub fn pause(&mut self) {
        if matches!(self.phase, Phase::BetweenTurns | Phase::InTurn { .. })
            && let Some(process) = self.peer.process()
        {
            process.pause();
        }
    }

    fn resume(&mut self) {
        if let Some(process) = self.peer.process() {
            process.resume();
        }
    }

    /// Changes to a phase that is timed from now.
    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.timers = Timers::start();
    }

    fn dialect(&self) -> Option<Dialect> {
        self.greeting.as_ref().map(|greeting| greeting.dialect)
    }

    fn tell(&mut self, notice: Notice<'_>, context: &GameContext) {
        if let Some((dialect, connection)) = self.dialect().zip(self.connection.as_mut()) {
            dialect.write(notice, context.protocol(), &mut connection.outbox);
        }
    }

    fn flush(&mut self) -> bool {
        self.connection.as_mut().is_some_and(Connection::flush)
    }

    fn backlog(&self) -> usize {
        self.connection.as_ref().map_or(0, Connection::backlog)
    }
}
