//! `ares new`

use std::path::PathBuf;

use anyhow::Result;
use ares_teams::kit::{self, LANGUAGES};
use clap::builder::PossibleValuesParser;

use crate::output;

/// Start a team: a starter agent and a small SDK
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares new my-team --lang java")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The team's language
    #[arg(long, value_name = "LANGUAGE", default_value = "python", ignore_case = true, value_parser = PossibleValuesParser::new(LANGUAGES))]
    lang: String,
}

pub fn run(Args { folder, lang }: Args) -> Result<()> {
    output::new_files(&folder, &kit::files(&lang.to_lowercase()))?;
    // A folder's name must reach the shell, and then `--team`, as just that.
    let path = folder.to_string_lossy();
    let path = if path.starts_with('-') || path.starts_with("cmd:") || path.starts_with("builtin:")
    {
        format!("./{path}")
    } else {
        path.into_owned()
    };
    let team = shlex::try_quote(&path)?;
    output::text(&format!(
        "Made a {lang} team; start with its README.md. Then:\n  ares run --team {team} --watch\n  ares check {team}\n"
    ))
}
