//! The result of a game, as `run --json` and `verify --json` print it.

use ares_protocol::{AgentId, Dialect, Energy, TeamId};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::game::{EnergyUse, Game, Status};
use crate::remarks::Remarks;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub version: u32,
    pub world: String,
    pub seed: u64,
    pub rounds: u32,
    pub ending: Ending,
    pub digest: String,
    /// Whether some turn was cut off or overdrawn, so that another run may go differently.
    pub depends_on_timing: bool,
    pub survivors: Survivors,
    pub teams: Vec<TeamOutcome>,
    #[serde(flatten)]
    pub protection: Protection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    RoundLimit,
    NobodyLeft,
    NoAgents,
    /// The user stopped the game, or its replay was cut short.
    Interrupted,
}

/// Where every person in the world ended up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survivors {
    pub saved_alive: u64,
    pub saved_dead: u64,
    pub buried_alive: u64,
    pub buried_dead: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeamOutcome {
    pub name: String,
    pub score: u64,
    pub saved_alive: u64,
    pub saved_dead: u64,
    /// The part of the score that a rule family gave for something other than rescues.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bonus: Option<u64>,
    /// Only where the rules score by energy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub energy: Option<EnergyUse>,
    pub agents: Vec<AgentOutcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentOutcome {
    pub id: AgentId,
    pub status: Fate,
    /// The round in which it died or failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// The cause in one line. For a failure, the end of its stderr and any advice follow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub energy: Energy,
    pub overruns: u32,
    pub stalls: u32,
    pub metered: bool,
    pub startup_cpu_ms: f64,
    pub cpu_ms: f64,
    pub max_turn_cpu_ms: f64,
    #[serde(flatten)]
    pub remarks: Remarks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Alive,
    Dead,
    Failed,
}

/// What was in force, for every agent that the kernel started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protection {
    pub sandbox: Sandbox,
    pub meter: Meter,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sandbox {
    pub files: bool,
    pub network: bool,
    pub signals: bool,
    /// What is not enforced, in words.
    pub gaps: Vec<String>,
}

impl Sandbox {
    /// Whether it is fit for grading. Even then, timing channels are among its gaps.
    pub fn is_complete(&self) -> bool {
        self.files && self.network && self.signals
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meter {
    pub name: String,
    pub gaps: Vec<String>,
}

/// How an agent joined the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub team: String,
    /// The hash of the team's files, in a tournament.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<String>,
    /// `None` if it never connected.
    pub dialect: Option<Dialect>,
    pub metered: bool,
    pub startup_cpu_us: u64,
}

/// How a turn broke a time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lapse {
    /// Cut off by the CPU limit.
    Overrun,
    /// Ended by the agent, but past its budget and bank, before the kernel could stop it.
    Overdrawn,
    /// Ended by the kernel because the agent was silent for too long.
    Stall,
}

/// An agent's CPU over the rounds so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    cpu_us: u64,
    max_turn_us: u64,
    overruns: u32,
    stalls: u32,
    lapsed: bool,
}

impl Usage {
    pub fn add(&mut self, cpu_us: u64, lapse: Option<Lapse>) {
        self.cpu_us = self.cpu_us.saturating_add(cpu_us);
        self.max_turn_us = self.max_turn_us.max(cpu_us);
        self.overruns += u32::from(lapse == Some(Lapse::Overrun));
        self.stalls += u32::from(lapse == Some(Lapse::Stall));
        self.lapsed |= lapse.is_some();
    }
}

impl Outcome {
    /// `remarks` are by agent, and take the place of any that it has.
    pub fn with_remarks(mut self, remarks: &[Remarks]) -> Self {
        for agent in self.teams.iter_mut().flat_map(|team| &mut team.agents) {
            let index = (agent.id.0 as usize).wrapping_sub(1);
            agent.remarks = remarks.get(index).cloned().unwrap_or_default();
        }
        self
    }

    pub(crate) fn new(game: &Game, header: &crate::replay::Header, usage: &[Usage]) -> Self {
        let team = |(index, (name, ids)): (usize, (&str, &[AgentId]))| {
            let team = TeamId::from_index(index);
            let agent = |&id: &AgentId| {
                AgentOutcome::new(game, id, &header.agents[id.index()], usage[id.index()])
            };
            TeamOutcome {
                name: name.to_owned(),
                score: game.score(team),
                saved_alive: game.saved_by(team).alive,
                saved_dead: game.saved_by(team).dead,
                bonus: Some(game.saved_by(team).bonus).filter(|&bonus| bonus > 0),
                energy: game.energy_use(team),
                agents: ids.iter().map(agent).collect(),
            }
        };
        Self {
            version: VERSION,
            world: header.world_name.clone(),
            seed: game.seed(),
            rounds: game.round(),
            ending: game.ending().unwrap_or(Ending::Interrupted),
            digest: game.digest(),
            depends_on_timing: usage.iter().any(|usage| usage.lapsed),
            survivors: Survivors {
                saved_alive: game.saved().alive,
                saved_dead: game.saved().dead,
                buried_alive: game.buried().alive,
                buried_dead: game.buried().dead,
            },
            teams: game.roster().teams().enumerate().map(team).collect(),
            protection: header.protection.clone(),
        }
    }
}

impl AgentOutcome {
    fn new(game: &Game, id: AgentId, entrant: &Entrant, usage: Usage) -> Self {
        let agent = &game.agents()[id.index()];
        let (status, round, reason) = match &agent.status {
            Status::Alive => (Fate::Alive, None, None),
            Status::Dead { round, cause } => (
                Fate::Dead,
                Some(*round),
                Some(format!("{cause} at {}", game.places().name(agent.at))),
            ),
            Status::Failed { round, reason } => (Fate::Failed, Some(*round), Some(reason.clone())),
        };
        let milliseconds = |microseconds: u64| microseconds as f64 / 1000.0;
        Self {
            id,
            status,
            round,
            reason,
            energy: agent.energy,
            overruns: usage.overruns,
            stalls: usage.stalls,
            metered: entrant.metered,
            startup_cpu_ms: milliseconds(entrant.startup_cpu_us),
            cpu_ms: milliseconds(usage.cpu_us),
            max_turn_cpu_ms: milliseconds(usage.max_turn_us),
            remarks: Remarks::default(),
        }
    }
}
