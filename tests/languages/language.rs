//! The languages of `ares new`. The benchmark uses this file too.

use std::fs;
use std::path::Path;

use crate::common::needs::has_toolchain;

pub struct Language {
    pub name: &'static str,
    /// The starter's file, within a team.
    pub starter: &'static str,
    /// A shell command that succeeds where the toolchain is installed.
    probe: &'static str,
}

pub const LANGUAGES: [Language; 5] = [
    Language { name: "python", starter: "agent.py", probe: "python3 --version" },
    Language { name: "java", starter: "Agent.java", probe: "javac -version && java -version" },
    Language { name: "c", starter: "agent.c", probe: "cc --version" },
    Language { name: "rust", starter: "src/main.rs", probe: "cargo --version" },
    Language { name: "js", starter: "agent.mjs", probe: "node --version" },
];

impl Language {
    pub fn installed() -> Vec<&'static Self> {
        LANGUAGES.iter().filter(|language| has_toolchain(language.name, language.probe)).collect()
    }

    pub fn named(name: &str) -> &'static Self {
        LANGUAGES.iter().find(|language| language.name == name).unwrap()
    }

    /// Spares the compiler most of its work, where a test is not about what it makes.
    pub fn turn_optimising_off(&self, team: &Path) {
        let (file, old, new) = match self.name {
            "c" => ("agent.toml", "-O2", "-O0"),
            "rust" => ("Cargo.toml", "[lib]", "[profile.release]\nopt-level = 0\n\n[lib]"),
            _ => return,
        };
        let text = fs::read_to_string(team.join(file)).unwrap();
        assert!(text.contains(old), "{text}");
        fs::write(team.join(file), text.replace(old, new)).unwrap();
    }

    /// Replaces a team's starter with one of the programs in `agents/`.
    pub fn swap_in(&self, program: &str, team: &Path) {
        let agents = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/languages/agents");
        let extension = Path::new(self.starter).extension().unwrap();
        let source = agents.join(self.name).join(program).with_extension(extension);
        fs::copy(&source, team.join(self.starter))
            .unwrap_or_else(|error| panic!("{}: {error}", source.display()));
    }
}
