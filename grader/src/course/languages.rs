//! `languages.toml`: the languages and packages that a course allows. It lies beside the rules.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use ares_files::load;
use ares_kernel::Toolchain;
use ares_wid::{Problem, Source};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const VERSION: i64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[serde(alias = "Python")]
    Python,
    #[serde(alias = "Java")]
    Java,
    #[serde(alias = "C")]
    C,
    #[serde(rename = "c++", alias = "C++")]
    Cpp,
    #[serde(alias = "Rust")]
    Rust,
    #[serde(alias = "javascript", alias = "JavaScript")]
    Js,
    #[serde(alias = "Go")]
    Go,
    /// Any that is not named above.
    Other,
}

impl Language {
    pub const WITH_STARTER: [Self; 5] = [Self::Python, Self::Java, Self::C, Self::Rust, Self::Js];

    /// As `ares new` calls its starter, if it has one.
    pub fn starter(self) -> Option<&'static str> {
        match self {
            Self::Python => Some("python"),
            Self::Java => Some("java"),
            Self::C => Some("c"),
            Self::Rust => Some("rust"),
            Self::Js => Some("js"),
            Self::Cpp | Self::Go | Self::Other => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::Java => "Java",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Rust => "Rust",
            Self::Js => "JavaScript",
            Self::Go => "Go",
            Self::Other => "another language",
        }
    }

    /// The programs that it needs on a machine.
    pub(crate) fn programs(self) -> Vec<&'static str> {
        match self {
            Self::Cpp => vec!["c++"],
            Self::Go => vec!["go"],
            _ => {
                let own =
                    Toolchain::ALL.into_iter().filter(|it| Some(it.starter) == self.starter());
                own.flat_map(|it| it.programs).copied().collect()
            }
        }
    }
}

/// As `pip` takes it: `NAME` or `NAME==VERSION`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Package(String);

impl Package {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Package {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c))
        };
        let mut parts = written.splitn(2, "==").map(str::trim);
        match parts.clone().all(is_word) {
            true => Ok(Self(parts.join("=="))),
            false => {
                Err(format!("write a package as \"numpy\" or \"numpy==2.1.3\", not {written:?}"))
            }
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Languages {
    #[serde(rename = "version")]
    _version: i64,
    pub languages: Vec<Language>,
    #[serde(default)]
    pub python_packages: Vec<Package>,
}

/// What `packages.py` found.
#[derive(Deserialize)]
pub(crate) struct PythonReport {
    /// The listed packages that this Python lacks, or has in another version.
    pub missing: Vec<String>,
    pub unlisted: Vec<Import>,
}

#[derive(Deserialize)]
pub(crate) struct Import {
    pub module: String,
    pub file: String,
    pub line: usize,
}

impl Languages {
    pub const FILE: &str = "languages.toml";
    /// What a new course starts with.
    pub const STARTER: &str = include_str!("languages.toml");

    pub fn beside(rules: &Path) -> Result<Option<Self>, Problem> {
        let file = rules.with_file_name(Self::FILE);
        (rules.is_file() && file.exists()).then(|| Self::parse(&load::text(&file)?)).transpose()
    }

    pub fn parse(source: &Source) -> Result<Self, Problem> {
        let read: Self = source.toml("languages file", VERSION)?;
        if read.languages.is_empty() {
            return Err(source.problem("`languages` must name at least one"));
        }
        Ok(read)
    }

    /// Such as "Python, Java or C".
    pub fn in_words(&self) -> String {
        let mut names = Vec::from_iter(self.languages.iter().map(|it| it.name()).unique());
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last.to_owned() } else { format!("{} or {last}", names.join(", ")) }
    }

    /// Asks the Python that agents would get. It reads the sources in `team` that the `command`
    /// reaches, and runs none of them.
    pub(crate) fn ask_python(
        &self,
        environment: &[PathBuf],
        team: Option<(&Path, &[String])>,
    ) -> Result<PythonReport> {
        let own = environment.iter().find_map(|it| ares_kernel::find_program_in(it, "python3"));
        let python = own.or_else(|| ares_kernel::find_program("python3"));
        let python = python.context("cannot start python3: it is not installed")?;
        let mut command = Command::new(&python);
        command.args(["-I", "-c", include_str!("packages.py")]);
        command.arg(self.python_packages.iter().map(Package::as_str).join(" "));
        if let Some((folder, words)) = team {
            command.arg(folder).args(words);
        }
        let said = command.stdin(Stdio::null()).output();
        let said = said.with_context(|| format!("cannot start {}", python.display()))?;
        let errors = String::from_utf8_lossy(&said.stderr);
        ensure!(said.status.success(), "{} cannot list its packages:\n{errors}", python.display());
        Ok(serde_json::from_slice(&said.stdout)?)
    }
}
