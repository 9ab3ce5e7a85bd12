//! A Cargo package: its entry point, and the Rust that it needs.

use std::path::Path;
use std::{fs, io};

use ares_wid::Source;
use serde::Deserialize;

use super::toolchain::Version;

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
    /// This and the next may be tables that point to a workspace.
    edition: Option<toml::Value>,
    rust_version: Option<toml::Value>,
}

fn read(folder: &Path) -> Option<Cargo> {
    Source::read(&folder.join(FILE)).ok()?.toml(FILE, 1).ok()
}

/// The oldest Rust that the package in `folder` says it can be built with.
pub fn least_rust(folder: &Path) -> Option<Version> {
    let Target { edition, rust_version, .. } = read(folder)?.package?;
    let for_edition = (edition == Some("2024".into())).then_some(Version(1, 85));
    for_edition.max(rust_version.and_then(|version| Version::within(version.as_str()?)))
}

/// Cargo before 1.78 refuses version 4 of `Cargo.lock`, which differs from 3 only in Git addresses.
pub fn lower_lock_version(folder: &Path) -> io::Result<()> {
    let lock = folder.join("Cargo.lock");
    if !lock.symlink_metadata().is_ok_and(|file| file.is_file()) {
        return Ok(());
    }
    match fs::read_to_string(&lock) {
        Ok(text) if !text.contains("git+") => {
            fs::write(lock, text.replacen("\nversion = 4", "\nversion = 3", 1))
        }
        _ => Ok(()),
    }
}

/// The commands that run and build it, where `folder` is a package with one clear program.
pub fn commands(folder: &Path) -> Option<(String, Option<String>)> {
    let Cargo { package, bin } = read(folder)?;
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
