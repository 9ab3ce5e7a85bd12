//! `ares check`

use std::fmt::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ares_grader::check::{self, Kind, Report, Terms};
use ares_grader::course::Search;
use ares_kernel::TeamSpec;
use ares_protocol::Dialect;

use crate::options::{ConfinementFlags, RulesFlags};
use crate::output::{self, count};
use crate::{progress, summary};

/// Try a team as the grader will, and say what to fix
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ares check my-team\n  ares check hand-in.zip --worlds worlds/town-4.toml"
)]
pub struct Args {
    /// A folder, a zip, a source file or program, builtin:NAME or cmd:COMMAND
    spec: TeamSpec,
    /// World files, folders of them, or names of shipped worlds [default: three of the course's practice worlds, else shipped ones that suit the rules]
    #[arg(long, value_name = "WORLD", num_args = 1..)]
    worlds: Vec<PathBuf>,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    confinement: ConfinementFlags,
    /// An old team's dialect, if its files do not show it, such as ares-2014 or aegis-2025
    #[arg(long)]
    dialect: Option<Dialect>,
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let search = Search::default().worlds(&args.worlds).teams([&args.spec]);
    let rules = &args.rules.load(&search)?;
    let confinement = rules.confine(args.confinement.into(), &search);
    let terms = Terms {
        rules,
        worlds: &args.worlds,
        dialect: args.dialect,
        confinement,
        replays: None,
        keeps_build: true,
    };
    let report = progress::during(None, |options| check::run(&args.spec, &terms, options))?;
    if args.json {
        output::json(&report)?;
    } else {
        let mut text = String::new();
        describe(&mut text, &report, &terms)?;
        output::text(&text)?;
    }
    ensure!(report.passed, "the check found {}", count(report.problems.len() as u64, "problem"));
    Ok(())
}

fn describe(out: &mut String, report: &Report, terms: &Terms<'_>) -> fmt::Result {
    for (label, findings) in [("problem", &report.problems), ("note", &report.notes)] {
        for finding in findings {
            let cause = finding.cause.replace('\n', "\n  ");
            writeln!(out, "{label}: {cause}\n  cure: {}\n", finding.cure)?;
        }
    }
    for game in &report.games {
        let rounds = count(game.rounds, "round");
        writeln!(out, "Played {rounds} on {}, and scored {}.", game.world, game.score)?;
        summary::describe_drops(out, "  ", &game.dropped)?;
    }
    let limits = &terms.rules.rules.turn;
    if let Some(cpu) = report.max_turn_cpu_ms {
        writeln!(out, "The longest turn took {cpu:.1} ms of CPU; a turn has {}.", limits.cpu_ms)?;
        let is_covered = report.problems.iter().all(|problem| problem.kind != Kind::Cpu);
        if cpu > limits.cpu_ms.into() && is_covered {
            let bank = limits.bank_ms;
            writeln!(out, "That costs no points: an agent has {bank} ms more in each game.")?;
        }
    }
    if let Some(memory) = report.peak_memory_mb {
        writeln!(out, "The most memory seen was {memory} MiB, of {}.", limits.memory_mb)?;
    }
    report.untested.iter().try_for_each(|what| writeln!(out, "Not tested: {what}."))?;
    match (report.passed, terms.rules.are_a_guess()) {
        (false, _) => Ok(()),
        (true, false) => writeln!(out, "The team passes."),
        (true, true) => writeln!(out, "The team passes. But these were not a course's rules."),
    }
}
