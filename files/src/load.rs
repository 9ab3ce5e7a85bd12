//! Opens the worlds, rules and replays that a user names.

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ares_protocol::AgentId;
use ares_wid::film::Film;
use ares_wid::replay::{LoggedTurns, PerceptLog, Reader, Refusal};
use ares_wid::rules::{DEFAULT_FILE, Rules};
use ares_wid::world::{ParsedWorld, shipped};
use ares_wid::{Problem, Source, limits};

pub fn text(path: &Path) -> Result<Source, Problem> {
    Ok(Source::new(path.display(), &bytes(path)?))
}

/// A file in any supported format, or the name of a shipped world.
pub fn world(choice: &Path) -> Result<ParsedWorld, Problem> {
    let name = choice.to_string_lossy();
    match (!choice.is_file()).then(|| ParsedWorld::shipped(&name)).flatten() {
        Some(shipped) => Ok(shipped),
        None if choice.exists() => ParsedWorld::from_bytes(&name, &bytes(choice)?),
        None => {
            let names = shipped().collect::<Vec<_>>().join(", ");
            Err(Problem::new(
                name,
                format!("there is no such file; the shipped worlds are {names}"),
            ))
        }
    }
}

/// A folder stands for the worlds in it.
pub fn world_files(choices: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for choice in choices {
        let Ok(listing) = fs::read_dir(choice) else {
            files.push(choice.clone());
            continue;
        };
        let is_world = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            (name.ends_with(".world") || name.ends_with(".toml"))
                && !name.starts_with('.')
                && name != DEFAULT_FILE
        };
        let mut inside: Vec<_> =
            listing.flatten().map(|entry| entry.path()).filter(is_world).collect();
        if inside.is_empty() {
            return Err(Problem::new(choice.display(), "this folder has no .toml or .world file"));
        }
        inside.sort();
        files.append(&mut inside);
    }
    Ok(files)
}

/// A file in any supported format, or the name of a preset.
pub fn rules(choice: &Path) -> Result<Rules, Problem> {
    if choice.exists() && !choice.is_dir() {
        return Rules::from_source(&text(choice)?);
    }
    Rules::preset(&choice.to_string_lossy()).map_err(|presets| {
        Problem::new(choice.display(), format!("there is no such file, and {presets}"))
    })
}

pub fn replay(path: &Path) -> Result<Reader, Problem> {
    Reader::new(path.display(), open(path)?)
}

pub fn film(replay_file: &Path) -> Result<Film, Problem> {
    Film::read(replay(replay_file)?)
}

/// What the team of `agent` was told, from a replay or from a file of percepts.
pub fn percepts(path: &Path, agent: AgentId) -> Result<PerceptLog, Refusal> {
    PerceptLog::of_team(&path.to_string_lossy(), || open(path), agent)
}

/// As [`percepts`], with the turns of `agent` alone, which are read as they are used.
pub fn turns(path: &Path, agent: AgentId) -> Result<(PerceptLog, LoggedTurns), Refusal> {
    let name = path.to_string_lossy();
    // A rerun can wait long in a debugger, while another game is recorded in the same file.
    match bytes(path).map(Arc::<[u8]>::from) {
        Ok(bytes) => PerceptLog::of_agent(&name, || Ok(Cursor::new(Arc::clone(&bytes))), agent),
        Err(_) => PerceptLog::of_agent(&name, || open(path), agent),
    }
}

fn open(path: &Path) -> Result<File, Problem> {
    File::open(path).map_err(|error| unreadable(path, error))
}

pub fn unreadable(path: &Path, error: std::io::Error) -> Problem {
    Problem::new(path.display(), format!("cannot read it: {error}"))
}

fn bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let unreadable = |error| unreadable(path, error);
    let too_large = || {
        let limit = limits::FILE_BYTES >> 20;
        Problem::new(path.display(), format!("the file is larger than the limit of {limit} MiB"))
    };
    let file = open(path)?;
    if file.metadata().map_err(unreadable)?.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
