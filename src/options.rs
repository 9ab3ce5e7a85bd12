//! Flags that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use ares_grader::conditions::Conditions;
use ares_grader::course::{Search, private};
use ares_kernel::SandboxMode;
use ares_wid::Problem;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::output;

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
    /// Agents are kept from `hidden`, and from what is private to any course near `search`.
    pub fn conditions(
        self,
        search: &Search,
        hidden: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Conditions> {
        let hidden = self.private_paths(search).into_iter().chain(hidden).collect();
        let Self { sandbox, allow: allowed, environment } = self;
        Ok(Conditions { sandbox, allowed, hidden, environment, interrupted: interruption()? })
    }

    pub fn apply(self, search: &Search, config: &mut ares_kernel::Config) {
        config.hidden.extend(self.private_paths(search));
        (config.sandbox, config.allowed) = (self.sandbox, self.allow);
        config.teams.iter_mut().for_each(|team| team.environment.clone_from(&self.environment));
    }

    fn private_paths(&self, search: &Search) -> Vec<PathBuf> {
        match self.sandbox {
            SandboxMode::Off => Vec::new(),
            _ => private::near(search, &[&self.allow[..], &self.environment].concat()),
        }
    }
}

pub fn refuse_to_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Problem> {
    if inputs.into_iter().any(|input| ares_wid::disk::same_file(input.as_ref(), output)) {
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

/// The seed for a world that will be kept. A fresh one is told, so that it can be used again.
pub fn seed_or_fresh(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| {
        let seed = ares_wid::fresh_seed();
        output::progress(&format!("seed: {seed}; add --seed {seed} to get the same again"));
        seed
    })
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
