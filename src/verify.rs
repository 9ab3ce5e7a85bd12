//! `ares verify`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use ares_wid::replay::{self, Refusal};

use crate::{output, progress, standings, summary};

/// Check a replay or a tournament by playing it again
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ares verify game.ares\n  ares verify results")]
pub struct Args {
    /// A file written by `ares run --replay`, or a tournament's folder
    replay: PathBuf,
    /// Games of a folder to check at a time [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.replay.is_dir() {
        let results = progress::during(args.jobs, |options| {
            ares_grader::results::verify::verify(&args.replay, options)
        })?;
        output::progress("Every game, submission and score agrees with its record.");
        return standings::print(&results, args.json);
    }
    let verified = replay::verify(ares_files::load::replay(&args.replay)?).map_err(refusal)?;
    summary::print(&verified.outcome, args.json)?;
    ensure!(
        !verified.cut_short,
        "{} was cut short; it proves only the standing after round {}",
        args.replay.display(),
        verified.outcome.rounds
    );
    Ok(())
}

/// A replay that cannot be read is wrong input, and one that disagrees is a failed check.
pub fn refusal(refusal: Refusal) -> anyhow::Error {
    match refusal {
        Refusal::Unreadable(problem) => problem.into(),
        Refusal::Disagrees(problem) => anyhow!("{problem}"),
    }
}
