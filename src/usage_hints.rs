//! Usual mistakes on the command line, refused with what was probably meant.

use std::path::Path;

use ares_grader::intake::is_archive;
use ares_kernel::{NamedSpec, TeamSpec};
use ares_wid::Problem;

/// In `--set a=1 b=2`, the second would pass for a world, a team or a folder to make.
pub fn refuse_loose_assignment() -> Result<(), Problem> {
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let follows_a_set =
        |index: usize| words[index - 1].starts_with("--set=") || words[index - 2] == "--set";
    match (2..words.len()).find(|&index| follows_a_set(index) && is_assignment(&words[index])) {
        Some(index) => {
            let loose = &words[index];
            Err(Problem::new(loose, format!("each key needs its own --set: write --set {loose}")))
        }
        None => Ok(()),
    }
}

/// As opposed to a file's name, or a team's `NAME=SPEC`.
fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(key, value)| {
        key.chars().all(|letter| letter.is_ascii_alphanumeric() || "._".contains(letter))
            && !value.contains(':')
            && ![word, value].iter().any(|path| Path::new(path).exists())
    })
}

pub fn refuse_as_world(world: &Path) -> Result<(), Problem> {
    let name = world.to_string_lossy();
    if world.is_file() || ares_wid::world::shipped().any(|it| it.eq_ignore_ascii_case(&name)) {
        return Ok(());
    }
    let near = ["", "worlds/"]
        .map(|folder| ["", ".toml", ".world"].map(|ending| format!("{folder}{name}{ending}")));
    let cause = if world.is_dir() || matches!(TeamSpec::from(&*name), TeamSpec::BuiltIn(_)) {
        format!("this is no world file; if it is a team, write --team {name}")
    } else if let Some(file) = near.iter().flatten().find(|file| Path::new(file).is_file()) {
        format!("there is no such file; did you mean {file}?")
    } else {
        return Ok(());
    };
    Err(Problem::new(name, cause))
}

pub fn refuse_zipped_team(argument: &NamedSpec) -> Result<(), Problem> {
    if matches!(&argument.spec, TeamSpec::Path(path) if is_archive(path)) {
        let cause =
            "unzip it and name the folder; `ares check` and `ares compare` take a zip as it is";
        return Err(Problem::new(format!("--team {argument}"), cause));
    }
    Ok(())
}
