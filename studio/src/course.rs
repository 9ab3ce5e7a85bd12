//! The files with which a semester starts.

use std::path::PathBuf;

use anyhow::{Error, Result};
use ares_grader::course::{HIDDEN, PRACTICE, SETTINGS, STUDENTS};
use ares_grader::plan::draw_seeds;
use ares_grader::settings::{DEFAULT_SEEDS, VERSION};
use ares_wid::generator::{WORLD_KINDS, of_kind};
use ares_wid::rules::{DEFAULT_FILE, Rules};

/// A student could try every secret that has fewer digits.
const SECRET_DIGITS: u32 = 12;

/// Of towns; the other kinds get one world each.
const TOWNS: u32 = 3;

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

/// Each file's path within the course folder, and its text. `secret` decides the hidden worlds.
pub fn files(rules: &Rules, secret: u64) -> Result<Vec<(PathBuf, String)>> {
    let settings = format!(
        "version = {VERSION}\nworlds = [\"{HIDDEN}\"]\nrules = [\"{STUDENTS}/{DEFAULT_FILE}\"]\nseeds = {DEFAULT_SEEDS}\nsecret = {secret}\n"
    );
    let mut files = vec![
        ("README.md".into(), include_str!("course_readme.md").to_owned()),
        (SETTINGS.into(), settings),
        (format!("{STUDENTS}/{DEFAULT_FILE}").into(), rules.to_toml()),
        (format!("{STUDENTS}/HANDOUT.md").into(), crate::handout::handout(rules)?),
    ];
    // The test worlds are for the classic game, so under a rule family more towns take their place.
    let (kinds, towns) = match rules.families().next() {
        Some(_) => (&WORLD_KINDS[..1], 2 * TOWNS),
        None => (WORLD_KINDS, TOWNS),
    };
    let practice = format!("{STUDENTS}/{PRACTICE}");
    for &kind in kinds {
        let worlds = if kind == WORLD_KINDS[0] { towns } else { 1 };
        // A world names its seed, so one that is shown must not give away the secret or the others.
        for (number, hidden) in (1..).zip(draw_seeds(kind, secret, worlds)) {
            for (folder, seed) in [(&*practice, number), (HIDDEN, hidden)] {
                let world = of_kind(kind, seed, rules).map_err(Error::msg)?;
                files.push((format!("{folder}/{kind}-{number}.toml").into(), world.to_toml()));
            }
        }
    }
    Ok(files)
}
