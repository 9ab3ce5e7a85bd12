//! The languages of the starters, and the least version of each that its starter needs.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs};

use super::{Team, cargo};

pub struct Toolchain {
    /// As `ares new` calls its starter.
    pub starter: &'static str,
    pub name: &'static str,
    /// All of them are needed.
    pub programs: &'static [&'static str],
    version_flag: &'static str,
    /// `None` where any version will do.
    pub least: Option<Version>,
}

const fn toolchain(
    (starter, name): (&'static str, &'static str),
    programs: &'static [&'static str],
    version_flag: &'static str,
    least: Option<Version>,
) -> Toolchain {
    Toolchain { starter, name, programs, version_flag, least }
}

/// A major and a minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// The first number in `text`, such as that of `v18.19.0` or `openjdk version "17.0.2"`.
    pub(super) fn within(text: &str) -> Option<Self> {
        let words = text.lines().filter(|line| !line.starts_with("Picked up"));
        let number = words
            .flat_map(str::split_whitespace)
            .map(|word| word.trim_start_matches(['"', 'v']))
            .find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
        let mut parts = number.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        Some(Self(parts.next()?.ok()?, parts.next().and_then(Result::ok).unwrap_or(0)))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(major, 0) => write!(f, "{major}"),
            Self(major, minor) => write!(f, "{major}.{minor}"),
        }
    }
}

impl Toolchain {
    pub const ALL: [Self; 5] = [
        toolchain(("python", "Python"), &["python3"], "--version", Some(Version(3, 9))),
        toolchain(("java", "Java"), &["java", "javac"], "-version", Some(Version(17, 0))),
        toolchain(("c", "C"), &["cc"], "--version", None),
        toolchain(("rust", "Rust"), &["rustc", "cargo"], "--version", Some(Version(1, 75))),
        toolchain(("js", "Node"), &["node"], "--version", Some(Version(18, 0))),
    ];

    /// The programs of all the languages, with the other usual names of the C compiler.
    pub(crate) fn all_programs() -> impl Iterator<Item = &'static str> {
        Self::ALL.into_iter().flat_map(|it| it.programs).copied().chain(["gcc", "c++"])
    }

    /// What to install, such as "Java 17 or later".
    pub fn wanted(&self) -> String {
        match self.least {
            Some(least) => format!("{} {least} or later", self.name),
            None => format!("a {} compiler", self.name),
        }
    }

    /// The oldest version among those of its programs that are on `search_path`.
    pub fn version_on(&self, search_path: &OsStr) -> Option<Version> {
        let found = super::find_on(search_path, self.programs.iter().copied());
        found.into_iter().filter_map(|program| self.version_of(program)).min()
    }

    fn version_of(&self, program: PathBuf) -> Option<Version> {
        static KNOWN: Mutex<BTreeMap<PathBuf, Version>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(version) = known.get(&program) {
            return Some(*version);
        }
        // A pipe would stay open for as long as any helper that the program leaves running.
        let said = tempfile::NamedTempFile::new().ok()?;
        let mut command = Command::new(&program);
        command.arg(self.version_flag).current_dir("/").stdin(Stdio::null());
        command.stdout(said.as_file().try_clone().ok()?).stderr(said.as_file().try_clone().ok()?);
        command.status().ok().filter(ExitStatus::success)?;
        let text = fs::read(said.path()).ok()?;
        let version = match Version::within(&String::from_utf8_lossy(&text))? {
            // Java 8 calls itself 1.8.
            Version(1, major) if self.starter == "java" => Version(major, 0),
            version => version,
        };
        known.insert(program, version);
        Some(version)
    }
}

impl Team {
    /// The cure, if this machine's version of its language is older than the starter needs, or than
    /// its Cargo package asks for. Such a team may work all the same, so ask once it has failed.
    pub fn outdated_language(&self) -> Option<String> {
        let words: Vec<_> = self.programs().chain(self.words_to_run()).collect();
        let uses = |toolchain: &&Toolchain| {
            let is_named =
                |program: &&str| words.iter().any(|word| Path::new(word).ends_with(program));
            toolchain.programs.iter().any(is_named)
        };
        Toolchain::ALL.iter().filter(uses).find_map(|toolchain| {
            let asked =
                self.folder().filter(|_| toolchain.starter == "rust").and_then(cargo::least_rust);
            let (name, least) = (toolchain.name, toolchain.least.max(asked)?);
            let found = toolchain.version_on(&self.search_path()).filter(|found| *found < least)?;
            Some(format!(
                "this machine has {name} {found}, which is too old; install {name} {least} or later"
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use ares_files::system::{RealPath, symlink};
    use std::fs;

    use super::*;
    use crate::Manifest;

    #[test]
    fn each_language_has_its_own_way_to_print_a_version() {
        for (text, version) in [
            ("Python 3.10.12", Some(Version(3, 10))),
            (
                "Picked up _JAVA_OPTIONS: -Dx 4\nopenjdk version \"21\" 2023-09-19",
                Some(Version(21, 0)),
            ),
            ("java version \"27-ea\"", Some(Version(27, 0))),
            ("v12.22.9", Some(Version(12, 22))),
            ("cargo 1.75.0 (1d8b05cdd 2023-11-20)", Some(Version(1, 75))),
            ("no such version", None),
        ] {
            assert_eq!(Version::within(text), version, "{text}");
        }
    }

    #[test]
    fn only_a_language_that_the_team_uses_is_outdated() {
        let course = tempfile::tempdir().unwrap();
        let folder = course.path().real_path().unwrap();
        fs::create_dir(folder.join("bin")).unwrap();
        let mock = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/old-language.sh");
        for program in ["java", "javac", "node", "python3", "rustc", "cargo"] {
            symlink(&mock, folder.join("bin").join(program)).unwrap();
        }
        fs::write(folder.join("run.sh"), "exec node agent.mjs\n").unwrap();
        fs::write(folder.join("Cargo.toml"), "[package]\nname = 'a'\nedition = '2024'").unwrap();
        for (run, cure) in [
            ("java Agent", Some("has Java 8, which is too old; install Java 17 or later")),
            ("sh run.sh", Some("has Node 12.22, which is too old; install Node 18 or later")),
            ("cargo run", Some("has Rust 1.75, which is too old; install Rust 1.85 or later")),
            ("python3 agent.py", None),
            ("./agent", None),
        ] {
            let mut team =
                Team::at(&folder, &Manifest { run: Some(run.into()), ..Manifest::default() });
            team.environment = vec![folder.clone()];
            assert_eq!(team.outdated_language(), cure.map(|cure| format!("this machine {cure}")));
        }
    }
}
