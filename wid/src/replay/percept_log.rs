//! All that one team was told and did in a game, and nothing of what stayed hidden from it.

use std::io::{self, BufReader, Read};

use ares_protocol::{AgentId, Dialect, Map, Roster, Turn, Welcome};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::{Entry, Reader, Refusal, TurnRecord, version_of};
use crate::rules::Rules;
use crate::source::json_cause;
use crate::{Problem, Session, limits};

pub(super) const FORMAT: &str = "ares-percepts";
const VERSION: i64 = 1;

/// Stored as one gzipped JSON object.
#[derive(Debug, Serialize, Deserialize)]
pub struct PerceptLog {
    format: String,
    version: i64,
    pub rules: Rules,
    /// The team of each agent in the game, by number, since other teams' names stay hidden.
    teams: Vec<u32>,
    pub agents: Vec<AgentLog>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AgentLog {
    #[serde(flatten)]
    pub welcome: Welcome,
    /// Its `ARES_SEED`.
    pub seed: u32,
    pub dialect: Option<Dialect>,
    pub map: Map,
    pub rounds: Vec<LoggedTurn>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LoggedTurn {
    pub told: Turn,
    pub did: TurnRecord,
}

/// The turns of one agent, in order. Those of a replay are made as they are asked for.
pub type LoggedTurns = Box<dyn Iterator<Item = Result<LoggedTurn, Problem>>>;

/// Percepts are not stored in a replay, so its game is played again.
struct Replayer {
    reader: Reader,
    session: Session,
    /// By agent: what it is told in the next round.
    told: Vec<Option<Turn>>,
}

impl Replayer {
    /// By agent. `None` after the last round.
    fn next_round(&mut self) -> Result<Option<Vec<Option<LoggedTurn>>>, Problem> {
        let Some(Entry::Round(record)) = self.reader.next_entry()? else { return Ok(None) };
        let log = |(told, turn): (&mut Option<Turn>, &TurnRecord)| {
            let (orders, cpu_us, lapse) = (turn.orders.clone(), turn.cpu_us, turn.lapse);
            let did = TurnRecord { orders, cpu_us, lapse, ..TurnRecord::default() };
            Some(LoggedTurn { told: told.take()?, did })
        };
        let logged = self.told.iter_mut().zip(&record.turns).map(log).collect();
        self.told = self.session.play(record.turns, record.interventions).turns;
        Ok(Some(logged))
    }
}

impl PerceptLog {
    /// From a replay, or from a file that [`Self::write`] made. Each call of `open` gives the file from its start.
    pub fn of_team<R: Read + Send + 'static>(
        name: &str,
        open: impl Fn() -> Result<R, Problem>,
        agent: AgentId,
    ) -> Result<Self, Refusal> {
        let (mut log, replayer) = Self::load(name, open, agent)?;
        let Some(mut replayer) = replayer else { return Ok(log) };
        while let Some(mut round) = replayer.next_round()? {
            for logged in &mut log.agents {
                logged.rounds.extend(round[logged.welcome.id.index()].take());
            }
        }
        Ok(log)
    }

    /// As [`Self::of_team`], with no rounds in the log, so that a long game takes little memory.
    pub fn of_agent<R: Read + Send + 'static>(
        name: &str,
        open: impl Fn() -> Result<R, Problem>,
        agent: AgentId,
    ) -> Result<(Self, LoggedTurns), Refusal> {
        let (mut log, replayer) = Self::load(name, open, agent)?;
        log.agents.retain(|logged| logged.welcome.id == agent);
        let Some(mut replayer) = replayer else {
            let rounds = std::mem::take(&mut log.agents[0].rounds);
            return Ok((log, Box::new(rounds.into_iter().map(Ok))));
        };
        let next =
            move || replayer.next_round().map(|round| round?[agent.index()].take()).transpose();
        Ok((log, Box::new(std::iter::from_fn(next))))
    }

