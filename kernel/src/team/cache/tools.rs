//! The files that change when a build's tools do. Asking `javac` or `rustc` for its version would
//! take longer than a game.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use ares_files::system::RealPath;

use crate::disk::entries;
use crate::process::rustup_home;
use crate::system::Conventions;
use crate::team::{Team, Toolchain};

/// What a `make` or a launch script may start, besides the languages' own programs.
const HELPERS: [&str; 6] = ["g++", "clang", "as", "ld", "make", "cmake"];
/// Where pyenv, asdf, mise, jenv and conda note what they have installed or chosen, above their programs.
const MANAGERS_NOTES: [&str; 5] =
    ["version", "versions", "installs", "../.tool-versions", "conda-meta"];

/// Some of them may not exist.
pub fn files(team: &Team) -> BTreeSet<PathBuf> {
    let named = team.build.as_deref().and_then(shlex::split).unwrap_or_default();
    // A name with a folder in it, or a source, is the team's own file and no tool.
    let named = named.iter().map(String::as_str).filter(|word| {
        Path::new(word).is_absolute() || !(word.contains(['/', '*', '=']) || word.starts_with('-'))
    });
    let names = BTreeSet::from_iter(
        named.chain(Toolchain::all_programs().map(|it| it as &str)).chain(HELPERS),
    );
    let mut files =
        BTreeSet::from_iter(Conventions::HERE.package_records.iter().map(PathBuf::from));
    for program in team.find_all(names) {
        let top = program.ancestors().nth(2).unwrap_or(&program);
        files
            .extend(MANAGERS_NOTES.map(|note| top.join(note)).into_iter().filter(|it| it.exists()));
        files.extend(program.real_path());
    }
    if let Some(rustup) = rustup_home() {
        files.extend(entries(&rustup.join("toolchains")).map(|toolchain| toolchain.join("bin")));
        files.insert(rustup.join("settings.toml"));
    }
    files.extend(env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("release")));
    files
}
