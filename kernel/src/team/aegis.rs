//! Agents of today's AEGIS: telling one from its source, and the Python package that plays it.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ares_files::system::set_run_bit;
use tempfile::TempDir;

use super::entry::{Commands, NoStart};
use super::files::File;

pub const PACKAGE: &str = "ares_aegis";

macro_rules! modules {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../python/ares_aegis/", $name)))),+]
    };
}

const MODULES: [(&str, &str); 11] = modules!(
    "__init__.py",
    "__main__.py",
    "agent.py",
    "board.py",
    "link.py",
    "mailbox.py",
    "newer_python.py",
    "nouns.py",
    "payload.py",
    "runner.py",
    "source.py"
);

/// Nearly every agent calls one of these.
const FUNCTIONS: [&str; 5] =
    ["get_location(", "get_cell_info_at(", "get_round_number(", "get_survs(", "get_energy_level("];

/// How the team at `team` starts, if it is an AEGIS agent.
pub fn entry(files: &[File], team: &Path) -> Option<Result<Commands, NoStart>> {
    let is_named = |file: &&File| team.is_dir() || team.ends_with(&file.stored_path);
    let sources = Vec::from_iter(files.iter().filter(|it| it.has_ending(&["py"])).filter(is_named));
    if sources.iter().any(|file| imports(file, "ares")) {
        return None;
    }
    let reads_input = sources.iter().any(|file| file.text.contains("stdin"));
    let is_agent = |file: &&File| {
        imports(file, "aegis_game.stub") || (!reads_input && is_agent_without_import(file))
    };
    let agents = Vec::from_iter(sources.iter().copied().filter(is_agent));
    // Students keep earlier attempts beside `main.py`, and a whole project has a folder for each agent.
    let tiers: [&dyn Fn(&File) -> bool; 4] = [
        &|file| file.path.eq_ignore_ascii_case("main.py"),
        &|file| file.name().eq_ignore_ascii_case("main.py"),
        &defines_think,
        &|_| true,
    ];
    let best = tiers
        .map(|is_in| Vec::from_iter(agents.iter().copied().filter(|file| is_in(file))))
        .into_iter()
        .find(|tier| !tier.is_empty());
    Some(match best?.as_slice() {
        [file] => {
            Ok(Commands { run: format!("python3 -m {PACKAGE} {}", file.argument()), build: None })
        }
        several => {
            let names = Vec::from_iter(several.iter().take(8).map(|file| &*file.path)).join(", ");
            Err(NoStart::Unclear(format!(
                "it is not clear which of {names} is the AEGIS agent; give only that file or its folder"
            )))
        }
    })
}

fn imports(file: &File, module: &str) -> bool {
    file.text.lines().any(|line| {
        let mut words = line.split_whitespace();
        matches!(words.next(), Some("from" | "import")) && words.next() == Some(module)
    })
}

fn defines_think(file: &File) -> bool {
    file.text.lines().any(|line| line.starts_with("def think()"))
}

/// AEGIS has its names built in, so the import may be left out.
fn is_agent_without_import(file: &File) -> bool {
    let is_built_in = |call: &&str| {
        let mut before = file.text.match_indices(call).map(|(start, _)| &file.text[..start]);
        file.text.contains(call) && !before.any(|text| text.ends_with("def "))
    };
    let never_calls_think = file.text.matches("think(").count() == 1;
    defines_think(file) && (FUNCTIONS.iter().any(is_built_in) || never_calls_think)
}

pub fn is_started_by(command: &str) -> bool {
    command.split_whitespace().any(|word| word == PACKAGE)
}

/// A folder for `PYTHONPATH` that holds the package. All teams share one, while any of them lasts.
pub fn library() -> anyhow::Result<Arc<TempDir>> {
    static SHARED: Mutex<Weak<TempDir>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(folder) = shared.upgrade() {
        return Ok(folder);
    }
    let folder = Arc::new(ares_files::disk::temporary_folder()?);
    write_package(folder.path())?;
    *shared = Arc::downgrade(&folder);
    Ok(folder)
}

/// All may read it, since an agent may run as another user.
fn write_package(library: &Path) -> io::Result<()> {
    let package = library.join(PACKAGE);
    fs::create_dir(&package)?;
    for (name, text) in MODULES {
        fs::write(package.join(name), text)?;
        set_run_bit(&package.join(name), false)?;
    }
    set_run_bit(&package, true)?;
    set_run_bit(library, true)
}
