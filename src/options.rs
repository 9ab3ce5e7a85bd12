//! Flags that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use ares_grader::conditions::Conditions;
use ares_kernel::SandboxMode;
use ares_wid::Problem;
use ares_wid::rules::{DEFAULT_FILE, Rules};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

#[derive(clap::Args)]
pub struct RulesOptions {
    /// A rules file or a preset [default: ./world_rules.toml if there is one]
    #[arg(long, value_name = "FILE|PRESET")]
    rules: Option<PathBuf>,
    /// Change one rule; repeats
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl RulesOptions {
    pub fn choice(&self) -> Option<&Path> {
        self.rules.as_deref().or(default_rules())
    }

    /// The rules file, which agents may not read. AEGIS agents read their server's as they start.
    pub fn hidden(&self) -> Vec<PathBuf> {
        let hidden = self.choice().filter(|rules| !rules.ends_with("aegis_config.json"));
        Vec::from_iter(hidden.map(Path::to_owned))
    }

    pub fn load(&self) -> Result<Rules, Problem> {
        let mut rules = self.choice().map(Rules::load).transpose()?.unwrap_or_default();
        self.set.iter().try_for_each(|assignment| rules.assign(assignment))?;
        Ok(rules)
    }
}

pub fn default_rules() -> Option<&'static Path> {
    Some(Path::new(DEFAULT_FILE)).filter(|file| file.exists())
}

#[derive(clap::Args)]
pub struct Jobs {
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    pub fn limit(&self) -> Option<usize> {
        self.jobs.map(usize::from)
    }
}

#[derive(clap::Args)]
pub struct Confinement {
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

impl Confinement {
    pub fn conditions(self, hidden: Vec<PathBuf>) -> Result<Conditions> {
        let Self { sandbox, allow: allowed, environment } = self;
        Ok(Conditions { sandbox, allowed, hidden, environment, interrupted: interruption()? })
    }

    pub fn apply(self, config: &mut ares_kernel::Config) {
        (config.sandbox, config.allowed) = (self.sandbox, self.allow);
        config.teams.iter_mut().for_each(|team| team.environment.clone_from(&self.environment));
    }
}

pub fn refuse_to_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Problem> {
    let target = output.canonicalize().ok();
    if target.is_some()
        && inputs.into_iter().any(|input| input.as_ref().canonicalize().ok() == target)
    {
        return Err(Problem::new(
            output.display(),
            "this would overwrite one of the command's own inputs; name another file",
        ));
    }
    Ok(())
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

fn existing_path(text: &str) -> std::io::Result<PathBuf> {
    Path::new(text).canonicalize()
}

/// A flag that the first Ctrl-C sets. The second ends the program at once.
pub fn interruption() -> Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_shutdown(SIGINT, 1, Arc::clone(&interrupted))?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    Ok(interrupted)
}
