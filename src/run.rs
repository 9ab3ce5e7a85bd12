//! `ares run`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use ares_kernel::{BuildFailure, Config, Listen, News, SandboxMode, Team};
use ares_protocol::Dialect;
use ares_wid::link::Setup;
use ares_wid::outcome::Ending;
use ares_wid::{Problem, limits};
use clap::value_parser;

use crate::options::{self, RulesOptions};
use crate::{output, summary, watch};

const DEFAULT_WORLD: &str = "village";
const DEFAULT_TEAM: &str = "builtin:greedy";

/// Play a game
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ares run village --team student-template/python --replay game.ares"
)]
pub struct Args {
    /// A world file, or the name of a shipped world
    #[arg(default_value = DEFAULT_WORLD)]
    world: PathBuf,
    /// A folder, a source file or program, builtin:NAME or cmd:COMMAND; repeats [default: builtin:greedy]
    #[arg(long, value_name = "[NAME=]SPEC")]
    team: Vec<String>,
    /// The dialect of each team whose agent.toml names none: ares-2014, aegis-2024 or aegis-2025
    #[arg(long)]
    dialect: Option<Dialect>,
    #[command(flatten)]
    rules: RulesOptions,
    /// Agents on each team, whatever the rules say
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(limits::AGENTS)))]
    agents: Option<u32>,
    /// The most rounds to play, whatever the world and the rules say
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(limits::ROUNDS)))]
    rounds: Option<u32>,
    /// The seed of all luck [default: the world's own, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=limits::SEED))]
    seed: Option<u64>,
    /// Record the game in this file
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Keep each agent's stderr and stray output as DIR/ID.log
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Confine agents as far as this machine can, refuse to play unless it fully can, or not at all
    #[arg(long, default_value = "auto", value_parser = options::sandbox_mode())]
    sandbox: SandboxMode,
    /// Let sandboxed agents read this file or folder too; repeats
    #[arg(long, value_name = "PATH", value_parser = options::existing_path)]
    allow: Vec<PathBuf>,
    /// A venv, a folder of jars or the like, whose programs and classes agents find first; repeats
    #[arg(long, value_name = "DIR", value_parser = options::existing_path)]
    environment: Vec<PathBuf>,
    /// Accept agents over TCP at HOST:PORT, or at a bare PORT on this machine alone; port 0 picks a free one
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Wait for this many agents to connect [default: one team's worth]
    #[arg(long, value_name = "N", requires = "listen", value_parser = value_parser!(u32).range(1..=i64::from(limits::AGENTS)))]
    expect: Option<u32>,
    /// The wall-clock time for a turn of an agent that connected; 0 lifts the limit, for debugging
    #[arg(long, value_name = "N", requires = "listen")]
    wall_ms: Option<u64>,
    /// Watch the game in the terminal as it is played
    #[arg(long)]
    watch: bool,
    /// Wait for a key before the first round
    #[arg(long, requires = "watch")]
    hold: bool,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args { json, watch, hold, .. } = args;
    if watch {
        ares_viewer::terminal::require("record the game with --replay FILE instead")?;
    }
    let mut config = args.into_config()?;
    build_teams(&mut config)?;
    let outcome =
        if watch { watch::play(config, hold)? } else { ares_kernel::play(&config, &mut report)? };
    summary::print(&outcome, json)?;
    ensure!(outcome.ending != Ending::Interrupted, "interrupted after round {}", outcome.rounds);
    Ok(())
}

fn report(news: News) {
    match news {
        News::Warning(warning) => output::warn(warning),
        News::Listening(address) => output::progress(&format!("listening on {address}")),
        News::Joined { id, team } => {
            output::progress(&format!("agent {id} joined team {}", output::name(&team)))
        }
        News::Waiting { .. } | News::Ready(_) | News::Line(_) => {}
    }
}

impl Args {
    fn into_config(self) -> Result<Config> {
        let mut rules = self.rules.load()?;
        rules.game.agents = self.agents.unwrap_or(rules.game.agents);
        let rounds = self.rounds.or(rules.explicit_rounds(&self.rules.set));
        let mut secrets = Vec::from_iter(self.rules.choice().map(Path::to_owned));
        if let Some(replay) = &self.replay {
            refuse_to_overwrite(replay, secrets.iter().chain([&self.world]))?;
        }
        // AEGIS agents read their server's settings as they start.
        secrets.retain(|rules| !rules.ends_with("aegis_config.json"));

        let default_team = (self.team.is_empty() && self.listen.is_none()).then_some(DEFAULT_TEAM);
        let specs = self.team.iter().map(String::as_str).chain(default_team);
        let mut teams = specs
            .map(|spec| Team::from_spec(spec, ares_teams::NAMES))
            .collect::<Result<Vec<_>, _>>()?;
        Team::tell_apart(&mut teams);
        for team in &mut teams {
            team.default_to(self.dialect);
            team.environment.clone_from(&self.environment);
        }
        rules.protocol.framed =
            self.dialect.filter(|dialect| dialect.is_framed()).unwrap_or(rules.protocol.framed);

        let listen = self.listen.map(|address| Listen {
            address,
            expect: self.expect.unwrap_or(rules.game.agents),
            wall_limit: self
                .wall_ms
                .map(|ms| if ms == 0 { Duration::MAX } else { Duration::from_millis(ms) }),
        });
        Ok(Config {
            setup: Setup {
                world: self.world,
                rules,
                seed: self.seed,
                rounds,
                replay: self.replay,
                watched: self.watch,
            },
            teams,
            listen,
            sandbox: self.sandbox,
            allowed: self.allow,
            secrets,
            logs: self.logs,
            interrupted: options::interruption()?,
            leash: None,
        })
    }
}

fn refuse_to_overwrite<'a>(
    replay: &Path,
    mut inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Problem> {
    match replay.canonicalize() {
        Ok(target)
            if inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target)) =>
        {
            Err(Problem::new(
                replay.display(),
                "the replay would overwrite this game's own world or rules",
            ))
        }
        _ => Ok(()),
    }
}

fn build_teams(config: &mut Config) -> Result<()> {
    let secrets = config.all_secrets();
    for team in &mut config.teams {
        team.build(config.sandbox, &config.allowed, &secrets, &config.interrupted).map_err(
            |error| match error.downcast::<BuildFailure>() {
                Ok(failure) => {
                    Problem::new(format!("team {}", output::name(&team.name)), failure).into()
                }
                Err(ours) => ours,
            },
        )?;
    }
    Ok(())
}
