//! Flags that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::system::RealPath;
use ares_grader::course::{Course, RulesInForce, Search};
use ares_kernel::{Confinement, SandboxMode};
use ares_wid::Problem;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{output, progress};

#[derive(clap::Args)]
pub struct JobsFlag {
    /// Games at a time [default: all cores]
    #[arg(long = "jobs", value_name = "N")]
    pub limit: Option<NonZeroUsize>,
}

#[derive(Clone, Default, clap::Args)]
pub struct RulesFlags {
    /// A rules file or a preset [default: those of the course that the paths or the current folder belong to]
    #[arg(long, value_name = "FILE|PRESET")]
    rules: Option<PathBuf>,
    /// Change one rule; repeats
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl RulesFlags {
    /// Finds the rules, names them, and warns of a change that has no effect.
    pub fn load(&self, search: &Search) -> Result<RulesInForce, Problem> {
        self.load_for_handout(search).inspect(|found| warn_of_stale_handout(found.course.as_ref()))
    }

    /// For a command that is about to write the handout anew.
    pub fn load_for_handout(&self, search: &Search) -> Result<RulesInForce, Problem> {
        let found = self.find(search)?;
        found.announce(&progress::lines());
        progress::lines().warn(self.set.iter().filter_map(|it| found.rules.idle_assignment(it)));
        Ok(found)
    }

    /// These flags, with `preset` as the rules if they name none.
    pub fn or_preset(self, preset: Option<&str>) -> Self {
        Self { rules: self.rules.or(preset.map(PathBuf::from)), ..self }
    }

    pub fn without_changes(&self) -> Self {
        Self { set: Vec::new(), ..self.clone() }
    }

    pub fn find(&self, search: &Search) -> Result<RulesInForce, Problem> {
        RulesInForce::find(search, self.rules.as_deref(), &self.set)
    }
}

pub fn warn_of_stale_handout(course: Option<&Course>) {
    progress::lines().warn(course.and_then(ares_studio::handout::staleness));
}

/// For a command whose result is the same under all rules, so that wrong ones must not stop it.
pub fn mention_rules(search: &Search) -> Option<RulesInForce> {
    let found = RulesFlags::default().find(search).map_err(output::warn).ok()?;
    progress::lines().note(format!("rules: {}", found.describe()));
    Some(found)
}

#[derive(clap::Args)]
pub struct ConfinementFlags {
    /// Confine agents as far as this machine can, refuse to play unless it fully can, or not at all
    #[arg(long, value_name = "MODE", default_value = "auto", value_parser = sandbox_mode())]
    sandbox: SandboxMode,
    /// Let sandboxed agents read this file or folder too; repeats
    #[arg(long, value_name = "PATH", value_parser = existing_path)]
    allow: Vec<PathBuf>,
    /// A venv, a folder of jars or the like, whose programs and classes agents find first; repeats
    #[arg(long, value_name = "DIR", value_parser = existing_path)]
    environment: Vec<PathBuf>,
}

impl From<ConfinementFlags> for Confinement {
    fn from(ConfinementFlags { sandbox, allow, environment }: ConfinementFlags) -> Self {
        Self { sandbox, environment, allowed: allow, hidden: Vec::new() }
    }
}

pub fn sandbox_mode() -> impl TypedValueParser<Value = SandboxMode> {
    PossibleValuesParser::new(["auto", "require", "off"])
        .try_map(|word| serde_json::from_value(word.into()))
}

/// A count, from 1.
pub fn up_to(most: u32) -> impl TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=i64::from(most))
}

/// A seed or a secret.
pub fn seed() -> impl TypedValueParser<Value = u64> {
    clap::value_parser!(u64).range(..=ares_wid::limits::SEED)
}

/// The seed for a world that will be kept. A fresh one is told, so that it can be used again.
pub fn seed_or_fresh(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| {
        let seed = ares_files::fresh_seed();
        output::progress(&format!("seed: {seed}; add --seed {seed} to get the same again"));
        seed
    })
}

fn existing_path(text: &str) -> std::io::Result<PathBuf> {
    Path::new(text).real_path()
}
