//! Builds teams and plays games for a tournament, a comparison, a study or a hunt. A fault of ARES or
//! of the machine is tried again, and never counts against a team.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ares_kernel::{
    Blame, Config, Confinement, Failure, FailureKind, Machine, NamedSpec, Team, memory_kills,
};
use ares_protocol::AgentId;
use ares_wid::GameSpec;
use ares_wid::link::Recording;
use ares_wid::outcome::{Ending, Outcome};

use crate::retry::{Trouble, until_settled};
use crate::{Hold, RunOptions, in_process};

/// With less free space than this, a failure may well be the disk's.
const ROOM_BYTES: u64 = 16 << 20;

pub struct GameRunner<'a> {
    pub confinement: Confinement,
    pub options: &'a RunOptions<'a>,
}

#[derive(Clone)]
pub enum Built {
    Ready,
    /// By the team's own fault.
    Failed(Failure),
    Held(Hold),
}

pub struct GameResult {
    pub outcome: Outcome,
    pub failures: BTreeMap<AgentId, Failure>,
    /// By side, the teams whose failure may not be their own.
    pub holds: BTreeMap<usize, Hold>,
}

impl GameRunner<'_> {
    /// The replay's name in the folder that keeps a game. Each agent's log is `ID.log` there.
    pub const REPLAY: &'static str = "replay";

    /// Opens teams, and builds them.
    pub fn prepare(&self, specs: &[NamedSpec]) -> Result<Vec<Team>> {
        let mut teams = crate::teams::open_all(specs, &self.confinement)?;
        for team in &mut teams {
            team.build(&self.confinement, &self.options.interrupted)?;
        }
        Ok(teams)
    }

    /// Replaces `folder` with the team's build.
    pub fn build(&self, team: &Team, folder: &Path) -> Result<Built> {
        let attempt = || {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            let Err(error) = team.build_in(folder, &self.confinement, &self.options.interrupted)
            else {
                return Ok((Built::Ready, Vec::new()));
            };
            let failure: Failure = error.downcast()?;
            check_room(Some(folder))?;
            let blame = failure.blame(team, Machine::this_one()?);
            Ok((
                Built::Failed(failure.clone()),
                vec![Trouble { side: 0, blame, failure: Some(failure) }],
            ))
        };
        let (built, holds) = until_settled(|| self.options.is_interrupted(), attempt)?;
        Ok(holds.into_values().next().map_or(built, Built::Held))
    }

    /// `keep_in` gets the replay and the logs. Without it, a lone built-in team needs no processes.
    pub fn play(
        &self,
        spec: &GameSpec,
        teams: &[Team],
        keep_in: Option<&Path>,
    ) -> Result<GameResult> {
        if let ([team], None) = (teams, keep_in)
            && let Some(factory) = team.built_in().and_then(ares_teams::factory)
        {
            let outcome = in_process::play(spec, &team.name, factory).outcome();
            return Ok(GameResult { outcome, failures: BTreeMap::new(), holds: BTreeMap::new() });
        }
        let config = Config {
            teams: teams.to_vec(),
            confinement: self.confinement.clone(),
            recording: Recording {
                file: keep_in.map(|folder| folder.join(Self::REPLAY)),
                is_watched: false,
            },
            logs: keep_in.map(Path::to_owned),
            interrupted: self.options.interrupted.clone(),
            ..Config::default()
        };
        let attempt = || {
            let kills = memory_kills();
            let (outcome, agents) = ares_kernel::observe(spec, &config, &mut |_| (), &|| false)?;
            ensure!(outcome.ending != Ending::Interrupted, "interrupted");
            let failed = agents.into_iter().enumerate();
            let failures =
                failed.filter_map(|(index, it)| Some((AgentId::from_index(index), it.failure?)));
            let result =
                GameResult { outcome, failures: failures.collect(), holds: BTreeMap::new() };
            if !result.failures.is_empty() {
                check_room(keep_in)?;
            }
            let troubles = result.troubles(teams, Machine::this_one()?, memory_kills() > kills);
            Ok((result, troubles))
        };
        let (result, holds) = until_settled(|| self.options.is_interrupted(), attempt)?;
        Ok(GameResult { holds, ..result })
    }
}

impl GameResult {
    /// A kill for lack of memory may have hit a child of an agent, of which nothing else tells.
    fn troubles(&self, teams: &[Team], machine: Machine, lacked_memory: bool) -> Vec<Trouble> {
        let mut troubles = Vec::new();
        for (side, (team, played)) in teams.iter().zip(&self.outcome.teams).enumerate() {
            if lacked_memory && played.agents.iter().any(|agent| agent.stalls > 0) {
                troubles.push(Trouble { side, blame: Blame::Machine, failure: None });
            }
            for failure in played.agents.iter().filter_map(|agent| self.failures.get(&agent.id)) {
                let blame = match failure.kind {
                    FailureKind::Exited if lacked_memory => Blame::Machine,
                    _ => failure.blame(team, machine),
                };
                troubles.push(Trouble { side, blame, failure: Some(failure.clone()) });
            }
        }
        troubles
    }
}

/// In `folder`, and in the temporary folder.
fn check_room(folder: Option<&Path>) -> Result<()> {
    for folder in folder.into_iter().chain([&*std::env::temp_dir()]) {
        let free = ares_files::system::free_bytes(folder)?;
        ensure!(free >= ROOM_BYTES.into(), "the disk of {} is full", folder.display());
    }
    Ok(())
}
