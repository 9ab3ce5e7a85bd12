//! `ares rerun`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ares_files::load;
use ares_grader::course::{Sandboxing, Search};
use ares_kernel::{Difference, NamedSpec, Rerun};
use ares_protocol::{AgentId, Command};
use ares_runner::RerunRequest;
use ares_wid::Places;
use ares_wid::game::Orders;
use ares_wid::replay::PerceptLog;
use clap::ArgGroup;

use crate::options::ConfinementFlags;
use crate::output::{self, Stopped, count};
use crate::{game_events, progress, usage_hints, verify};

/// Run one agent of a replay again, to debug it
#[derive(clap::Args)]
#[command(
    group(ArgGroup::new("who").required(true).args(["team", "listen", "export"])),
    after_help = "Examples:\n  ares rerun game.ares --agent 2 --team my-team\n  ares rerun game.ares --agent 2 --listen 6001 --pause 56"
)]
pub struct Args {
    /// A replay, or a file made with --export
    replay: PathBuf,
    /// The agent whose percepts to give
    #[arg(long, value_name = "ID")]
    agent: u32,
    /// Start the agent from a folder, a source file or program, builtin:NAME or cmd:COMMAND
    #[arg(long, value_name = "SPEC")]
    team: Option<NamedSpec>,
    /// Wait for the agent to connect here instead, so that you can start it in a debugger
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Wait for Enter before this round
    #[arg(long, value_name = "ROUND", conflicts_with = "export")]
    pause: Option<u32>,
    /// Only write what this agent's team was told, which includes its map of the world
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Keep the agent's stderr and stray output as DIR/ID.log
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Show what the agent prints as it happens, each line with its round
    #[arg(long, conflicts_with = "export")]
    prints: bool,
    #[command(flatten)]
    confinement: ConfinementFlags,
    /// Print the result as one JSON document
    #[arg(long, conflicts_with = "export")]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    args.team.as_ref().map(usage_hints::refuse_zipped_team).transpose()?;
    let agent = AgentId(args.agent);
    if let Some(file) = &args.export {
        let memoir = load::percepts(&args.replay, agent).map_err(verify::refusal)?;
        return export(&memoir, file, &args.replay);
    }
    let (memoir, turns) = load::turns(&args.replay, agent).map_err(verify::refusal)?;
    let search =
        Search::default().worlds([&args.replay]).teams(args.team.iter().map(|it| &it.spec));
    let course = search.course();
    let confinement =
        Sandboxing::from(args.confinement).confine(course.as_ref(), &search).hiding([args.replay]);
    let request = RerunRequest {
        agent,
        team: args.team,
        listen: args.listen,
        logs: args.logs,
        follows_logs: args.prints,
    };
    let config = progress::during(None, |options| request.prepare(&memoir, confinement, options))?;

    let mut pause = args.pause;
    let rerun = ares_kernel::rerun(
        &memoir,
        turns,
        agent,
        &config,
        &mut game_events::report,
        &mut |round| {
            if pause.take_if(|&mut pause| round >= pause).is_some() {
                output::progress(&format!(
                    "paused before round {round}: set your breakpoints, then press Enter"
                ));
                let _ = std::io::stdin().read_line(&mut String::new());
            }
        },
    )?;
    if args.json {
        output::json(&rerun)?
    } else {
        let rows = memoir.agent(agent).map_or(0, |logged| logged.map.rows);
        output::text(&describe(&rerun, memoir.rules.places(rows))?)?
    }
    ensure!(!rerun.interrupted, "interrupted in round {}", rerun.rounds);
    ensure!(
        !rerun.difference.as_ref().is_some_and(is_mended) || rerun.unfinished.is_some(),
        Stopped("the rerun ends here, since the game has no later percepts for it".to_owned())
    );
    ensure!(rerun.difference.is_none(), "it acts differently in round {}", rerun.rounds);
    Ok(())
}

fn export(memoir: &PerceptLog, file: &Path, replay: &Path) -> Result<()> {
    ares_files::disk::refuse_to_overwrite(file, [replay])?;
    ares_files::disk::write_with(file, |file| memoir.write(file))?;
    let ids: Vec<_> = memoir.agents.iter().map(|life| life.welcome.id.to_string()).collect();
    output::text(&format!(
        "{} holds the percepts of agents {}.\nIt shows the world: their map of it, and all that they saw. \
         Send it only once the world may be known.\n",
        file.display(),
        ids.join(", ")
    ))
}

fn describe(rerun: &Rerun, places: Places) -> Result<String> {
    let Rerun { agent, rounds, failure, unfinished, difference, interrupted, .. } = rerun;
    let (mut text, deeds) = (String::new(), |orders| deeds(orders, places));
    match (difference, failure) {
        (Some(mended @ Difference { round, now, .. }), _)
            if is_mended(mended) && unfinished.is_none() =>
        {
            writeln!(
                text,
                "Agent {agent} no longer fails in round {round}; it now does {}",
                deeds(now)
            )?
        }
        (Some(Difference { round, recorded, now, depends_on_timing }), _) => {
            writeln!(text, "Agent {agent} first acts differently in round {round}.")?;
            writeln!(text, "  in the game: {}\n  now:         {}", deeds(recorded), deeds(now))?;
            if *depends_on_timing {
                writeln!(
                    text,
                    "In the game, this turn or an earlier one was cut off, which may be why."
                )?;
            }
        }
        (None, Some(failure)) => writeln!(
            text,
            "Agent {agent} fails in round {rounds}, as it did in the game: {failure}"
        )?,
        (None, None) if *interrupted => {
            writeln!(text, "Agent {agent} had acted as in the game until round {rounds}.")?
        }
        (None, None) if unfinished.is_some() => {
            writeln!(text, "Agent {agent} acts as it did in the game.")?
        }
        (None, None) => writeln!(
            text,
            "Agent {agent} acts as it did in the game, in all {}.",
            count(*rounds, "round")
        )?,
    }
    if let Some(unfinished) = unfinished {
        writeln!(text, "It {}", unfinished.in_words())?;
    }
    if let Some(reason) = &rerun.after_last_turn {
        writeln!(text, "After its last turn, it {reason}")?;
    }
    Ok(text)
}

fn is_mended(Difference { recorded, now, .. }: &Difference) -> bool {
    recorded.failure.is_some() && now.failure.is_none()
}

fn deeds(orders: &Orders, places: Places) -> String {
    let mut lines = Vec::new();
    for command in orders
        .messages
        .iter()
        .cloned()
        .map(Command::Send)
        .chain(orders.action.clone().map(Command::Act))
        .chain(orders.has_error.then_some(Command::ReportError))
    {
        places.write_command(&command, &mut lines);
    }
    let failure = orders.failure.as_ref().map(|reason| format!("it {reason}")).unwrap_or_default();
    let all = format!("{}{failure}", String::from_utf8_lossy(&lines));
    if all.is_empty() {
        "nothing".to_owned()
    } else {
        all.trim_end().replace('\n', "\n               ")
    }
}
