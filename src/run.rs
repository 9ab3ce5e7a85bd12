//! `ares run`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ares_files::disk;
use ares_grader::course::Search;
use ares_kernel::{NamedSpec, WrittenFiles};
use ares_protocol::{AgentId, Dialect};
use ares_runner::GameRequest;
use ares_wid::limits;
use ares_wid::outcome::Ending;
use clap::error::{ContextKind, ContextValue};

use crate::options::{self, ConfinementFlags, RulesFlags};
use crate::output::Stopped;
use crate::{game_events, progress, summary, usage_hints, watch};

/// Play a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ares run\n  ares run village --team my-team --replay game.ares"
)]
pub struct Args {
    /// A world file, or the name of a shipped world [default: the course's first practice world, else one that suits the rules]
    world: Option<PathBuf>,
    /// A folder, a source file or program, builtin:NAME or cmd:COMMAND; repeats [default: a built-in team that suits the rules]
    #[arg(long, value_name = "[NAME=]SPEC")]
    team: Vec<NamedSpec>,
    /// The dialect of each old team whose files do not show it: ares-2014, aegis-2024, aegis-2025, or
    /// that of one month, from aegis-2024-09 to aegis-2024-12
    #[arg(long)]
    dialect: Option<Dialect>,
    #[command(flatten)]
    rules: RulesFlags,
    /// Agents on each team, whatever the rules say
    #[arg(long, value_name = "N", value_parser = options::up_to(limits::AGENTS))]
    agents: Option<u32>,
    /// The most rounds to play, whatever the world and the rules say
    #[arg(long, value_name = "N", value_parser = options::up_to(limits::ROUNDS))]
    rounds: Option<u32>,
    /// The seed of all luck [default: the world's own, else 1]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    seed: Option<u64>,
    /// Record the game in this file
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Keep each agent's stderr and stray output as DIR/ID.log
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Show what the agents print as it happens, each line with its agent and round
    #[arg(long, conflicts_with_all = ["watch", "play"])]
    prints: bool,
    /// Keep the files that each agent writes, such as a learnt table, in DIR/ID/ [default: a new temporary folder]
    #[arg(long, value_name = "DIR")]
    keep_files: Option<PathBuf>,
    #[command(flatten)]
    confinement: ConfinementFlags,
    /// Accept agents over TCP at HOST:PORT, or at a bare PORT on this machine alone; port 0 picks a free one
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Wait for this many agents to connect [default: one team's worth]
    #[arg(long, value_name = "N", requires = "listen", value_parser = options::up_to(limits::AGENTS))]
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

pub fn run(args: Args) -> Result<()> {
    let (json, hold, played) = (args.json, args.hold, args.play.map(AgentId));
    let watch = args.watch || played.is_some();
    args.world.as_deref().map(usage_hints::refuse_as_world).transpose()?;
    args.team.iter().try_for_each(usage_hints::refuse_zipped_team)?;
    if watch && played.is_none_or(|id| !args.attach.contains(&id.0)) {
        ares_viewer::terminal::require("record the game with --replay FILE instead")?;
    }
    let search = Search::default().worlds(&args.world).teams(args.team.iter().map(|it| &it.spec));
    let search = search.output(args.replay.as_deref());
    let found = args.rules.load(&search)?;
    if let Some(replay) = &args.replay {
        disk::refuse_to_overwrite(replay, &found.file)?;
    }
    let request = GameRequest {
        world: args.world.or_else(|| found.course.as_ref()?.practice_worlds().into_iter().next()),
        teams: args.team,
        dialect: args.dialect,
        agents: args.agents,
        rounds: args.rounds,
        seed: args.seed,
        replay: args.replay,
        logs: args.logs,
        follows_logs: args.prints,
        keep_files: args.keep_files.clone(),
        listen: args.listen,
        expect: args.expect,
        wall_ms: args.wall_ms,
        attach: args.attach.into_iter().map(AgentId).collect(),
        played,
    };
    if watch {
        crate::output::progress("getting the teams ready");
    }
    let confinement = found.confine(args.confinement.into(), &search);
    let (spec, mut config) =
        progress::during(None, |options| request.prepare(found.rules, confinement, options))?;
    let aside = std::env::temp_dir().join(format!("ares-files-{:x}", ares_files::fresh_seed()));
    if args.keep_files.is_none() {
        config.written_files = WrittenFiles::SetAside(aside.clone());
    }
    let outcome = if watch {
        watch::play(spec, config, hold, played)?
    } else {
        ares_kernel::play(&spec, &config, &mut game_events::report)?
    };
    summary::print(&outcome, json)?;
    let has_files = aside.read_dir().is_ok_and(|mut inside| inside.next().is_some());
    summary::tell_of_files(&outcome, args.keep_files.or(has_files.then_some(aside)).as_deref());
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
