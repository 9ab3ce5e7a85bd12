//! A Cargo package: its entry point, and the Rust that it needs.

use std::path::Path;
use std::{fs, io};

use ares_files::load;
use serde::Deserialize;

use super::files::{self, File};
use super::toolchain::Version;

const FILE: &str = "Cargo.toml";
const BUILD: &str = "cargo build --release --offline --quiet --target-dir target";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Cargo {
    package: Option<Target>,
    #[serde(default)]
    bin: Vec<Target>,
    #[serde(default)]
    dependencies: toml::Table,
    #[serde(default)]
    dev_dependencies: toml::Table,
    #[serde(default)]
    build_dependencies: toml::Table,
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
    load::text(&folder.join(FILE)).ok()?.toml(FILE, 1).ok()
}

/// The oldest Rust that the package in `folder` says it can be built with.
pub fn least_rust(folder: &Path) -> Option<Version> {
    let Target { edition, rust_version, .. } = read(folder)?.package?;
    let for_edition = (edition == Some("2024".into())).then_some(Version(1, 85));
    for_edition.max(rust_version.and_then(|version| Version::within(version.as_str()?)))
}

/// An older Cargo refuses a newer `Cargo.lock`, though version 4 differs from 3 only in Git addresses.
pub fn lower_lock_version(folder: &Path) -> io::Result<()> {
    let lock = folder.join("Cargo.lock");
    if !lock.symlink_metadata().is_ok_and(|file| file.is_file()) {
        return Ok(());
    }
    let text = files::decode(&fs::read(&lock)?);
    let is_newer = |line: &&str| {
        line.strip_prefix("version = ")
            .and_then(|it| it.parse::<u32>().ok())
            .is_some_and(|it| it > 3)
    };
    match text.lines().find(is_newer) {
        Some(line) if !text.contains("git+") => {
            fs::write(lock, text.replacen(line, "version = 3", 1))
        }
        _ => Ok(()),
    }
}

fn package_of(files: &[File]) -> Option<Cargo> {
    toml::from_str(&files.iter().find(|file| file.path == FILE)?.text).ok()
}

/// A dependency of the package that Cargo would have to download.
pub fn outside_crate(files: &[File]) -> Option<String> {
    let Cargo { dependencies, dev_dependencies, build_dependencies, .. } = package_of(files)?;
    let mut all = dependencies.into_iter().chain(dev_dependencies).chain(build_dependencies);
    let is_own = |source: &toml::Value| source.get("path").or(source.get("workspace")).is_some();
    all.find(|(_, source)| !is_own(source)).map(|(name, _)| name)
}

/// The commands that run and build it, where `files` are a package with one clear program.
pub fn commands(files: &[File]) -> Option<(String, String)> {
    let Cargo { package, bin, .. } = package_of(files)?;
    let package = package?;
    let program = match (&package.default_run, &bin[..]) {
        (Some(chosen), _) => chosen,
        (None, [only]) => &only.name,
        (None, []) if files.iter().any(|file| file.path == "src/main.rs") => &package.name,
        _ => return None,
    };
    let run = shlex::try_quote(&format!("target/release/{program}")).ok()?.into_owned();
    Some((run, BUILD.to_owned()))
}
