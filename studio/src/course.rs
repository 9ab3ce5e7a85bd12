//! A course folder: the files with which a semester starts, and finding its worlds again.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use ares_grader::plan::draw_seeds;
use ares_grader::settings::{DEFAULT_SEEDS, VERSION};
use ares_wid::generator::{WORLD_FAMILIES, of_family};
use ares_wid::rules::{DEFAULT_FILE, Rules};
use ares_wid::world;

/// Where a course folder has its worlds.
pub const PRACTICE: &str = "students/worlds";
pub const HIDDEN: &str = "hidden";

/// Of towns; the other families get one world each.
const TOWNS: u32 = 3;

const GUIDE: &str = "\
# This semester

- `students/` is for handing out: the rules, the handout and the practice worlds.
- `hidden/` holds the tournament's worlds. Keep it, and `tournament.toml`, to yourself.

After changing `students/world_rules.toml`, see what the rules reward, and write the handout again:

    ares study --rules students/world_rules.toml --html study.html
    ares rules handout --rules students/world_rules.toml --out students/HANDOUT.md

At the end of term:

    ares tournament submissions.zip --config tournament.toml --out results
    ares grades results
";

/// Each file's path within the course folder, and its text. `secret` decides the hidden worlds.
pub fn files(rules: &Rules, secret: u64) -> Result<Vec<(PathBuf, String)>> {
    let settings = format!(
        "version = {VERSION}\nworlds = [\"{HIDDEN}\"]\nrules = [\"students/{DEFAULT_FILE}\"]\nseeds = {DEFAULT_SEEDS}\nsecret = {secret}\n"
    );
    let mut files = vec![
        ("README.md".into(), GUIDE.to_owned()),
        ("tournament.toml".into(), settings),
        (format!("students/{DEFAULT_FILE}").into(), rules.to_toml()),
        ("students/HANDOUT.md".into(), crate::handout::handout(rules)?),
    ];
    // The test worlds are for the classic game, so under a rule family more towns take their place.
    let (families, towns) = match rules.families().next() {
        Some(_) => (&WORLD_FAMILIES[..1], 2 * TOWNS),
        None => (WORLD_FAMILIES, TOWNS),
    };
    for &family in families {
        let worlds = if family == WORLD_FAMILIES[0] { towns } else { 1 };
        // A world names its seed, so one that is shown must not give away the secret or the others.
        for (number, hidden) in (1..).zip(draw_seeds(family, secret, worlds)) {
            for (folder, seed) in [(PRACTICE, number), (HIDDEN, hidden)] {
                let world = of_family(family, seed, rules).map_err(Error::msg)?;
                files.push((format!("{folder}/{family}-{number}.toml").into(), world.to_toml()));
            }
        }
    }
    Ok(files)
}

/// The worlds that were handed out beside a course's rules file, towns first. Often none.
pub fn worlds_beside(rules: &Path) -> Vec<PathBuf> {
    let folder = rules.with_file_name("worlds");
    if !rules.ends_with(DEFAULT_FILE) || !folder.is_dir() {
        return Vec::new();
    }
    let mut worlds = ares_grader::world_files(&[folder]).unwrap_or_default();
    let name = |file: &PathBuf| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // The shipped worlds, as in ARES's own source, are for several kinds of rules.
    let are_shipped = world::shipped().all(|it| worlds.iter().any(|file| name(file) == it));
    if are_shipped || !worlds.iter().any(|file| world::Loaded::open(file).is_ok()) {
        return Vec::new();
    }
    worlds.sort_by_key(|file| !name(file).starts_with(WORLD_FAMILIES[0]));
    worlds
}
