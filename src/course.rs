//! `ares course`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::course::{HIDDEN, PRACTICE, SETTINGS, STUDENTS, Search};
use ares_studio::course;

use crate::json_files::JsonFlag;
use crate::options::RulesFlags;
use crate::{options, output};

/// Start a course folder: rules, a handout, practice worlds and fresh hidden worlds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares course spring --set communication.cost=free")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rules: RulesFlags,
    /// The number from which the hidden worlds and their seeds are drawn; students could guess one of under 12 digits [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    secret: Option<u64>,
    #[command(flatten)]
    json_flag: JsonFlag,
}

pub fn run(Args { folder, rules, secret, json_flag }: Args) -> Result<()> {
    let found = rules.load(&Search::default().output(Some(&folder)))?;
    let stored = secret.unwrap_or_else(course::fresh_secret);
    let files = course::files(&found.rules, stored)?;
    ares_files::disk::write_all_new(&folder, &files, &[HIDDEN, SETTINGS])?;
    if course::is_guessable(stored) {
        output::warn(format!(
            "a student could guess the secret {stored} and make the hidden worlds; for a course that \
             gives marks, leave out --secret"
        ));
    }
    let [practice, hidden] = [&Path::new(STUDENTS).join(PRACTICE), Path::new(HIDDEN)]
        .map(|place| files.iter().filter(|(path, _)| path.starts_with(place)).count());
    let advice = format!(
        "Made {}, with {practice} practice worlds and {hidden} hidden ones.\nIts rules: {}.\n\
         Hand out its students folder; its README.md says what comes next.\n",
        folder.display(),
        found.describe()
    );
    json_flag.of_folder(&folder, &files, &advice)
}
