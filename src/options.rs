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

use crate::output;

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
        let rules = self.load_as_given()?;
        self.set.iter().filter_map(|it| rules.idle_assignment(it)).for_each(output::warn);
        Ok(rules)
    }

    /// With no word on an idle `--set`: a study may yet turn its family on, and a plan warns itself.
    pub fn load_as_given(&self) -> Result<Rules, Problem> {
        let mut rules = self.choice().map(Rules::load).transpose()?.unwrap_or_default();
        self.set.iter().try_for_each(|assignment| rules.assign(assignment))?;
        if let Some(file) = self.choice().is_none().then(rules_above).flatten() {
            output::warn(format!(
                "the built-in rules are in force, not {file}; run ares from that file's folder, or \
                 add --rules {file}"
            ));
        }
        Ok(rules)
    }

    pub fn load_aloud(&self) -> Result<Rules, Problem> {
        self.load().inspect(|rules| self.announce(rules))
    }

    /// Tells of a file that was found without being asked for.
    pub fn announce(&self, rules: &Rules) {
        if self.rules.is_none() && self.choice().is_some() {
            output::progress(&format!("rules: {}", self.describe(rules)));
        }
    }

    /// Where `rules` came from, and the families that are on.
    pub fn describe(&self, rules: &Rules) -> String {
        let source = match (&self.rules, self.choice()) {
            (Some(named), _) => named.display().to_string(),
            (None, Some(found)) => format!("./{}", found.display()),
            (None, None) => "the built-in defaults".to_owned(),
        };
        let changed = if self.set.is_empty() { "" } else { " with --set" };
        let families = Vec::from_iter(rules.families().map(|family| family.name)).join(", ");
        let game = if families.is_empty() { "the classic game" } else { &families };
        format!("{source}{changed} ({game})")
    }

    pub fn course_worlds(&self) -> Vec<PathBuf> {
        self.choice().map(ares_studio::course::worlds_beside).unwrap_or_default()
    }
}

/// The nearest rules file in a folder above this one, unless it holds just the defaults.
fn rules_above() -> Option<String> {
    let depth = std::env::current_dir().ok()?.ancestors().count();
    let mut files = (1..depth).map(|up| "../".repeat(up) + DEFAULT_FILE);
    let nearest = files.find(|file| Path::new(file).is_file())?;
    (Rules::load(Path::new(&nearest)) != Ok(Rules::default())).then_some(nearest)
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
