//! `ares hunt`

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::Search;
use ares_studio::contender::Contender;
use ares_studio::hunt::{self, Trial};
use ares_wid::Problem;
use ares_wid::world::World;
use serde_json::json;

use crate::finding::RulesOptions;
use crate::options::{self, Confinement, Jobs};
use crate::output::{self, count};

/// Search for a world that breaks a team, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares hunt --team my-team --out trap.toml")]
pub struct Args {
    /// The team to break
    #[arg(long, value_name = "SPEC")]
    team: String,
    /// A world counts if the team fails on it, or gets at most half of this team's score [default: a built-in team that suits the rules]
    #[arg(long, value_name = "SPEC")]
    baseline: Option<String>,
    #[command(flatten)]
    rules: RulesOptions,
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
    jobs: Jobs,
    #[command(flatten)]
    confinement: Confinement,
    /// Print the find as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(file) = args.out.as_ref().filter(|file| file.exists()) {
        return Err(Problem::new(file.display(), "this is already there; name another file").into());
    }
    args.jobs.limit().map(ares_studio::limit_jobs).transpose()?;
    let specs = [&args.team].into_iter().chain(&args.baseline);
    let search = Search::default().new_file(args.out.as_deref()).teams(specs);
    let in_force = args.rules.load(&search)?;
    let conditions = args.confinement.conditions(&search, in_force.hidden_file())?;
    let (rules, seed) = (in_force.rules, options::seed_or_fresh(args.seed));
    let baseline = args.baseline.unwrap_or(format!("builtin:{}", rules.leading_family().team));
    let teams = Contender::all(&[args.team, baseline], &conditions)?;
    let announce = |world: &World| {
        output::progress(&format!(
            "found a {} x {} world; shrinking it",
            world.rows(),
            world.cols()
        ))
    };
    let found = hunt::run([&teams[0], &teams[1]], &rules, seed, args.tries, announce)?;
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
    args.out.iter().try_for_each(|file| ares_wid::disk::write_new(file, &text))?;
    match (args.json, &args.out) {
        (true, _) => output::json(&json!({
            "version": 1, "found": true, "rows": world.rows(), "cols": world.cols(), "score": team.score,
            "baseline_score": baseline.score, "failure": team.failure, "world": text,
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
