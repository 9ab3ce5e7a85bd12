//! The files with which a semester starts.

mod anchors;
mod assignment;
mod worlds;

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::{HIDDEN, PRACTICE, SETTINGS, STUDENTS};
use ares_grader::plan::{CURVE_FILE, Curve};
use ares_grader::settings::{DEFAULT_SEEDS, VERSION};
use ares_runner::RunOptions;
use ares_wid::rules::{DEFAULT_FILE, Rules};

pub use anchors::Trial;
pub use assignment::{Assignment, TEAMWORK};
use worlds::{Drawer, Source};

/// The folder of puzzles that are only for practice, among what is handed out.
pub const PUZZLES: &str = "puzzles";
/// A student could try every secret that has fewer digits.
const SECRET_DIGITS: u32 = 12;

pub struct Request<'a> {
    pub rules: &'a Rules,
    pub assignment: Assignment,
    /// Without one, the curve has the anchors that the hidden worlds tell apart.
    pub curve: Option<Curve>,
    /// Decides the hidden worlds.
    pub secret: u64,
}

pub struct Made {
    /// Each file's path within the course folder, and its text.
    pub files: Vec<(PathBuf, String)>,
    pub curve: Curve,
    /// How the anchors did on the hidden worlds.
    pub trial: Trial,
}

pub fn is_guessable(secret: u64) -> bool {
    secret < 10_u64.pow(SECRET_DIGITS - 1)
}

pub fn fresh_secret() -> u64 {
    let mut secret = 0;
    while is_guessable(secret) {
        secret = ares_files::fresh_seed();
    }
    secret
}

/// Draws the worlds, and plays the anchors on each.
pub fn make(request: Request<'_>, options: &RunOptions<'_>) -> Result<Made> {
    let Request { rules, assignment, curve, secret } = request;
    assignment.check(rules)?;
    let (teams, contents) = (anchors::candidates(rules), assignment.contents(rules));
    let drawer = Drawer { rules, teams: &teams, options };
    let hidden = drawer.draw(&contents.hidden, Source::Secret(secret))?;
    let practice = drawer.draw(&contents.practice, Source::Public)?;
    let trial = Trial::new(&teams, hidden.iter().map(|world| &world.shares[..]));
    if assignment == Assignment::Teamwork {
        options.warn(trial.doubt());
    }
    let curve = curve.unwrap_or_else(|| trial.curve());

    let settings = format!(
        "version = {VERSION}\nworlds = [\"{HIDDEN}\"]\nrules = [\"{STUDENTS}/{DEFAULT_FILE}\"]\nseeds = {DEFAULT_SEEDS}\nsecret = {secret}\n"
    );
    let mut files = vec![
        ("README.md".into(), include_str!("readme.md").to_owned()),
        (SETTINGS.into(), settings),
        (format!("{STUDENTS}/{DEFAULT_FILE}").into(), rules.to_toml()),
        (format!("{STUDENTS}/{CURVE_FILE}").into(), curve.to_toml()),
        (format!("{STUDENTS}/HANDOUT.md").into(), crate::handout::handout(rules)?),
    ];
    for (folder, worlds) in [
        (HIDDEN.to_owned(), hidden),
        (format!("{STUDENTS}/{PRACTICE}"), practice),
        (format!("{STUDENTS}/{PUZZLES}"), drawer.untried(contents.puzzles)),
    ] {
        for drawn in worlds {
            files.push((format!("{folder}/{}.toml", drawn.name).into(), drawn.world.to_toml()));
        }
    }
    Ok(Made { files, curve, trial })
}
