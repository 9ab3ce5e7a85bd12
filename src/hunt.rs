//! `ares hunt`

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::Search;
use ares_kernel::TeamSpec;
use ares_runner::GameRunner;
use ares_studio::hunt::{self, Trial};
use ares_wid::Problem;
use serde_json::json;

use crate::options::RulesFlags;
use crate::options::{self, ConfinementFlags, JobsFlag};
use crate::output::{self, count};
use crate::progress;

/// Search for a world that breaks a team, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares hunt --team my-team --out trap.toml")]
pub struct Args {
    /// The team to break
    #[arg(long, value_name = "SPEC")]
    team: TeamSpec,
    /// A world counts if the team fails on it, or gets at most half of this team's score [default: a built-in team that suits the rules]
    #[arg(long, value_name = "SPEC")]
    baseline: Option<TeamSpec>,
    #[command(flatten)]
    rules: RulesFlags,
    /// The most worlds to try
    #[arg(long, value_name = "N", default_value = "200", value_parser = options::up_to(1_000_000))]
    tries: u32,
    /// The same seed searches the same worlds [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    seed: Option<u64>,
    /// Write the world to this new file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    confinement: ConfinementFlags,
    /// Print the find as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(file) = args.out.as_ref().filter(|file| file.exists()) {
        return Err(Problem::new(file.display(), "this is already there; name another file").into());
    }
    let specs = [&args.team].into_iter().chain(&args.baseline);
    let search = Search::default().new_file(args.out.as_deref()).teams(specs);
    let in_force = args.rules.load(&search)?;
    let confinement = in_force.confine(args.confinement.into(), &search);
    let seed = options::seed_or_fresh(args.seed);
    let found = progress::during(args.jobs.limit, |options| {
        let runner = GameRunner { confinement, options };
        hunt::run(args.team, args.baseline, &in_force.rules, (seed, args.tries), &runner)
    })?;
    let Some(Trial { world, team, baseline }) = found else {
        let nothing = format!(
            "None of {} broke the team. Try more, or a stronger --baseline.\n",
            count(args.tries, "world")
        );
        return if args.json {
            output::json(&json!({ "version": 1, "found": false }))
        } else {
            output::text(&nothing)
        };
    };
    let text = world.to_toml();
    args.out.iter().try_for_each(|file| ares_files::disk::write_new(file, &text))?;
    match (args.json, &args.out) {
        (true, _) => output::json(&json!({
            "version": 1, "found": true, "rows": world.rows(), "cols": world.cols(), "score": team.score,
            "baseline_score": baseline.score, "failure": team.failure.map(|it| it.to_string()), "world": text,
        })),
        (false, Some(file)) => output::text(&format!(
            "{} is {} x {}. {}\n",
            file.display(),
            world.rows(),
            world.cols(),
            world.description
        )),
        (false, None) => output::text(&text),
    }
}
