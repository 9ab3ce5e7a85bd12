//! The files with which a semester starts.

mod anchors;
mod assignment;
pub mod ladder;
pub mod like;
mod worlds;

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::course::languages::Languages;
use ares_grader::course::{HIDDEN, PRACTICE, SETTINGS, STUDENTS};
use ares_grader::grades::POLICY;
use ares_grader::plan::{CURVE_FILE, Curve};
use ares_grader::settings::{DEFAULT_SEEDS, VERSION};
use ares_runner::RunOptions;
use ares_wid::rules::{DEFAULT_FILE, Rules};
use ares_wid::{Problem, Source as Text};

use crate::handout::{self, Handout};
pub use anchors::Trial;
pub use assignment::{Assignment, TEAMWORK};
use like::Inherited;
use worlds::{Drawer, Source};

/// The folder of puzzles that are only for practice, among what is handed out.
pub const PUZZLES: &str = "puzzles";
const README: &str = "README.md";
/// A student could try every secret that has fewer digits.
const SECRET_DIGITS: u32 = 12;

pub struct Request<'a> {
    pub rules: &'a Rules,
    pub assignment: Assignment,
    /// Without a curve in it, the course's has the anchors that the hidden worlds tell apart.
    pub inherited: Inherited,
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

/// Refuses a folder that has one of the files of every course, before the slow work of `make`.
pub fn check_folder(folder: &Path) -> Result<(), Problem> {
    let handed_out = [DEFAULT_FILE, CURVE_FILE, Languages::FILE, handout::FILE];
    let handed_out = handed_out.map(|name| folder.join(STUDENTS).join(name));
    let files = [README, SETTINGS].map(|name| folder.join(name)).into_iter().chain(handed_out);
    let in_the_way = folder.ancestors().filter(|path| path.is_file()).map(Path::to_owned);
    match files.chain(in_the_way).find(|file| file.symlink_metadata().is_ok()) {
        Some(taken) => Err(Problem::new(
            taken.display(),
            "this is already there, so nothing was written; name another folder",
        )),
        None => Ok(()),
    }
}

/// Draws the worlds, and plays the anchors on each.
pub fn make(request: Request<'_>, options: &RunOptions<'_>) -> Result<Made> {
    let Request { rules, assignment, inherited, secret } = request;
    assignment.check(rules)?;
    let (teams, contents) = (anchors::candidates(rules), assignment.contents(rules));
    let drawer = Drawer { rules, teams: &teams, options };
    let hidden = drawer.draw(&contents.hidden, Source::Secret(secret))?;
    let practice = drawer.draw(&contents.practice, Source::Public)?;
    let trial = Trial::new(&teams, hidden.iter().map(|world| &world.shares[..]));
    if assignment == Assignment::Teamwork {
        options.warn(trial.doubt());
    }
    let curve = inherited.curve.unwrap_or_else(|| trial.curve());

    let mut more = inherited.settings;
    more.entry("seeds").or_insert(DEFAULT_SEEDS.into());
    more.extend(inherited.grades.as_ref().map(|_| ("grades".into(), POLICY.into())));
    if let Some(toml::Value::Table(weights)) = more.get_mut("weights") {
        weights.retain(|name, _| hidden.iter().any(|it| it.name == name.trim_end_matches(".toml")));
    }
    let settings = format!(
        "version = {VERSION}\nworlds = [\"{HIDDEN}\"]\nrules = [\"{STUDENTS}/{DEFAULT_FILE}\"]\nsecret = {secret}\n{more}"
    );
    let languages = inherited.languages.unwrap_or_else(|| Languages::STARTER.to_owned());
    let handout = Handout {
        rules,
        curve: Some(curve.clone()),
        languages: Some(Languages::parse(&Text::new(Languages::FILE, languages.as_bytes()))?),
        worlds: practice.iter().map(|drawn| format!("{}.toml", drawn.name)).collect(),
        has_tutorial: rules.game.agents > 1,
    };
    let mut files = vec![
        (README.into(), include_str!("readme.md").to_owned()),
        (SETTINGS.into(), settings),
        (format!("{STUDENTS}/{DEFAULT_FILE}").into(), rules.to_toml_without_unused_families()),
        (format!("{STUDENTS}/{CURVE_FILE}").into(), curve.to_toml()),
        (format!("{STUDENTS}/{}", Languages::FILE).into(), languages),
        (format!("{STUDENTS}/{}", handout::FILE).into(), handout.with(&inherited.own_text)?),
    ];
    files.extend(inherited.grades.map(|text| (POLICY.into(), text)));
    if handout.has_tutorial {
        files.push((format!("{STUDENTS}/{}", handout::TUTORIAL).into(), handout::tutorial()));
    }
    let puzzles = Vec::from_iter(contents.puzzles.into_iter().map(|kind| (kind, 1)));
    for (folder, worlds) in [
        (HIDDEN.to_owned(), hidden),
        (format!("{STUDENTS}/{PRACTICE}"), practice),
        (format!("{STUDENTS}/{PUZZLES}"), drawer.untried(&puzzles, Source::Public)),
    ] {
        for drawn in worlds {
            files.push((format!("{folder}/{}.toml", drawn.name).into(), drawn.world.to_toml()));
        }
    }
    Ok(Made { files, curve, trial })
}
