//! `ares course`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::course::{HIDDEN, PRACTICE, SETTINGS, STUDENTS, Search};
use ares_studio::course;

use crate::finding::RulesOptions;
use crate::receipt::Receipt;
use crate::{options, output};

/// Start a course folder: rules, a handout, practice worlds and fresh hidden worlds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares course spring --set communication.cost=free")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rules: RulesOptions,
    /// A random number of 12 to 16 digits, from which the hidden worlds and their seeds are drawn [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    secret: Option<u64>,
    #[command(flatten)]
    receipt: Receipt,
}

pub fn run(Args { folder, rules, secret, receipt }: Args) -> Result<()> {
    let found = rules.load(&Search::default().output(Some(&folder)))?;
    let stored = course::secret(secret);
    let files = course::files(&found.rules, stored)?;
    output::new_files(&folder, &files, &[HIDDEN, SETTINGS])?;
    if let Some(given) = secret.filter(|&given| given != stored) {
        output::warn(format!(
            "a student could guess the secret {given}, which has fewer than {} digits, so a fresh one \
             is used; it is stored in {}, and makes the same course again",
            course::SECRET_DIGITS,
            folder.join(SETTINGS).display()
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
    receipt.of_folder(&folder, &files, &advice)
}
