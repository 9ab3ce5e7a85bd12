//! `ares new`

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use ares_teams::kit::{self, LANGUAGES};
use ares_wid::Problem;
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
    #[arg(long, default_value = "python", ignore_case = true, value_parser = PossibleValuesParser::new(LANGUAGES))]
    lang: String,
}

pub fn run(Args { folder, lang }: Args) -> Result<()> {
    let files = kit::files(&lang.to_lowercase());
    let places = files.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = places.clone().find(|place| place.symlink_metadata().is_ok()) {
        return Err(Problem::new(
            taken.display(),
            "this is already there, so nothing was written; name another folder",
        )
        .into());
    }
    for (place, (_, text)) in places.zip(&files) {
        let unmade =
            |error| Problem::new(folder.display(), format!("cannot make the folder: {error}"));
        fs::create_dir_all(place.parent().unwrap_or(&folder)).map_err(unmade)?;
        output::file(&place, text)?;
    }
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
