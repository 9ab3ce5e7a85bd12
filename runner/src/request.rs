//! One game or one rerun as a user asks for it, and the default for all that is left open.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use ares_files::{disk, load};
use ares_kernel::{Config, Confinement, Listen, NamedSpec, WrittenFiles};
use ares_protocol::{AgentId, Dialect};
use ares_wid::link::Recording;
use ares_wid::replay::PerceptLog;
use ares_wid::{ChosenRules, GameSpec, Problem, Setting};

use crate::{RunOptions, teams};

#[derive(Default)]
pub struct GameRequest {
    pub world: Option<PathBuf>,
    pub teams: Vec<NamedSpec>,
    /// For each team whose `agent.toml` names none.
    pub dialect: Option<Dialect>,
    pub agents: Option<u32>,
    pub rounds: Option<u32>,
    pub seed: Option<u64>,
    pub replay: Option<PathBuf>,
    pub logs: Option<PathBuf>,
    /// Whether each line of the agents' logs becomes an event.
    pub follows_logs: bool,
    /// For the files that the agents write.
    pub keep_files: Option<PathBuf>,
    /// The address for agents that connect by themselves, and how many to wait for.
    pub listen: Option<String>,
    pub expect: Option<u32>,
    /// The time for a turn of such an agent. 0 is no limit.
    pub wall_ms: Option<u64>,
    /// Agents of the teams that the user starts, in a debugger say.
    pub attach: Vec<AgentId>,
    /// The agent that a person plays.
    pub played: Option<AgentId>,
}

impl GameRequest {
    /// The game, with its teams built.
    pub fn prepare(
        mut self,
        mut rules: ChosenRules,
        confinement: Confinement,
        options: &RunOptions<'_>,
    ) -> Result<(GameSpec, Config)> {
        if let Some(id) = self.played.filter(|id| self.attach.contains(id)) {
            bail!(Problem::new(
                Setting::Play.of(id),
                format!("{} names that agent too", Setting::Attach)
            ));
        }
        if let Some(agents) = self.agents {
            rules
                .rules
                .set_team_size(agents.into())
                .map_err(|cause| Problem::new(Setting::Agents, cause))?;
        }
        if let Some(rounds) = self.rounds {
            rules.change(&format!("game.rounds={rounds}"))?;
        }
        if let Some(framed) = self.dialect.filter(|dialect| dialect.is_framed()) {
            rules.rules.protocol.framed = framed;
        }
        let world = self.world.take().unwrap_or_else(|| rules.leading_family().world.into());
        if let Some(replay) = &self.replay {
            disk::refuse_to_overwrite(replay, [&world])?;
            disk::refuse_to_record_over(replay)?;
        }
        let only_listens = self.listen.is_some() && self.attach.is_empty() && self.played.is_none();
        if self.teams.is_empty() && !only_listens {
            self.teams.push(teams::default_for(&rules).into());
        }
        let mut teams = teams::open_all(&self.teams, &confinement)?;
        for team in &mut teams {
            team.default_to(self.dialect);
            let both = self.dialect.zip(team.dialect).filter(|(named, own)| named != own);
            options.warn(both.map(|(named, own)| {
                let flag = Setting::Dialect.of(named);
                format!("team {} speaks {own}, as its files show, so it ignores {flag}", team.name)
            }));
        }
        // An agent that the user starts in a team's place speaks as that team does.
        let old = teams.iter().filter_map(|team| team.dialect).find(|it| it.is_framed());
        if let Some(framed) = old.filter(|_| !self.attach.is_empty()) {
            rules.rules.protocol.framed = framed;
        }
        let loaded = load::world(&world)?;
        options.warn(loaded.advice_under(&rules));
        if let Some(folder) = &self.keep_files {
            fs::create_dir_all(folder).map_err(|error| disk::unwritable(folder, error))?;
        }
        let mut config = Config {
            teams,
            listen: self.listening(rules.game.agents),
            confinement: confinement.hiding([world]),
            recording: Recording { file: self.replay, is_watched: false },
            logs: self.logs,
            follows_logs: self.follows_logs,
            written_files: self.keep_files.map_or(WrittenFiles::Named, WrittenFiles::KeptIn),
            interrupted: options.interrupted.clone(),
            ..Config::default()
        };
        config.build_teams()?;
        Ok((GameSpec::new(&loaded.name(), loaded.world, &rules, self.seed), config))
    }

    fn listening(&self, team_size: u32) -> Option<Listen> {
        let attaches = !self.attach.is_empty();
        Some(Listen {
            address: self.listen.clone().or(attaches.then(|| "0".to_owned()))?,
            expect: self.expect.unwrap_or(if attaches { 0 } else { team_size }),
            attach: self.attach.clone(),
            wall_limit: match self.wall_ms.or(attaches.then_some(0)) {
                Some(0) => Some(Duration::MAX),
                limit => limit.map(Duration::from_millis),
            },
        })
    }
}

/// The agent is started from `team`, or connects by itself at `listen`.
pub struct RerunRequest {
    pub agent: AgentId,
    pub team: Option<NamedSpec>,
    pub listen: Option<String>,
    pub logs: Option<PathBuf>,
    pub follows_logs: bool,
}

impl RerunRequest {
    /// With its team built.
    pub fn prepare(
        self,
        memoir: &PerceptLog,
        confinement: Confinement,
        options: &RunOptions<'_>,
    ) -> Result<Config> {
        let mut teams = teams::open_all(self.team.as_slice(), &confinement)?;
        let dialect = memoir.agent(self.agent).and_then(|life| life.dialect);
        for team in &mut teams {
            team.default_to(dialect.filter(|dialect| dialect.is_framed()));
        }
        let listen = self.listen.map(|address| Listen {
            address,
            expect: 0,
            attach: vec![self.agent],
            wall_limit: Some(Duration::MAX),
        });
        let interrupted = options.interrupted.clone();
        let mut config = Config {
            teams,
            listen,
            confinement,
            logs: self.logs,
            follows_logs: self.follows_logs,
            interrupted,
            ..Config::default()
        };
        config.build_teams()?;
        Ok(config)
    }
}
