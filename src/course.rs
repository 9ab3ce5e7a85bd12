//! `ares course`

use std::path::PathBuf;

use anyhow::Result;
use ares_studio::course;

use crate::options::{self, RulesOptions};
use crate::output;
use crate::receipt::Receipt;

/// Start a course folder: rules, a handout, practice worlds and fresh hidden worlds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares course spring --set communication.cost=free")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rules: RulesOptions,
    /// The secret from which the hidden worlds and their seeds are drawn [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    secret: Option<u64>,
    #[command(flatten)]
    receipt: Receipt,
}

pub fn run(Args { folder, rules, secret, receipt }: Args) -> Result<()> {
    let secret = secret.unwrap_or_else(ares_wid::fresh_seed);
    let chosen = rules.load_aloud()?;
    let files = course::files(&chosen, secret)?;
    output::new_files(&folder, &files)?;
    let [practice, hidden] = [course::PRACTICE, course::HIDDEN]
        .map(|place| files.iter().filter(|(path, _)| path.starts_with(place)).count());
    let advice = format!(
        "Made {}, with {practice} practice worlds and {hidden} hidden ones.\nIts rules: {}.\n\
         Hand out its students folder; its README.md says what comes next.\n",
        folder.display(),
        rules.describe(&chosen)
    );
    receipt.of_folder(&folder, &files, &advice)
}
