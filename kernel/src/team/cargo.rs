//! The entry point of a Cargo package.

use std::path::Path;

use ares_wid::Source;
use serde::Deserialize;

const FILE: &str = "Cargo.toml";
const BUILD: &str = "cargo build --release --offline --quiet --target-dir target";

#[derive(Deserialize)]
struct Cargo {
    package: Option<Target>,
    #[serde(default)]
    bin: Vec<Target>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Target {
    name: String,
    default_run: Option<String>,
}

/// The commands that run and build it, where `folder` is a package with one clear program.
pub fn commands(folder: &Path) -> Option<(String, Option<String>)> {
    let Cargo { package, bin } = Source::read(&folder.join(FILE)).ok()?.toml(FILE, 1).ok()?;
    let package = package?;
    let program = match (&package.default_run, &bin[..]) {
        (Some(chosen), _) => chosen,
        (None, [only]) => &only.name,
        (None, []) if folder.join("src/main.rs").is_file() => &package.name,
        _ => return None,
    };
    let run = shlex::try_quote(&format!("target/release/{program}")).ok()?.into_owned();
    Some((run, Some(BUILD.to_owned())))
}
