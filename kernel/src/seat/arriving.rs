//! From an empty seat to an agent that has its briefing.

use std::net::TcpListener;
use std::time::Duration;

use anyhow::Result;
use ares_protocol::{AgentId, Dialect, Notice};
use ares_wid::outcome::Entrant;
use ares_wid::rules::Rules;

use super::{Budget, Caller, Pace, Phase, Seat, Watch, Wire};
use crate::FailureKind::BrokeProtocol;
use crate::briefings::Reader;
use crate::hall::Table;
use crate::process::{self, Process, Streams};

impl Seat {
    /// Seats a process that the kernel started.
    pub fn take(
        &mut self,
        process: Process,
        Streams { pipes, stderr, port, connection }: Streams,
        shared_port: Option<TcpListener>,
        dialect: Option<Dialect>,
        rules: &Rules,
    ) -> Result<()> {
        self.wire = pipes.map(|(from, to)| Wire::pipes(from, to, rules)).transpose()?;
        if let Some(connection) = connection {
            self.wire = Some(Wire::socket(connection, rules)?);
        }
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

    pub(super) fn greet(&mut self, dialect: Dialect, table: &mut Table) -> Result<()> {
        let agent = self.welcome.id;
        if let Some(why) = table.rules.refusal_of(dialect) {
            self.dialect = Some(dialect);
            self.fail(BrokeProtocol.because(format!("was refused: {why}")));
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

    /// Whether it has started up, or never will.
    pub fn is_ready(&self) -> bool {
        !matches!(self.phase, Phase::Connecting | Phase::ReadingBriefing | Phase::HungUp)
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
}
