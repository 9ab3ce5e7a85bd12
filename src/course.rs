//! `ares course`

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::Result;
use ares_wid::limits;

use crate::options::RulesOptions;
use crate::output;

/// Start a course folder: rules, a handout, practice worlds and fresh hidden worlds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares course spring --set communication.cost=free")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rules: RulesOptions,
    /// The secret from which the hidden worlds are drawn [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=limits::SEED))]
    seed: Option<u64>,
}

pub fn run(Args { folder, rules, seed }: Args) -> Result<()> {
    // The standard library keys its hashers from the system's random source.
    let secret = seed.unwrap_or_else(|| RandomState::new().hash_one(0) & limits::SEED);
    output::new_files(&folder, &ares_studio::course::files(&rules.load()?, secret)?)?;
    output::text(&format!(
        "Made {}. Hand out its students folder; its README.md says what comes next.\n",
        folder.display()
    ))
}
