//! Flags that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::system::RealPath;
use ares_grader::course::{Course, RulesInForce, SETTINGS, Sandboxing, Search};
use ares_kernel::SandboxMode;
use ares_studio::handout::Stale;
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
        self.load_for_handout(search).inspect(|found| renew_handout(found.course.as_ref()))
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

/// Keeps an instructor's handout true to the course.
pub fn renew_handout(course: Option<&Course>) {
    progress::lines().warn(course.and_then(Stale::of).iter().flat_map(Stale::write_again));
}

/// The same, for the course that `folder` belongs to.
pub fn renew_handout_in(folder: &Path) {
    renew_handout(Search::default().new_file(Some(&folder.join(SETTINGS))).course().as_ref());
}

/// For a command whose result is the same under all rules, so that wrong ones must not stop it.
pub fn mention_rules(search: &Search) -> Option<RulesInForce> {
    let found = RulesFlags::default().find(search).map_err(output::warn).ok()?;
    progress::lines().note(format!("rules: {}", found.describe()));
    Some(found)
}

#[derive(clap::Args)]
pub struct ConfinementFlags {
    /// Confine agents as far as this machine can, refuse to play unless it fully can, or not at all [default: auto, but require for a team that may be someone else's]
    #[arg(long, value_name = "MODE", value_parser = sandbox_mode())]
    sandbox: Option<SandboxMode>,
    /// Let sandboxed agents read this file or folder too; repeats
    #[arg(long, value_name = "PATH", value_parser = existing_path)]
    allow: Vec<PathBuf>,
    /// A venv, a folder of jars or the like, whose programs and classes agents find first; repeats
    #[arg(long, value_name = "DIR", value_parser = existing_path)]
    environment: Vec<PathBuf>,
}

impl From<ConfinementFlags> for Sandboxing {
    fn from(ConfinementFlags { sandbox, allow, environment }: ConfinementFlags) -> Self {
        Self { mode: sandbox, is_for_staff: false, environment, allowed: allow }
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