    /// For a replay, the log has no rounds yet.
    fn load<R: Read + Send + 'static>(
        name: &str,
        open: impl Fn() -> Result<R, Problem>,
        agent: AgentId,
    ) -> Result<(Self, Option<Replayer>), Refusal> {
        let (log, replayer) = match Self::read(name, open()?)? {
            Some(log) => (log, None),
            None => {
                // Playing it again gives the same percepts only if it verifies.
                super::verify(Reader::new(name, open()?)?)?;
                let (log, replayer) = Self::from_replay(Reader::new(name, open()?)?, agent);
                (log, Some(replayer))
            }
        };
        if log.agent(agent).is_none() {
            let known: Vec<_> =
                log.agents.iter().map(|logged| logged.welcome.id.to_string()).collect();
            let known = if known.is_empty() {
                format!("1 to {}", log.teams.len())
            } else {
                known.join(", ")
            };
            return Err(Problem::new(name, format!("it has no agent {agent}, only {known}")).into());
        }
        Ok((log, replayer))
    }

    pub fn agent(&self, agent: AgentId) -> Option<&AgentLog> {
        self.agents.iter().find(|logged| logged.welcome.id == agent)
    }

    pub fn roster(&self) -> Roster {
        let mut roster = Roster::default();
        for team in &self.teams {
            roster.join(&team.to_string());
        }
        roster
    }

    pub fn write(&self, file: impl io::Write) -> io::Result<()> {
        let mut packed = GzEncoder::new(file, Compression::default());
        io::Write::write_all(&mut packed, &serde_json::to_vec(self)?)?;
        packed.try_finish()
    }

    /// `None` for any other kind of file.
    fn read(name: &str, file: impl Read) -> Result<Option<Self>, Problem> {
        let problem = |cause: String| Problem::new(name, cause);
        let mut line = Vec::new();
        let unpacked = io::BufRead::read_until(
            &mut BufReader::new(GzDecoder::new(BufReader::new(file)).take(limits::FILE_BYTES)),
            b'\n',
            &mut line,
        );
        let Some(version) = unpacked.ok().and(version_of(&line, FORMAT)) else { return Ok(None) };
        Problem::check_version("percepts file", version, VERSION)
            .map_err(|error| problem(error.to_string()))?;
        let log: Self =
            serde_json::from_slice(&line).map_err(|error| problem(json_cause(&error)))?;
        let is_whole = |AgentLog { map, .. }: &AgentLog| {
            [map.rows, map.cols].iter().all(|side| (1..=limits::SIDE).contains(side))
        };
        if !log.agents.iter().all(is_whole) {
            return Err(problem("it has a map past the limits of any world".to_owned()));
        }
        let agents = log.teams.len();
        limits::check("the number of agents", agents, 1..=limits::AGENTS as usize)
            .map_err(|error| problem(error.to_string()))?;
        if let Some(logged) = log.agents.iter().find(|logged| logged.welcome.id.index() >= agents) {
            return Err(problem(format!("agent {} is on none of its teams", logged.welcome.id)));
        }
        Ok(Some(log))
    }

    fn from_replay(reader: Reader, agent: AgentId) -> (Self, Replayer) {
        let again = Session::from_header(&reader.header, reader.world.clone());
        let (header, game) = (again.header(), again.game());
        let team = game.roster().team_of(agent).to_vec();
        let logged = |&id: &AgentId| AgentLog {
            welcome: game.welcome(id),
            seed: crate::agent_seed(header.seed, id),
            dialect: header.agents[id.index()].dialect,
            map: game.map_for(id),
            rounds: Vec::new(),
        };
        let log = Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            rules: header.rules.clone(),
            teams: game.agents().iter().map(|agent| agent.member.team.0).collect(),
            agents: team.iter().map(logged).collect(),
        };
        (log, Replayer { reader, told: again.first_turns(), session: again })
    }
}
