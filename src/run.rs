//! `ares run`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use ares_grader::course::Search;
use ares_kernel::{Config, Listen, Team};
use ares_protocol::{AgentId, Dialect};
use ares_wid::link::Setup;
use ares_wid::outcome::Ending;
use ares_wid::{Problem, limits};
use clap::error::{ContextKind, ContextValue};
use clap::value_parser;

use crate::finding::RulesOptions;
use crate::options::{self, Confinement};
use crate::output::Stopped;
use crate::{news, slips, summary, watch};

/// Play a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ares run\n  ares run village --team my-team --replay game.ares"
)]
pub struct Args {
    /// A world file, or the name of a shipped world [default: one that suits the rules]
    world: Option<PathBuf>,
    /// A folder, a source file or program, builtin:NAME or cmd:COMMAND; repeats [default: a built-in team that suits the rules]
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
    #[command(flatten)]
    confinement: Confinement,
    /// Accept agents over TCP at HOST:PORT, or at a bare PORT on this machine alone; port 0 picks a free one
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Wait for this many agents to connect [default: one team's worth]
    #[arg(long, value_name = "N", requires = "listen", value_parser = value_parser!(u32).range(1..=i64::from(limits::AGENTS)))]
    expect: Option<u32>,
    /// The wall-clock time for a turn of an agent that connected; 0 lifts the limit, for debugging
    #[arg(long, value_name = "N", requires = "listen")]
    wall_ms: Option<u64>,
    /// Leave this agent for you to start, in a debugger say; the game waits for it with no time limit
    #[arg(long, value_name = "ID")]
    attach: Vec<u32>,
    /// Watch the game in the terminal as it is played
    #[arg(long)]
    watch: bool,
    /// Wait for a key before the first round
    #[arg(long, requires = "watch")]
    hold: bool,
    /// Play this agent yourself, by keyboard; implies --watch
    #[arg(long, value_name = "ID")]
    play: Option<u32>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    args.watch |= args.play.is_some();
    let Args { json, watch, hold, play, .. } = args;
    if let Some(id) = play.filter(|id| args.attach.contains(id)) {
        return Err(Problem::new(format!("--play {id}"), "--attach names that agent too").into());
    }
    if watch {
        ares_viewer::terminal::require("record the game with --replay FILE instead")?;
    }
    let mut config = args.into_config()?;
    build_teams(&mut config)?;
    let outcome = if watch {
        watch::play(config, hold, play.map(AgentId))?
    } else {
        ares_kernel::play(&config, &mut news::report)?
    };
    summary::print(&outcome, json)?;
    let (is_over, rounds) = (outcome.ending != Ending::Interrupted, outcome.rounds);
    ensure!(is_over || !watch, Stopped(format!("you left the game after round {rounds}")));
    ensure!(is_over, "interrupted after round {rounds}");
    Ok(())
}

/// Other commands take `--worlds`, and the nearest flag here would be `--hold`.
pub fn with_world_tip(mut error: clap::Error) -> clap::Error {
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    if matches!(flag.as_deref(), Some("--world" | "--worlds"))
        && std::env::args_os().nth(1).is_some_and(|command| command == "run")
    {
        let tip = "give the world without a flag, as in 'ares run village'";
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

impl Args {
    fn into_config(self) -> Result<Config> {
        self.world.as_deref().map(slips::refuse_as_world).transpose()?;
        self.team.iter().try_for_each(|team| slips::refuse_zipped_team(team))?;
        let search = Search::default().worlds(&self.world).teams(&self.team);
        let search = search.output(self.replay.as_deref());
        let found = self.rules.load(&search)?;
        let mut rules = found.rules.clone();
        if let Some(agents) = self.agents {
            rules.set_team_size(agents.into()).map_err(|cause| Problem::new("--agents", cause))?;
        }
        let world = self.world.unwrap_or_else(|| rules.leading_family().world.into());
        let rounds = self.rounds.or(found.rounds());
        if let Some(replay) = &self.replay {
            options::refuse_to_overwrite(replay, found.file.iter().chain([&world]))?;
        }

        let default_team = (self.team.is_empty()
            && (self.listen.is_none() || !self.attach.is_empty() || self.play.is_some()))
        .then(|| format!("builtin:{}", rules.leading_family().team));
        let specs = self.team.iter().chain(&default_team);
        let mut teams = specs
            .map(|spec| Team::from_spec(spec, ares_teams::NAMES))
            .collect::<Result<Vec<_>, _>>()?;
        Team::tell_apart(&mut teams);
        teams.iter_mut().for_each(|team| team.default_to(self.dialect));
        rules.protocol.framed =
            self.dialect.filter(|dialect| dialect.is_framed()).unwrap_or(rules.protocol.framed);

        let attaches = !self.attach.is_empty();
        let wall_ms = self.wall_ms.or(attaches.then_some(0));
        let listen = self.listen.or(attaches.then(|| "0".to_owned())).map(|address| Listen {
            address,
            expect: self.expect.unwrap_or(if attaches { 0 } else { rules.game.agents }),
            attach: self.attach.into_iter().map(AgentId).collect(),
            wall_limit: wall_ms
                .map(|ms| if ms == 0 { Duration::MAX } else { Duration::from_millis(ms) }),
        });
        let setup = Setup {
            world,
            rules,
            seed: self.seed,
            rounds,
            replay: self.replay,
            watched: self.watch,
        };
        let mut config = Config {
            listen,
            hidden: Vec::from_iter(found.hidden_file()),
            logs: self.logs,
            interrupted: options::interruption()?,
            ..Config::new(setup, teams)
        };
        self.confinement.apply(&search, &mut config);
        Ok(config)
    }
}

pub fn build_teams(config: &mut Config) -> Result<()> {
    for index in 0..config.teams.len() {
        config.build_team(index).map_err(|error| config.teams[index].blame(error))?;
    }
    Ok(())
}
